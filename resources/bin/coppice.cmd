@echo off
rem The command line of the installed app, whose executable stands in for Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Coppice.exe" "%~dp0..\app.asar\out\cli\coppice.cjs" %*
exit /b %errorlevel%
