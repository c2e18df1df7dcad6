import { z } from 'zod';
import { fail } from '../../api/answers.ts';
import { clip, fold, hasWords, includes } from '../../page/wording.ts';
import { defineAction } from '../action.ts';
import { json, words } from '../arguments.ts';
import type { Driver } from '../driver.ts';
import { showsText } from '../fill/compare.ts';
import { isLoginPage } from '../navigate.ts';
import { addressOf } from '../report.ts';
import { locate, NotFound } from '../target.ts';
import { quote, showValue } from '../wording.ts';

const WAIT_MS = 10_000;
/** A notice that showed this recently counts as seen. */
const RECENT_EVENTS = 10;

const condition = z
  .strictObject({
    text: words.optional(),
    gone: z.union([words, z.literal(true)]).optional(),
    url: words.optional(),
    field: words.optional(),
    value: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).optional(),
    timeout: z.number().min(0).max(50_000).optional(),
  })
  .refine(
    ({ text, gone, url, field }) => text ?? url ?? field ?? typeof gone === 'string',
    'expected text, gone, url or field',
  )
  .refine(({ field, value }) => value === undefined || field !== undefined, 'a value needs its field');

type Condition = z.output<typeof condition>;

const args = z.tuple([json(z.preprocess((given) => (typeof given === 'object' ? given : { text: given }), condition))]);
const usage = '[text] or [{text, gone, url, field, value}]';

export const wait = defineAction({
  description: 'Waits for text, its absence, an address or a value',
  usage,
  details: 'It waits 10 s, or "timeout" milliseconds.',
  args,
  async run(driver, [wanted]) {
    const unmet = await outlast(driver, wanted, wanted.timeout ?? WAIT_MS);
    return unmet ? fail(`Gave up waiting: ${unmet}`) : `seen: ${summary(wanted)}`;
  },
});

export const expect = defineAction({
  description: 'The same, as a check',
  usage,
  details: 'It waits as long as a step does, or "timeout" milliseconds.',
  check: true,
  args,
  async run(driver, [wanted]) {
    const unmet = await outlast(driver, wanted, wanted.timeout);
    return unmet ? fail(`FAIL ${unmet}`) : `PASS ${summary(wanted)}`;
  },
});

function summary({ text, gone, url, field, value }: Condition): string {
  const parts = [
    text && `${gone === true ? 'no ' : ''}${quote(text)}`,
    typeof gone === 'string' && `no ${quote(gone)}`,
    url && `at ${url}`,
  ];
  return [...parts, field && (value === undefined ? `field ${field}` : `${field} has that value`)]
    .filter(Boolean)
    .join(', ');
}

/** What still does not hold when time is up. */
async function outlast(driver: Driver, wanted: Condition, ms: number | undefined): Promise<string | undefined> {
  let unmet: string | undefined = 'the page kept changing';
  await driver.page.until(async () => {
    unmet = await firstUnmet(driver, wanted);
    return unmet === undefined;
  }, ms);
  // Absence proves nothing on a page that the test never meant to be on.
  const provesLittle =
    unmet !== undefined ||
    (wanted.gone !== undefined && !wanted.url && !wanted.field && (!wanted.text || wanted.gone === true));
  if (provesLittle && isLoginPage(await driver.page.snapshot(0)))
    return `${unmet ? `${unmet}; ` : ''}this is a login page`;
  return unmet;
}

async function firstUnmet(driver: Driver, { text, gone, url, field, value }: Condition): Promise<string | undefined> {
  const { page } = driver;
  if (url && !page.url.includes(url)) return `the address is ${addressOf(driver, page.url)}`;
  const [present, absent] = gone === true ? [undefined, text] : [text, gone];
  const shown = present || absent ? await page.text() : '';
  // "5 items" is not in "25 items".
  const has = (whole: string, part: string) => (/^\d|\d$/.test(part) ? hasWords : includes)(whole, part);
  if (absent && has(shown, absent)) return `${quote(absent)} is still there`;
  if (present && !has(shown, present) && !recentNotices(driver).some((notice) => has(notice, present))) {
    return `${quote(present)} is not on the page, which starts ${quote(clip(shown, 120))}`;
  }
  return field ? unmetField(driver, field, value) : undefined;
}

function recentNotices({ page: { transport } }: Driver): string[] {
  const { journal } = transport;
  return journal
    .since(Math.max(journal.stepPosition, journal.position - RECENT_EVENTS))
    .flatMap((entry) => (entry.kind === 'notice' ? entry.text : []));
}

async function unmetField({ page }: Driver, label: string, wanted: Condition['value']): Promise<string | undefined> {
  const match = await locate(page, label, { among: 'fields', patienceMs: 0 }).catch((error) =>
    error instanceof NotFound ? error : Promise.reject(error),
  );
  if (match instanceof NotFound) return match.message;
  if (wanted === undefined) return undefined;
  const { value, kind } = await page.on('field', match.ref);
  if (kind === 'password')
    return (await page.on('holds', match.ref, String(wanted))) ? undefined : `${label} holds something else`;
  const sorted = (list: unknown) => [list].flat().map(String).filter(Boolean).map(fold).sort().join();
  const holds =
    typeof value === 'string' && !Array.isArray(wanted)
      ? showsText(value, String(wanted))
      : sorted(value) === sorted(wanted);
  return holds ? undefined : `${label} is ${showValue(value)}, not ${JSON.stringify(wanted)}`;
}
