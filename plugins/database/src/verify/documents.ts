// Cells that hold many values at once: JSON, a serialized object, or bytes.
import { isUtf8 } from 'node:buffer';
import { isSecretName } from 'webscope/plugin';
import type { TableRow } from '../changes/watch.ts';
import type { Claim } from './claims.ts';
import { isTree, parseJson, valuesIn } from './sent.ts';
import { type Slot, slotsOf } from './slots.ts';
import { bytesOf, isTelling, readable, textOf } from './values.ts';

/** How PHP's `serialize`, XML and YAML start. */
const SERIALIZED = /^([aO]:\d+:|<\?xml|---\s)/;
/** Fewer bytes may be an id or a digest. */
const MOST_DIGEST_BYTES = 32;

const isSerialized = ({ cell, column }: Slot) => column.kind === 'binary' || SERIALIZED.test(cell ?? '');

/** The value is in this document letter for letter, which a slug made from it is not. */
export function keepsWhole({ value, kind }: Claim, slot: Slot): boolean {
  if (!slot.cell || !isTelling(value) || kind === 'secret') return false;
  const text = readable(slot.cell);
  const tree = parseJson(text);
  return isTree(tree)
    ? valuesIn(tree).some((one) => textOf(one.value) === textOf(value))
    : isSerialized(slot) && text.includes(textOf(value));
}

/** A newly written cell that cannot be searched for this value: it is compressed, or a short value is there by chance too. */
export const mayHide = (row: TableRow, { spellings }: Claim): Slot | undefined =>
  slotsOf(row).find((slot) => {
    const { cell, column, isNew } = slot;
    if (!cell || !isNew || !isSerialized(slot) || isSecretName(column.name)) return false;
    const bytes = bytesOf(cell);
    if (bytes && !isUtf8(bytes)) return bytes.length > MOST_DIGEST_BYTES;
    return spellings.flat().some((one) => readable(cell).includes(textOf(one)));
  });
