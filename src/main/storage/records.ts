import fs from 'node:fs';
import type * as z from 'zod/mini';
import type { EngineEvent } from '../../shared/contract';
import { CoppiceError } from '../../shared/errors';
import { emit } from '../events';
import { listFolder } from '../system/files';
import { inSlices } from '../system/slices';
import { orDamage, readJson, writeJson } from './json-file';
import { withBriefLock } from './locks';
import { statePath } from './paths';

/** A folder of small JSON records, one file each, that several processes may change at once. */
export function recordFolder<Item extends { id: string }>(
  folder: string,
  schema: z.ZodMiniType<Item>,
  changed?: (id: string) => EngineEvent,
) {
  const fileOf = (id: string) => statePath(folder, `${id}.json`);
  const find = (id: string) => readJson(fileOf(id), schema);
  const announce = (id: string) => changed && emit(changed(id));
  const ids = () => listFolder(statePath(folder)).flatMap((name) => (name.endsWith('.json') ? name.slice(0, -5) : []));
  const tryRead = (id: string) => orDamage(() => find(id));
  const isRecord = (item: ReturnType<typeof tryRead>): item is Item =>
    item !== undefined && !(item instanceof CoppiceError);

  async function readAll() {
    const items: ReturnType<typeof tryRead>[] = [];
    await inSlices(ids(), (id) => items.push(tryRead(id)));
    return items;
  }

  function get(id: string): Item {
    const item = find(id);
    if (item) return item;
    throw new CoppiceError(folder === 'threads' ? 'unknown_thread' : 'not_found', `${id} is not among the ${folder}.`);
  }

  function write(item: Item): Item {
    writeJson(fileOf(item.id), item);
    announce(item.id);
    return item;
  }

  return {
    ids,
    find,
    get,
    /** Undefined for a damaged record too. */
    findReadable: (id: string) => [tryRead(id)].find(isRecord),
    write,
    /** Every record that can be read. */
    list: () => ids().map(tryRead).filter(isRecord),
    /** The same without holding up the window, for folders that grow large. */
    listInSlices: async () => (await readAll()).filter(isRecord),
    damage: async () => (await readAll()).filter((item) => item instanceof CoppiceError),
    /** Changes some fields and keeps what other processes did to the rest. */
    update: (id: string, change: Partial<Item> | ((item: Item) => Partial<Item>)): Item =>
      withBriefLock(folder, () => {
        const item = get(id);
        return write({ ...item, ...(typeof change === 'function' ? change(item) : change) });
      }),
    remove(id: string): void {
      fs.rmSync(fileOf(id), { force: true });
      announce(id);
    },
  };
}
