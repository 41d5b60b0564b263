// Preloaded into the command under test. Counts its writes and Git processes, and strikes at the chosen one.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { at, with: blow, countTo, save } = JSON.parse(process.env.INTERRUPT);
const { appendFileSync, writeFileSync } = fs;
delete process.env.NODE_OPTIONS;
let steps = 0;
let depth = 0;

const blows = {
  kill: () => process.kill(process.pid, 'SIGKILL'),
  killGroup: () => process.kill(0, 'SIGKILL'),
  fail() {
    throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO', syscall: 'write' });
  },
  save() {
    const possible = save.filter(([file]) => fs.existsSync(path.dirname(file)));
    for (const [file, text] of possible) appendFileSync(file, text);
    writeFileSync('saved.json', JSON.stringify(possible.map(([, text]) => text)));
  },
};

function step() {
  if (++steps === at) blows[blow]();
}

function counted(original) {
  return (...args) => {
    if (depth++ === 0) {
      try {
        step();
      } catch (error) {
        depth--;
        throw error;
      }
    }
    try {
      return original(...args);
    } finally {
      depth--;
    }
  };
}

for (const name of ['rename', 'link', 'unlink', 'symlink', 'copyFile', 'writeFile', 'rmdir', 'rm', 'utimes']) {
  fs[`${name}Sync`] = counted(fs[`${name}Sync`]);
}

const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  // A background tidy would race with the test's next round.
  if (args.includes('--background')) return spawn('true');
  const child = counted(spawn)(command, args, options);
  if (blow !== 'fail') counted(() => {})();
  return child;
};

if (countTo) process.on('exit', () => writeFileSync(countTo, String(steps)));
