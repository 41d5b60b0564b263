import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../shared/bridge';

const bridge: Bridge = {
  boot: ipcRenderer.sendSync('boot'),
  call: (callId, name, input) => ipcRenderer.invoke('call', callId, name, input),
  cancel: (callId) => ipcRenderer.send('cancel', callId),
  desktop: (name, input) => ipcRenderer.invoke('desktop', name, input),
  listen: (listener) => void ipcRenderer.on('messages', (_event, messages) => listener(messages)),
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('coppice', bridge);
