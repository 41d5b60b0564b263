import path from 'node:path';
import { app, nativeImage } from 'electron';

/** One of the app's own files. In a package it lies inside app.asar. */
export const appFile = (...parts: string[]) => path.join(app.getAppPath(), ...parts);

export const appIcon = (width: number) =>
  nativeImage.createFromPath(appFile('resources', 'icon.png')).resize({ width, quality: 'good' });
