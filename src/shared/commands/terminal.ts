import * as z from 'zod/mini';
import { id, returning } from '../command';

export interface TerminalTab {
  id: string;
  /** The action that it runs. Null for a plain shell. */
  action: string | null;
  shell: string;
  cwd: string;
  /** Opened in a checkout that the thread has since left, and kept because something was running in it. */
  leftBehind: boolean;
  /** Set once an action has ended. A plain shell's tab closes instead. */
  exitCode: number | null;
}

const dimension = z.int().check(z.gte(2), z.lte(2000));

export const terminal = {
  list: returning<TerminalTab[]>().from({ threadId: id }),
  open: returning<TerminalTab>().from({ threadId: id }),
  /** Runs an approved action of the thread's environment in a tab of its own, ending its earlier run there. */
  runAction: returning<TerminalTab>().from({ threadId: id, name: z.string(), command: z.string() }),
  /**
   * The output after position `from`, waiting until there is some. A program that prints faster than its reader asks
   * is slowed down. Null once the tab is closed.
   */
  read: returning<{ text: string; next: number } | null>().from({ id, from: z.int() }),
  write: returning().from({ id, text: z.string() }),
  resize: returning().from({ id, columns: dimension, rows: dimension }),
  close: returning().from({ id }),
};

export type TerminalEvent = { type: 'terminals.changed'; threadId: string };
