// Finds files that Git calls unchanged although a checkout would not give their bytes back: a clean filter has
// stripped something, or line endings were converted on the way in.
import os from 'node:os';
import path from 'node:path';
import { type GitConfig, isOn } from '../git/config';
import { field, modes } from '../git/index-file';
import { baseOf, fileAt, type Name, nulSeparated } from '../git/names';
import { type Entries, writeEntries } from '../git/partial-index';
import { gitFields, gitText } from '../git/run';
import { keyOf } from '../storage/ids';
import { withScratch } from '../storage/scratch';
import { lstat, readIfPresent } from '../system/files';
import { inSlices } from '../system/slices';
import type { Basis } from './basis';
import { conversionChecks, lastConversionCheck, noteFor } from './checkout-notes';
import { describe, sameContent, versionAt } from './contents';

export const attributesFile = '.gitattributes';

export const attributeEntries = ({ index }: Pick<Basis, 'index'>): Entries =>
  new Map(index.named(attributesFile).map((name) => [name, index.entry(index.seek(name))]));

/** The text of the attribute files that are not in the checkout. */
export function outsideAttributes(repository: string, config: GitConfig): string {
  const personal = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git/attributes');
  const configured = config.get('core.attributesfile')?.replace(/^~(?=\/)/, os.homedir());
  const files = [path.join(repository, 'info/attributes'), configured || personal];
  return files.map((file) => readIfPresent(file)?.toString() ?? '').join('\n');
}

/** A digest of the rules that convert files here, or null if there are none. */
function conversionRules({ checkout, config, index }: Basis, untracked: Name[]): string | null {
  const files = [...index.named(attributesFile), ...untracked.filter((name) => baseOf(name) === attributesFile)];
  const texts = files.map((name) => readIfPresent(fileAt(checkout.root, name))?.toString() ?? '');
  const rules = [outsideAttributes(checkout.repository, config), ...texts].join('\n').replace(/^\s*#.*/gm, '');
  const autocrlf = config.get('core.autocrlf') === 'input' || isOn(config, 'core.autocrlf');
  if (!autocrlf && !/\s(text|eol|crlf|filter|ident|working-tree-encoding)\b/.test(rules)) return null;
  return keyOf(`${rules} ${config.get('core.autocrlf')} ${config.get('core.eol')}`);
}

/** Sorts names by how their checkout differs from their blob. LFS gives back exactly what it took, so it is left out. */
async function classify({ checkout, config }: Basis, names: Name[]) {
  const kinds = { filtered: [] as Name[], crlf: [] as Name[], plain: [] as Name[] };
  if (names.length === 0) return kinds;
  const asked = ['filter', 'ident', 'working-tree-encoding', 'eol'];
  const answers = await gitFields(checkout.root, ['check-attr', '-z', '--stdin', ...asked], {
    input: nulSeparated(names),
  });
  const crlfByDefault = isOn(config, 'core.autocrlf') || config.get('core.eol') === 'crlf' || os.EOL === '\r\n';
  await inSlices(names.entries(), ([position, name]) => {
    const [filter, ident, encoding, eol] = asked.map(
      (_, attribute) => answers[(position * asked.length + attribute) * 3 + 2],
    );
    if (filter === 'lfs') return;
    if ([filter, ident, encoding].some((value) => value !== 'unspecified' && value !== 'unset'))
      kinds.filtered.push(name);
    else kinds[eol === 'crlf' || (crlfByDefault && eol !== 'lf') ? 'crlf' : 'plain'].push(name);
  });
  return kinds;
}

async function differInSize({ checkout, index }: Basis, names: Name[]): Promise<Name[]> {
  if (names.length === 0) return [];
  const positions: number[] = [];
  await inSlices(names, (name) => positions.push(index.seek(name)));
  const input = positions.map((position) => `${index.entry(position).oid}\n`).join('');
  const sizes = (
    await gitText(checkout.root, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input })
  ).split('\n');
  return names.filter((name, at) => {
    const size = Number(sizes[at]);
    return size !== index.number(positions[at] ?? 0, field.size) && size !== lstat(fileAt(checkout.root, name))?.size;
  });
}

async function differFromCheckout(basis: Basis, names: Name[]): Promise<Name[]> {
  const { checkout, index } = basis;
  const differing: Name[] = [];
  if (names.length === 0) return differing;
  return withScratch(async (scratch) => {
    const entries = new Map(names.map((name) => [name, index.entry(index.seek(name))]));
    await writeEntries(checkout, entries, attributeEntries(basis), scratch);
    await inSlices(names, async (name) => {
      const file = fileAt(checkout.root, name);
      const content = describe(file);
      if (!content || !(await sameContent({ content, file }, versionAt(fileAt(scratch, name))))) differing.push(name);
    });
    return differing;
  });
}

/**
 * Looks only at files that changed since the last call. `changed` are captured anyway, and are looked at once they
 * are not. With `fresh`, Coppice has just checked everything out itself. Null if nothing is converted here.
 */
export async function findConverted(basis: Basis, changed: Name[], untracked: Name[], fresh = false) {
  const { checkout, index } = basis;
  const rules = conversionRules(basis, untracked);
  if (!rules) return null;
  const stored = fresh ? undefined : lastConversionCheck(checkout);
  const last = stored?.rules === rules ? stored : { checkedAt: 0, filtered: [], differing: [] };
  const touched = (name: Name) => (lstat(fileAt(checkout.root, name))?.ctimeMs ?? 0) >= last.checkedAt;
  const suspects = new Set([...last.differing, ...last.filtered.filter(touched)]);
  for (let position = 0; position < index.count; position++) {
    if (index.changedAt(position) >= last.checkedAt) suspects.add(index.name(position));
  }
  for (const name of changed) suspects.delete(name);
  const candidates: Name[] = [];
  await inSlices(suspects, (name) => {
    const entry = index.find(name);
    if (entry && !entry.skipWorktree && (entry.mode === modes.file || entry.mode === modes.executable))
      candidates.push(name);
  });

  const kinds = await classify(basis, candidates);
  const found = fresh
    ? []
    : await Promise.all([
        differInSize(basis, kinds.plain),
        differFromCheckout(basis, [...kinds.filtered, ...kinds.crlf]),
      ]);
  const filtered = new Set([...last.filtered, ...kinds.filtered]);
  const differing = [...found.flat(), ...changed];
  if (candidates.length > 0 || differing.join() !== last.differing.join()) {
    const checkedAt = basis.startedAt - (fresh ? 0 : 50);
    conversionChecks.write({ ...noteFor(checkout), rules, checkedAt, filtered: [...filtered], differing });
  }
  return found.flat().map((name) => ({ name, incidental: !filtered.has(name) }));
}
