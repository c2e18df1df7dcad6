import type { Driver } from '../../actions/driver.ts';
import { markerIn, testPrefixOf } from '../marker.ts';
import type { Plan } from '../plan.ts';
import { Draft } from './draft.ts';
import { newToken } from './token.ts';

/** The draft of a new record. Its marker is the caller's, or else is invented and may yet get another spelling. */
export async function newDraft(
  driver: Driver,
  { fields = {}, identify, save }: Plan,
): Promise<{ draft: Draft; marker: string }> {
  const given = identify ?? markerIn(driver, fields)?.text;
  const marker = given ?? `${testPrefixOf(driver)}_${newToken()}`;
  const columns = async () => (await driver.page.snapshot(0)).tables.flatMap((table) => table.columns);
  const marking = given ? undefined : { marker, columns: await columns() };
  const fills = Object.keys(fields).length > 0 ? 'required' : 'all';
  return { draft: new Draft(driver, { given: fields, fills, marking, isGuided: Boolean(save) }), marker };
}
