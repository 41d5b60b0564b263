import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countLines, hasGoneBack } from '../../../src/main/merge/lines';

/** Each line of a file is left alone, or rewritten by the user or by the thread. */
const authors = fc.array(fc.constantFrom('nobody', 'user', 'thread'), { maxLength: 40 }).map((all) => ['user', ...all]);

const fileWith = (all: string[], ...editors: string[]) =>
  all.map((author, line) => `${editors.includes(author) ? author : 'original'} ${line}`);

const judge = (all: string[], now: string) =>
  hasGoneBack(countLines(fileWith(all).join('\n')), countLines(fileWith(all, 'user').join('\n')), countLines(now));

test("a file without the user's edits has gone back, whatever else the thread changed", () => {
  const property = fc.property(
    authors,
    (all) => void expect(judge(all, fileWith(all, 'thread').join('\n'))).toBe(true),
  );
  fc.assert(property, { seed: 1 });
});

test('one that has them has not, in any order, indentation or line ending', () => {
  const layout = [fc.constantFrom('\n', '\r\n', '\n\n\t'), fc.boolean()] as const;
  const property = fc.property(authors, ...layout, (all, separator, isSorted) => {
    const lines = fileWith(all, 'user', 'thread');
    expect(judge(all, (isSorted ? lines.sort() : lines).join(separator))).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});
