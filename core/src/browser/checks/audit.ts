import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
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
      const frames = await driver.page.askAll('audit', selector?.replace(/^css=/, '') ?? null);
      if (frames.every((flaws) => flaws === null)) throw new Error(`Nothing shown matches ${quote(selector ?? '')}.`);
      const flaws = frames.flatMap((found) => found ?? []);
      findings.summary = count(flaws.length, 'flaw');
      for (const line of describeFlaws(flaws)) findings.fail(line);
    }),
});

export const describeFlaws = (flaws: Flaw[]): string[] =>
  [...new Set(flaws.map(({ kind }) => kind))].map(
    (kind) => `${kind}: ${listOf(tally(flaws.filter((flaw) => flaw.kind === kind).map(({ where }) => where)), 5)}`,
  );
