import { z } from 'zod';
import { conclude, fail, type Verdict } from '../../../api/answers.ts';
import { WAITS } from '../../page/waits.ts';
import { defineAction } from '../action.ts';
import { json, words } from '../arguments.ts';
import { type Condition, firstUnmet } from '../condition.ts';
import type { Driver } from '../driver.ts';
import { isLoginPage } from '../navigate.ts';
import { addressOf } from '../report.ts';
import { quote } from '../wording.ts';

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

const args = z.tuple([json(z.preprocess((given) => (typeof given === 'object' ? given : { text: given }), condition))]);
const usage = '[text] or [{text, gone, url, field, value}]';

export const wait = defineAction({
  description: 'Waits for text, its absence, an address or a value',
  usage,
  details: 'It waits 10 s, or "timeout" milliseconds.',
  args,
  async run(driver, [wanted]) {
    const unmet = await outlast(driver, wanted, wanted.timeout ?? WAITS.condition);
    return unmet ? fail(`Gave up waiting: ${unmet.reason}`) : `seen: ${summary(wanted)}`;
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
    return unmet ? conclude(unmet.verdict, unmet.reason) : conclude('PASS', summary(wanted));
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

/** What still does not hold when time is up, and whether that was seen on the page that was meant. */
async function outlast(
  driver: Driver,
  wanted: Condition,
  ms: number | undefined,
): Promise<{ reason: string; verdict: Verdict } | undefined> {
  const { page } = driver;
  const unmetIn = (condition: Condition) => firstUnmet(page, condition, () => addressOf(driver, page.url));
  let reason: string | undefined;
  const holds = await page.until(async () => {
    reason = await unmetIn(wanted);
    return reason === undefined;
  }, ms);
  // Absence proves nothing on a page that the test never meant to be on.
  const provesLittle =
    !holds || (wanted.gone !== undefined && !wanted.url && !wanted.field && (!wanted.text || wanted.gone === true));
  if (provesLittle && isLoginPage(await page.snapshot(0)))
    return { reason: `${reason ? `${reason}; ` : ''}this is a login page`, verdict: 'UNSURE' };
  if (holds) return undefined;
  if (reason === undefined) return { reason: 'the page kept changing', verdict: 'UNSURE' };
  if (page.transport.loading) return { reason: `${reason}; the page is still loading`, verdict: 'UNSURE' };
  const lacksField = wanted.value !== undefined && reason === (await unmetIn({ field: wanted.field }));
  return { reason, verdict: lacksField ? 'UNSURE' : 'FAIL' };
}
