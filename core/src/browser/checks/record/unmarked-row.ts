// A list of orders or time entries may show none of the texts that were typed. Its new row then goes by its link.
import type { FoundRow } from '../../page/protocol.ts';
import { speaksOfList } from './create-button.ts';
import type { RecordList } from './list.ts';
import { NotItsOwn, NoWayIn, type RecordOpener } from './open-record.ts';
import type { OwnRecord } from './own-record.ts';

/** The one row that links to a new id, once it has been seen to open this record. From then on `record.rowKey` finds it. */
export async function adoptUnmarkedRow(
  list: RecordList,
  opener: RecordOpener,
  record: OwnRecord,
): Promise<FoundRow | undefined> {
  const fresh = (await list.addresses(record.marker)).flatMap((address) => {
    const key = list.others.keysIn(address).at(-1);
    return key && !list.others.has(key) && speaksOfList(address, list.url) ? { address, key } : [];
  });
  const named = fresh.filter(({ address }) => record.keys.areNamedBy(address));
  const [first, ...others] = (named.length > 0 ? named : fresh).map(({ key }) => key);
  if (!first || others.some(({ value }) => value !== first.value)) return undefined;

  record.rowKey = first;
  let isProved = false;
  try {
    const row = await list.rowOf(record);
    if (row) await opener.openPage(row, record);
    isProved = row !== undefined;
  } catch (error) {
    if (!(error instanceof NotItsOwn || error instanceof NoWayIn)) throw error;
  } finally {
    if (!isProved) record.rowKey = undefined;
  }
  await list.screen.recover();
  return isProved ? list.rowOf(record) : undefined;
}
