const fold = (text: string) => text.normalize('NFKC').toLowerCase();

/** A test for texts that hold every word of the query, in any order and case. */
export function matcher(query: string): (text: string) => boolean {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (text) => {
    const folded = fold(text);
    return words.every((word) => folded.includes(word));
  };
}

/** Matches the text itself, in any case. */
export const literally = (text: string, flags = '') =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), `iu${flags}`);
