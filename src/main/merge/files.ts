// Three-way merging of single files, on their bytes as they lie in a checkout.
import fs from 'node:fs';
import path from 'node:path';
import { CoppiceError } from '../../shared/errors';
import { nameSome } from '../../shared/text';
import type { Basis } from '../capture/basis';
import { isExecutable, sameContent, type Version, versionAt } from '../capture/contents';
import { attributeEntries } from '../git/attributes';
import { type Entry, modes } from '../git/index-file';
import { fileAt, type Name, nameToText } from '../git/names';
import { writeEntries } from '../git/partial-index';
import { runGit } from '../git/run';
import { newId } from '../storage/ids';

/** Both sides changing a larger file is a conflict. */
const largestMerged = 100_000_000;

export const absent: Version = { content: { kind: 'absent' }, file: Buffer.alloc(0) };

/** Checks entries out into the scratch folder, and gives a way to look each up. */
export async function materialise(basis: Basis, entries: [Name, Entry | null][], scratch: string) {
  const folder = path.join(scratch, newId(6));
  const files = new Map(
    entries.flatMap(([name, entry]) => (entry && entry.mode !== modes.submodule ? [[name, entry]] : [])),
  );
  await writeEntries(basis.checkout, files, attributeEntries(basis.index), folder);
  return (name: Name) => (files.has(name) ? versionAt(fileAt(folder, name)) : absent);
}

export const sameVersion = async (a: Version, b: Version) =>
  isExecutable(a.content) === isExecutable(b.content) && (await sameContent(a, b));

export interface Sides {
  base: Version;
  ours: Version;
  theirs: Version;
}

async function mergeTexts(texts: Buffer[], scratch: string): Promise<Buffer | null> {
  const files = texts.map(() => path.join(scratch, newId()));
  for (const [side, file] of files.entries()) fs.writeFileSync(file, texts[side] ?? '');
  const everyFailure = Array.from({ length: 255 }, (_, code) => code + 1);
  const { code, stdout } = await runGit(scratch, ['merge-file', '--stdout', '--quiet', ...files], {
    expect: everyFailure,
  });
  return code === 0 ? stdout : null;
}

const withEndings = (text: Buffer, ending: string) =>
  Buffer.from(text.toString('latin1').replace(/\r?\n/g, ending), 'latin1');

/** Where Git converts line endings, two checkouts of one file can differ in them. Ours are then kept. */
async function mergeText({ base, ours, theirs }: Sides, scratch: string, converts: boolean): Promise<Buffer | null> {
  const versions = [ours, base, theirs];
  if (versions.some(({ content }) => content.kind === 'file' && content.size > largestMerged)) return null;
  const texts = await Promise.all(versions.map(({ file }) => fs.promises.readFile(file)));
  const merged = await mergeTexts(texts, scratch);
  if (merged || !converts || texts.some((text) => text.includes(0))) return merged;
  const plain = await mergeTexts(
    texts.map((text) => withEndings(text, '\n')),
    scratch,
  );
  return plain && withEndings(plain, texts[0]?.includes('\r\n') ? '\r\n' : '\n');
}

/** Null for a conflict. Gives `ours` itself when that needs no change. */
export async function mergeVersions(sides: Sides, scratch: string, converts = false): Promise<Version | null> {
  const { base, ours, theirs } = sides;
  if ((await sameVersion(base, theirs)) || (await sameVersion(ours, theirs))) return ours;
  if (await sameVersion(base, ours)) return theirs;
  if (base.content.kind !== 'file' || ours.content.kind !== 'file' || theirs.content.kind !== 'file') return null;

  const file = path.join(scratch, newId());
  const whole = (await sameContent(base, ours))
    ? theirs
    : (await sameContent(base, theirs)) || (await sameContent(ours, theirs))
      ? ours
      : null;
  if (whole) await fs.promises.copyFile(whole.file, file);
  else {
    const merged = await mergeText(sides, scratch, converts);
    if (!merged) return null;
    fs.writeFileSync(file, merged);
  }
  fs.chmodSync(
    file,
    isExecutable(base.content) === isExecutable(theirs.content) ? ours.content.mode : theirs.content.mode,
  );
  const result = versionAt(Buffer.from(file));
  return (await sameVersion(result, ours)) ? ours : result;
}

export function conflictIn(names: Name[], sentence: (files: string) => string): CoppiceError {
  const files = [...new Set(names)].sort().map(nameToText);
  return new CoppiceError('conflict', sentence(nameSome(files, 30)), { files });
}
