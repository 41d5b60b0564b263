// Git LFS keeps content beside the repository, where a bundle does not reach.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { copyIntoPlace } from '../../system/copy';
import { lstat } from '../../system/files';
import { damagedParcel } from './chunks';
import { gitLines, listCommits } from './commits';

const largestPointer = 1024;

export const largeObjectPath = (repository: string, oid: string) =>
  path.join(repository, 'lfs', 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);

/** The content that the pointers in these revisions stand for, as far as it is here. */
export async function largeObjectsIn(repository: string, revisions: string[]) {
  if (!lstat(path.join(repository, 'lfs', 'objects'))) return [];
  const filters = [`--filter=blob:limit=${largestPointer}`, '--filter=object:type=blob', '--filter-provided-objects'];
  const blobs = await listCommits(repository, revisions, ['--objects', '--no-object-names', ...filters]);
  const lines = await gitLines(repository, ['cat-file', '--batch'], blobs);
  const oids = new Set(lines.flatMap((line) => /^oid sha256:([0-9a-f]{64})$/.exec(line)?.[1] ?? []));
  return [...oids].flatMap((oid) => {
    const size = lstat(largeObjectPath(repository, oid))?.size;
    return size === undefined ? [] : { oid, size };
  });
}

export async function placeLargeObject(repository: string, oid: string, arrived: string): Promise<void> {
  const file = largeObjectPath(repository, oid);
  if (lstat(file)) return;
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(arrived), hash);
  if (hash.digest('hex') !== oid) throw damagedParcel('a Git LFS object does not match its name');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  await copyIntoPlace(arrived, file);
}
