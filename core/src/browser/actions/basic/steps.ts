import { z } from 'zod';
import { type Answer, conclude, count, fail } from '../../../api/answers.ts';
import { messageOf } from '../../../api/errors.ts';
import { jointVerdict } from '../../../host/answer.ts';
import { defineAction } from '../action.ts';
import { actionCall, json } from '../arguments.ts';
import type { Driver } from '../driver.ts';

const MOST_STEPS = 200;

/** Runs an action, and gives its failure as an answer. */
export const attempt = (driver: Driver, action: string, args: unknown[]): Promise<Answer> =>
  driver.run(action, args).catch((error) => fail(messageOf(error)));

/** The list of steps may come wrapped in one more list. */
const unwrap = (given: unknown) =>
  Array.isArray(given) && given.length === 1 && Array.isArray(given[0]?.[0]) ? given[0] : given;

export const steps = defineAction({
  description: 'Runs actions in order, and stops at the first failure',
  usage: '[[action, …args], …]',
  writes: true,
  tabless: true,
  args: z.preprocess(unwrap, z.array(json(actionCall)).min(1).max(MOST_STEPS)),
  async run(driver, calls) {
    const lines: string[] = [];
    const answers: Answer[] = [];
    for (const [index, [action, ...args]] of calls.entries()) {
      driver.call.progress(`step ${index + 1} of ${calls.length}: ${action}`);
      const answer = await attempt(driver, action, args);
      const { text, isError, verdict = 'UNSURE' } = answer;
      answers.push(answer);
      // Only the last step's screen is still there to act on.
      const isPassing = !isError && index < calls.length - 1 && ['newtab', 'newwindow', 'goto'].includes(action);
      lines.push(`${index + 1}. ${(isPassing ? withoutScreen(text) : text).replaceAll('\n', '\n   ')}`);
      if (isError)
        return conclude(verdict, [`at step ${index + 1} of ${calls.length} (${action})`, ...lines].join('\n'));
    }
    return { text: [`${count(calls.length, 'step')} done`, ...lines].join('\n'), verdict: jointVerdict(answers) };
  },
});

const withoutScreen = (text: string) =>
  text
    .split('\n')
    .filter((line) => !/^( |(headings|fields|tabs|buttons|items|links|text):|table,)/.test(line))
    .join('\n');
