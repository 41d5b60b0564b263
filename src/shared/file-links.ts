export interface FileLink {
  file: string;
  line?: number;
}

const slashed = (path: string) => path.replaceAll('\\', '/');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The file that a link in an answer names, or null if it names none. A path in any of `folders`, where the thread
 * works or once worked, becomes relative, so that it opens in the current one.
 */
export function parseFileLink(href: string, folders: string[]): FileLink | null {
  const target = decoded(href).replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
  const [position = '', line] = /(?::|#L)(\d+)(?:[:C]\d+)?(?:-L?\d+)?$/.exec(target) ?? [];
  const file = target.slice(0, target.length - position.length).split('#')[0];
  // A path that starts with two slashes is another machine's.
  if (!file || /^([a-z][\w+.-]+:|[\\/]{2})/i.test(file)) return null;
  const inside = folders.filter((folder) => slashed(file).startsWith(`${slashed(folder)}/`));
  const prefix = Math.max(0, ...inside.map((folder) => folder.length + 1));
  return { file: file.slice(prefix), line: Number(line) || undefined };
}
