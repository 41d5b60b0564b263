import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Answer, Bridge } from '../shared/bridge';

// Electron's own replies take another channel than messages do, and can overtake them.
const waiting = new Map<number, (json: string) => void>();
ipcRenderer.on('answer', (_event, { callId, json }: Answer) => {
  waiting.get(callId)?.(json);
  waiting.delete(callId);
});

const bridge: Bridge = {
  boot: ipcRenderer.sendSync('boot'),
  call: (callId, name, input) =>
    new Promise((resolve) => {
      ipcRenderer.send('call', callId, name, input);
      waiting.set(callId, resolve);
    }),
  cancel: (callId) => ipcRenderer.send('cancel', callId),
  desktop: (name, input) => ipcRenderer.invoke('desktop', name, input),
  listen: (listener) => void ipcRenderer.on('messages', (_event, messages) => listener(messages)),
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('coppice', bridge);
