import type { Stepper } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { causedBy, ownRequests, postedOnLoad } from './caused.ts';
import { differences, type Expected, requestLine } from './compare.ts';

/** An app may be slower than when it was recorded, so what is missing gets time to happen. */
export async function lastingDifferences(
  { page, tabs }: Stepper,
  recorded: Expected,
  effects: Effect[],
): Promise<string[]> {
  const { traffic, journal } = page.transport;
  const [time, position] = [performance.now(), journal.position];
  const isAnswered = async () =>
    ownRequests(
      tabs.scope,
      effects.flatMap(({ requests }) => requests),
    ).every(({ status, isWrite }) => status !== undefined || !isWrite);
  await page.until(isAnswered, page.limits.navigationMs);
  let found: string[] = [];
  const compare = async (isLate: boolean) => {
    const last = effects.at(-1);
    const late = isLate &&
      last && {
        ...last,
        requests: traffic.since(time),
        notices: journal.since(position).flatMap((entry) => (entry.kind === 'notice' ? entry.text : [])),
        opened: page.transport.dialog ? [] : (await page.glance()).dialogs.map(({ title }) => title),
      };
    await Promise.all(
      [...effects, late || []].flat().flatMap(({ requests }) => requests.map((one) => one.readErrors())),
    );
    const optional = (recorded.isCheck ? effects : [])
      .flatMap(postedOnLoad)
      .map(({ method, url, status = 0 }) => requestLine(method, url, status));
    found = differences(recorded, causedBy(tabs.scope, [...effects, ...(late ? [late] : [])], page.url), optional);
    return found.length === 0;
  };
  if (!(await compare(false))) await page.until(() => compare(true));
  return found;
}
