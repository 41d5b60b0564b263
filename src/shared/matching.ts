/** Matches the text itself, in any case. */
export const literally = (text: string, flags = '') =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), `iu${flags}`);
