// What Git's attributes and settings make it do to a file on its way out of the repository.
import os from 'node:os';
import path from 'node:path';
import { lstat, readIfPresent } from '../system/files';
import { inSlices } from '../system/slices';
import type { Checkout } from './checkout';
import { type GitConfig, isOn } from './config';
import { type IndexFile, modes } from './index-file';
import { fileAt, foldersAbove, type Name, nulSeparated } from './names';
import { askAbout, type Entries } from './partial-index';
import { gitFields, gitText } from './run';

export const attributesFile = '.gitattributes';

export const attributeEntries = (index: IndexFile): Entries =>
  new Map(index.named(attributesFile).map((name) => [name, index.entry(index.seek(name))]));

/** The text of the attribute files that are not in the checkout. */
export function outsideAttributes(repository: string, config: GitConfig): string {
  const personal = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git/attributes');
  const configured = config.get('core.attributesfile')?.replace(/^~(?=\/)/, os.homedir());
  const files = [path.join(repository, 'info/attributes'), configured || personal];
  return files.map((file) => readIfPresent(file)?.toString() ?? '').join('\n');
}

/** Where the entries have no attribute file, Git reads the one on disk. This puts an empty one in its way. */
export async function onlyTheseAttributes({ root }: Checkout, entries: Entries, names: Name[]): Promise<Entries> {
  const folders = new Set(names.flatMap((name) => [...foldersAbove(name)]));
  const others = [attributesFile, ...Array.from(folders, (folder) => `${folder}/${attributesFile}`)].filter(
    (name) => !entries.has(name) && lstat(fileAt(root, name))?.isFile(),
  );
  if (others.length === 0) return entries;
  const empty = { mode: modes.file, oid: await gitText(root, ['hash-object', '-w', '--stdin'], { input: '' }) };
  return new Map([...entries, ...others.map((name) => [name, empty] as const)]);
}

export interface Conversion {
  kind: 'plain' | 'crlf' | 'lfs' | 'filtered';
  /** Two conversions with the same recipe give the same bytes. */
  recipe: string;
}

const asked = ['filter', 'ident', 'working-tree-encoding', 'eol', 'text'];

function conversionOf([filter, ident, encoding, eol, text]: string[], config: GitConfig): Conversion {
  const filters = [filter, ident, encoding].map((value) => (value === 'unspecified' || value === 'unset' ? '' : value));
  const nativeIsCrlf = config.get('core.eol') === 'crlf' || os.EOL === '\r\n';
  const crlfByDefault = isOn(config, 'core.autocrlf') || (nativeIsCrlf && text !== 'unspecified');
  const isCrlf = text !== 'unset' && (eol === 'crlf' || (crlfByDefault && eol !== 'lf'));
  const kind = filter === 'lfs' ? 'lfs' : filters.some(Boolean) ? 'filtered' : isCrlf ? 'crlf' : 'plain';
  return { kind, recipe: `${filters.join(' ')} ${isCrlf && text}` };
}

/** For each name: under these `.gitattributes` entries, or else under the files on disk. */
export async function conversionsOf(
  { checkout, config }: { checkout: Checkout; config: GitConfig },
  names: Name[],
  attributes?: Entries,
): Promise<Conversion[]> {
  if (names.length === 0) return [];
  const [args, options] = [['-z', '--stdin', ...asked], { input: nulSeparated(names) }];
  const answers = await (attributes
    ? askAbout(checkout, attributes, ['check-attr', '--cached', ...args], options)
    : gitFields(checkout.root, ['check-attr', ...args], options));
  const conversions: Conversion[] = [];
  await inSlices(names.keys(), (position) => {
    const values = asked.map((_, attribute) => answers[(position * asked.length + attribute) * 3 + 2] ?? '');
    conversions.push(conversionOf(values, config));
  });
  return conversions;
}
