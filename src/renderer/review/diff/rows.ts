// From files and their diffs to the flat list of rows that the view scrolls through.
import type { FileDiff, ReviewFile } from '../../../shared/commands/review';
import { type DiffLine, findHunks, type Hunk, parseBody } from '../../../shared/diff';
import type { ErrorData } from '../../../shared/errors';
import type { LineComment } from '../comments';

export interface Text {
  version: string;
  lines: DiffLine[];
  hunks: Hunk[];
  /** Each line's number in each version. */
  numbers: Record<LineComment['side'], Uint32Array>;
  /** For a changed line, the one that replaced it or that it replaced, or else -1. */
  partner: Int32Array;
  changed: number;
}

/** What is known of one file's diff. */
export interface Loaded {
  stamp: string;
  diff?: FileDiff;
  text?: Text;
  error?: ErrorData;
  /** The user asked to see it despite its size. */
  whole: boolean;
  /** How many unchanged lines are revealed in the gap before each hunk, and after the last. */
  revealed: Record<number, number>;
}

export type BodyRow = { key: string } & (
  | { kind: 'notice' }
  | { kind: 'gap'; hunk: number; hidden: number }
  /** Positions in the file's lines. The unified view uses only `left`. */
  | { kind: 'line'; left: number; right: number }
  | { kind: 'comment'; id: string }
);

const foldedLines = 2000;

export function toText(body: string, version: string): Text {
  const lines = parseBody(body);
  const numbers = { before: new Uint32Array(lines.length), after: new Uint32Array(lines.length) };
  const partner = new Int32Array(lines.length).fill(-1);
  let [before, after, changed, unpaired] = [0, 0, 0, -1];
  lines.forEach((line, index) => {
    const sign = line[0];
    if (sign !== '+') numbers.before[index] = ++before;
    if (sign !== '-') numbers.after[index] = ++after;
    if (sign !== ' ') changed++;
    if (sign === ' ') unpaired = -1;
    else if (sign === '-' && lines[index - 1]?.[0] !== '-') unpaired = index;
    else if (sign === '+' && lines[unpaired]?.[0] === '-') {
      partner[index] = unpaired;
      partner[unpaired++] = index;
    }
  });
  return { version, lines, hunks: findHunks(lines), numbers, partner, changed };
}

export const codeOf = (line: DiffLine = '') => line.slice(1).replace(/\r?\n$/, '');

/** Comments quote this much of their line. */
export const quoteOf = (line?: DiffLine) => codeOf(line).slice(0, 300);

export const isFolded = ({ text, whole }: Loaded) => !!text && text.changed > foldedLines && !whole;

/** The line that a comment is on. If the file has changed since, the nearest with the same code. */
function anchorOf({ lines, numbers }: Text, { side, line, code }: LineComment): number {
  let [best, distance] = [-1, Number.POSITIVE_INFINITY];
  numbers[side].forEach((number, index) => {
    if (number === 0 || Math.abs(number - line) >= distance || quoteOf(lines[index]) !== code) return;
    [best, distance] = [index, Math.abs(number - line)];
  });
  return best;
}

export function bodyRows(
  file: ReviewFile,
  loaded: Loaded | undefined,
  split: boolean,
  comments: LineComment[],
): BodyRow[] {
  if (!loaded?.text || isFolded(loaded)) return [{ kind: 'notice', key: `${file.key}\0notice` }];
  const { text, revealed } = loaded;
  const { lines, hunks, partner } = text;
  const anchors = comments.map((comment) => ({ id: comment.id, at: anchorOf(text, comment) }));
  const rows: BodyRow[] = [];

  function addLines(start: number, end: number): void {
    for (let index = start; index < end; index++) {
      const [sign, other] = [lines[index]?.[0], partner[index] ?? -1];
      if (split && sign === '+' && other >= 0) continue;
      const left = split && sign === '+' ? -1 : index;
      const right = split ? (sign === '-' ? other : index) : -1;
      rows.push({ kind: 'line', key: `${file.key}\0${index}`, left, right });
      for (const { id, at } of anchors) {
        if (at >= 0 && (at === left || at === right)) rows.push({ kind: 'comment', key: `${file.key}\0${id}`, id });
      }
    }
  }

  for (let hunk = 0; hunk <= hunks.length; hunk++) {
    const from = hunks[hunk - 1]?.end ?? 0;
    const { start, end } = hunks[hunk] ?? { start: lines.length, end: lines.length };
    // A gap opens from its edges that touch a hunk.
    const wanted = revealed[hunk] ?? 0;
    const below = hunk > 0 ? Math.min(wanted, start - from) : 0;
    const above = hunk < hunks.length ? Math.min(wanted, start - from - below) : 0;
    const hidden = start - from - below - above;
    addLines(from, from + below);
    const isOnlyHunk = hunks.length === 1 && start === 0;
    if (hidden > 0 || (hunk < hunks.length && !isOnlyHunk))
      rows.push({ kind: 'gap', key: `${file.key}\0gap${hunk}`, hunk, hidden });
    addLines(start - above, end);
  }
  return rows;
}
