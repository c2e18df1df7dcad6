import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { listOf, quote, tally } from '../actions/wording.ts';
import type { Flaw } from '../page/audit/findings.ts';
import { refuseLoginPage, runCheck } from './findings.ts';

export const audit = defineAction({
  description:
    'Overflow, empty chips, untranslated keys, raw values, overlapping text, covered, unlabelled or unnamed controls',
  usage: '[selector?]',
  details: 'To audit a login page itself, give a selector such as "body".',
  check: true,
  args: z.tuple([words.optional()]),
  run: (driver, [selector]) =>
    runCheck(driver, 'audit', async (findings) => {
      if (!selector) await refuseLoginPage(driver);
      const flaws = await flawsOf(driver, selector?.replace(/^css=/, ''));
      const faults = flaws.filter(isFault);
      findings.summary = count(faults.length, 'flaw');
      for (const line of describeFlaws(faults)) findings.fail(line);
      for (const line of describeFlaws(flaws.filter((flaw) => !isFault(flaw)))) findings.note(line);
    }),
});

export async function flawsOf({ page }: Driver, selector?: string): Promise<Flaw[]> {
  await page.load('axe.js');
  const frames = await page.askAll('audit', selector ?? null);
  if (frames.every((flaws) => flaws === null)) throw new Error(`Nothing shown matches ${quote(selector ?? '')}.`);
  return frames.flatMap((flaws) => flaws ?? []);
}

/** A caption that is not tied to its field is lost on a screen reader, but the screen is as it should be. */
export const isFault = ({ kind }: Flaw): boolean => kind !== 'named by sight only';

export const describeFlaws = (flaws: Flaw[]): string[] =>
  [...new Set(flaws.map(({ kind }) => kind))].map(
    (kind) => `${kind}: ${listOf(tally(flaws.filter((flaw) => flaw.kind === kind).map(({ where }) => where)), 5)}`,
  );
