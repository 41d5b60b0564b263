// Tells from lines alone whether a file still has a change, wherever a formatter or a refactoring has put them.

/** How often each line occurs, without its indentation. Blank lines say nothing. */
export type Lines = Map<string, number>;

export function countLines(text: string): Lines {
  const lines: Lines = new Map();
  for (const line of text.split('\n').map((raw) => raw.trim())) if (line) lines.set(line, (lines.get(line) ?? 0) + 1);
  return lines;
}

export function linesBeyond(lines: Lines, others: Lines): Lines {
  const surplus = Array.from(lines, ([line, count]): [string, number] => [line, count - (others.get(line) ?? 0)]);
  return new Map(surplus.filter(([, count]) => count > 0));
}

const weightOf = (lines: Lines) => [...lines].reduce((sum, [line, count]) => sum + line.length * count, 0);

/** By characters, so that a brace counts for little. */
const shareIn = (part: Lines, whole: Lines) => 1 - weightOf(linesBeyond(part, whole)) / (weightOf(part) || Infinity);

/** Below this share, lines that a change added and that are still there are a coincidence. */
const coincidence = 0.2;

/** Whether `now` has gone back from `after` to `before`. Undefined where the change removed no line that could be back. */
export function hasGoneBack(before: Lines, after: Lines, now: Lines): boolean | undefined {
  const [added, removed] = [linesBeyond(after, before), linesBeyond(before, after)];
  if (added.size > 0 && shareIn(added, linesBeyond(now, before)) > coincidence) return false;
  return removed.size > 0 ? shareIn(removed, linesBeyond(now, after)) >= 0.5 : undefined;
}

export const areAmong = (added: Lines, newLines: Lines) =>
  added.size > 0 && shareIn(added, newLines) >= 1 - coincidence;
