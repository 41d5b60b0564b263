import path from 'node:path';
import { findCheckout } from '../git/checkout';

/** The top of the checkout that holds the folder, if any. */
export function enclosingRoot(folder: string): string | null {
  if (findCheckout(folder)) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? null : enclosingRoot(parent);
}
