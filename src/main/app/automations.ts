import { powerMonitor } from 'electron';
import { shellEnvironment } from './shell-environment';

/** Lets the window come up first, since runs that were missed start at once. */
const afterLaunchMs = 2000;

export function scheduleAutomations(): void {
  setTimeout(async () => {
    const [{ startScheduler }] = await Promise.all([import('../automations/scheduler'), shellEnvironment()]);
    powerMonitor.on('resume', startScheduler());
  }, afterLaunchMs);
}
