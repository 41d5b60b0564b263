import { session } from 'electron';

/** The page may write to the clipboard, and gets nothing else from the system or the network. */
export function restrictSession(): void {
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  // Off macOS the spelling checker would download its dictionaries from Google.
  if (process.platform === 'darwin') return;
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}
