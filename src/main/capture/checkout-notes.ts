// What Coppice remembers about a checkout between scans.
import * as z from 'zod/mini';
import type { Checkout } from '../git/checkout';
import { keyOf } from '../storage/ids';
import { formatVersion } from '../storage/json-file';
import { recordFolder } from '../storage/records';

const names = z.array(z.string());

/** Ignored paths that a move left without their ignore rule. They still stay where they are. */
export const stays = recordFolder('stays', z.object({ version: z.number(), id: z.string(), names }));

const conversionCheck = z.object({
  version: z.number(),
  id: z.string(),
  /** A digest of the conversion rules that applied. */
  rules: z.string(),
  /** Files that have not changed since then need no second look. */
  checkedAt: z.number(),
  filtered: names,
  differing: names,
});

/** Only a cache: a damaged one is made again. */
export const conversionChecks = recordFolder('cache/conversions', conversionCheck);

export const noteFor = ({ root }: Pick<Checkout, 'root'>) => ({ version: formatVersion, id: keyOf(root) });

export const lastConversionCheck = (checkout: Checkout) => conversionChecks.findReadable(noteFor(checkout).id);
