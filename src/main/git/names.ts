// Git allows any bytes in a file name, so the engine holds each name as a latin1 string of its bytes.

import path from 'node:path';

/** A slash-separated path inside a checkout, one character per byte. */
export type Name = string;

/** ASCII is the same in both, and nearly every path is ASCII. */
const toName = (text: string): Name => (/^[ -~]*$/.test(text) ? text : Buffer.from(text).toString('latin1'));

/** For people. Bytes that are not UTF-8 become U+FFFD. */
export const nameToText = (name: Name) => Buffer.from(name, 'latin1').toString();

/** The file's path for `fs`. */
export const fileAt = (folder: string, name: Name) => Buffer.from(`${toName(folder)}/${name}`, 'latin1');

export const nameIn = (root: string, file: string) => toName(path.relative(root, file).replaceAll(path.sep, '/'));

/** Standard input for a `-z --stdin` command. */
export const nulSeparated = (names: Iterable<Name>) =>
  Buffer.from(Array.from(names, (name) => `${name}\0`).join(''), 'latin1');

export const parentOf = (name: Name): Name => name.slice(0, Math.max(0, name.lastIndexOf('/')));

export const baseOf = (name: Name): Name => name.slice(name.lastIndexOf('/') + 1);

/** `a` and `a/b` for `a/b/c`. */
export function* foldersAbove(name: Name): Generator<Name> {
  for (let end = name.indexOf('/'); end > 0; end = name.indexOf('/', end + 1)) yield name.slice(0, end);
}

export const foldersHolding = (names: Iterable<Name>) =>
  new Set(Array.from(names, (name) => [...foldersAbove(name)]).flat());

/** Whether the name, or a folder above it, is one of `names`. */
export function isWithin(names: ReadonlySet<Name>, name: Name): boolean {
  if (names.size === 0) return false;
  for (const folder of foldersAbove(name)) if (names.has(folder)) return true;
  return names.has(name);
}
