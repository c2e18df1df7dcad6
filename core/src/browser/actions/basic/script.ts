import { z } from 'zod';
import type { Verdict } from '../../../api/answers.ts';
import { maskData } from '../../../api/secrets/mask.ts';
import { isSecretName } from '../../../api/secrets/names.ts';
import type { Page } from '../../chrome/page.ts';
import { unlessStale } from '../../chrome/transport.ts';
import { clip } from '../../page/wording.ts';
import { defineAction } from '../action.ts';
import { parseIfJson } from '../arguments.ts';
import { step } from '../effect.ts';
import { describeEffect, insideApp } from '../report.ts';
import { sendRequest } from '../request.ts';
import { usesActions } from '../scripting/page-actions.ts';
import { ActionFailed, withActions } from '../scripting/script-actions.ts';
import { LONGEST_BODY } from './traffic.ts';

const CUT_OFF = 'no value: the page was replaced before the script answered, so it may not have finished';

/** The parser is loaded only for a script that may be a function or an object. */
export const asExpression = async (script: string): Promise<string> =>
  /^\s*\{|=>|\bfunction\b/.test(script) ? (await import('../as-expression.ts')).asExpression(script) : script;

/** An expression, or a function's body with its `return`, which is what people often write. */
export const runScript = (page: Page, script: string, extraMs?: number): Promise<unknown> =>
  page.evaluate(script, extraMs).catch((error) => {
    if (/Illegal return statement/.test(error.message)) return page.evaluate(`(async () => {${script}\n})()`, extraMs);
    throw error;
  });

export const evaluate = defineAction({
  description: 'Runs JavaScript in the page and gives the value as JSON',
  usage: '[js]',
  details:
    'In the script, await window.__f.press("Save") runs a page action and gives its text, or throws. window.__e2e holds {requests, errors, warnings, notices}.',
  writes: true,
  args: z.tuple([z.string().min(1)]),
  async run(driver, [given]) {
    const { page } = driver;
    const script = await asExpression(given);
    let result: { value: unknown; verdict?: Verdict } | undefined;
    const effect = await step(driver, { action: 'evaluate', args: [script] }, async () => {
      const run = (extraMs?: number) => runScript(page, script, extraMs);
      result = await (usesActions(script)
        ? withActions(driver, script, run)
        : run().then((value) => ({ value }), unlessStale));
    }).catch((error) => (error instanceof ActionFailed ? error : Promise.reject(error)));
    if (effect instanceof ActionFailed) return effect.answer;
    // In `localStorage.getItem('token')` the name is in the script. What then looks like a key is masked.
    const shown = maskData(result?.value, script.match(/[\w-]+/g)?.some(isSecretName) ? 'key' : '', (text) => text);
    const json = result ? page.transport.journal.redactor.text(JSON.stringify(shown) ?? 'undefined') : CUT_OFF;
    const caused = await describeEffect(driver, { ...effect, changed: false }, { byScript: true });
    return insideApp(driver, { text: [json, caused.join('; ')].join('\n').trim(), verdict: result?.verdict });
  },
});

export const request = defineAction({
  description: "Calls the app directly, with the tab's cookies and CSRF token",
  usage: '["PUT /api/items/3", body?]',
  details: 'An object is sent as JSON, and text such as "a=1&b=2" as a form.',
  writes: true,
  args: z.tuple([z.string().regex(/^\s*([a-z]+\s+)?\S+\s*$/i, 'expected a method and a path'), z.unknown().optional()]),
  async run(driver, [line, body]) {
    const [address = '', method = 'GET'] = line.trim().split(/\s+/).reverse();
    const { effect, reply } = await sendRequest(driver, method.toUpperCase(), address, parseIfJson(body));
    const text = [
      (await describeEffect(driver, { ...effect, changed: false }, { byScript: true })).join('; '),
      clip(reply ?? '', LONGEST_BODY),
    ]
      .join('\n')
      .trim();
    return { text, isError: reply === undefined };
  },
});
