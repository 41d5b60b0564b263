import fs from 'node:fs/promises';
import type { SearchHit } from '../../shared/commands/transcript';
import { hasCode } from '../../shared/errors';
import { literally } from '../../shared/match';
import { textOf } from '../../shared/transcript';
import { inSlices } from '../system/slices';
import { isListed, type ThreadRecord, threads } from '../threads/store';
import { parseLine, transcriptFile } from './store';

const mostThreads = 50;
const mostItems = 2000;

const hitOn = ({ id, projectId, title, archived, updatedAt }: ThreadRecord): SearchHit => ({
  threadId: id,
  projectId,
  title,
  archived,
  updatedAt,
  itemId: null,
  offset: 0,
  excerpt: '',
});

function excerptAt(text: string, index: number): string {
  const from = Math.max(0, index - 30);
  return (from ? '…' : '') + text.slice(from, index + 160).replace(/\s+/g, ' ');
}

async function* linesOf(file: string, signal: AbortSignal): AsyncGenerator<{ lines: string; offset: number }> {
  const handle = await fs.open(file).catch((error) => (hasCode(error, 'ENOENT') ? null : Promise.reject(error)));
  if (!handle) return;
  let rest = Buffer.alloc(0);
  let offset = 0;
  for await (const chunk of handle.createReadStream({ highWaterMark: 128 * 1024 })) {
    signal.throwIfAborted();
    const bytes = Buffer.concat([rest, chunk]);
    const whole = bytes.lastIndexOf(0x0a) + 1;
    yield { lines: bytes.toString('utf8', 0, whole), offset };
    offset += whole;
    rest = bytes.subarray(whole);
  }
  yield { lines: rest.toString(), offset };
}

/** The latest hits, newest first. Only lines whose JSON holds the query are parsed. */
export async function searchThread(thread: ThreadRecord, query: string, signal: AbortSignal, most = mostItems) {
  const [inText, inJson] = [literally(query), literally(JSON.stringify(query).slice(1, -1))];
  let hits: (SearchHit & { order: number })[] = [];
  for await (const { lines, offset } of linesOf(transcriptFile(thread.id), signal)) {
    if (!inJson.test(lines)) continue;
    const found: typeof hits = [];
    for (const line of lines.split('\n').reverse()) {
      const item = inJson.test(line) && parseLine(line);
      const index = item ? textOf(item).search(inText) : -1;
      if (!item || index < 0) continue;
      const hit = {
        ...hitOn(thread),
        itemId: item.id,
        offset,
        order: item.order,
        excerpt: excerptAt(textOf(item), index),
      };
      if (found.push(hit) >= most) break;
    }
    hits = [...found, ...hits].slice(0, most);
  }
  return hits.sort((a, b) => b.order - a.order);
}

/** Threads whose title matches come first. */
export async function searchThreads(query: string, signal: AbortSignal): Promise<SearchHit[]> {
  const all: ThreadRecord[] = [];
  const collect = (id: string) => {
    const thread = threads.findReadable(id);
    if (thread && isListed(thread)) all.push(thread);
  };
  await inSlices(threads.ids(), collect, signal);
  const pattern = literally(query);
  const titled = new Set(all.filter((thread) => pattern.test(thread.title)));
  all.sort((a, b) => Number(titled.has(b)) - Number(titled.has(a)) || b.updatedAt - a.updatedAt);
  const hits: SearchHit[] = [];
  for (const thread of all) {
    const [hit] = query ? await searchThread(thread, query, signal, 1) : [];
    if (hit || titled.has(thread)) hits.push(hit ?? hitOn(thread));
    if (hits.length === mostThreads) break;
  }
  return hits;
}
