// `window.__f` and `window.__e2e`, for the length of one `evaluate`.

import type { Answer, Verdict } from '../../../api/answers.ts';
import { messageOf } from '../../../api/errors.ts';
import { jointVerdict } from '../../../host/answer.ts';
import { RESERVED } from '../../../host/reserved.ts';
import type { Page } from '../../chrome/page.ts';
import { DialogOpen, Stale } from '../../chrome/transport.ts';
import { WAITS } from '../../page/waits.ts';
import { clip } from '../../page/wording.ts';
import { attempt } from '../basic/steps.ts';
import { LONGEST_BODY } from '../basic/traffic.ts';
import type { Driver } from '../driver.ts';
import { succeeded } from '../report.ts';
import { PAGE_ACTIONS } from './page-actions.ts';
import { installRelay } from './relay.ts';

const MOST_CAPTURED = 50;
const RELAY = "window[Symbol.for('webscope.actions')]";
const REMOVE = `delete window.__f, delete window.__e2e, delete ${RELAY}`;

/** A script ended on the failure of an action that it called. */
export class ActionFailed extends Error {
  constructor(readonly answer: Answer) {
    super(answer.text);
  }
}

/** Runs a script that may call actions. `run` evaluates it, with that much more time. */
export async function withActions(
  driver: Driver,
  script: string,
  run: (extraMs: number) => Promise<unknown>,
): Promise<{ value: unknown; verdict?: Verdict }> {
  const { page } = driver;
  const names = PAGE_ACTIONS.filter((name) => name !== 'evaluate');
  await page.evaluate(
    `void (${RELAY} = (${installRelay})(${JSON.stringify(RESERVED.actions)}, ${await captureOf(page)}))`,
  );
  // The app's own scripts can call `__f` too, so it reaches no file, no pack and no variable that this one does not name.
  const inner = driver.confined((action) => admit(names, action), script.match(/(?<=env:)\w+/g) ?? []);
  const answers: Answer[] = [];
  const running = run(WAITS.longestScript);
  running.finally(() => page.evaluate(`${RELAY}.end()`)).catch(() => {});
  try {
    for (;;) {
      const call = await page.evaluate<[string, ...unknown[]] | undefined>(`${RELAY}.next()`);
      // A failure that the script caught is the script's to judge.
      if (!call) return { value: await running, verdict: jointVerdict(answers) === 'PASS' ? 'PASS' : undefined };
      const position = page.transport.journal.position;
      const answer = masked(driver, await attempt(inner, call[0], call.slice(1)));
      answers.push(answer);
      if (page.transport.journal.since(position).some(({ kind }) => kind === 'document')) throw new Stale();
      const isAwaited = await page.evaluate(`${RELAY}.answer(${JSON.stringify(answer)}, ${await captureOf(page)})`);
      // Nothing in the script would hear of this failure.
      if (answer.isError && !isAwaited) throw new Error(answer.text);
    }
  } catch (error) {
    // The page hands back only the words of what was thrown.
    const uncaught = answers.findLast(({ isError, text }) => isError && messageOf(error).includes(openingOf(text)));
    if (!(error instanceof Stale || error instanceof DialogOpen)) throw uncaught ? new ActionFailed(uncaught) : error;
    const cause = error instanceof Stale ? 'the page navigated away' : 'a native dialog opened';
    throw new Error(
      [`The script stopped, since ${cause}. Use steps for this.`, ...answers.slice(-1).map(({ text }) => text)].join(
        '\n',
      ),
    );
  } finally {
    await page.evaluate(REMOVE).catch(() => {});
  }
}

const openingOf = (text: string) => text.split('\n', 1).join().slice(0, 80);

const masked = ({ call }: Driver, { text, isError, verdict }: Answer): Answer => ({
  text: call.host.secrets.mask(text),
  isError,
  verdict,
});

function admit(names: string[], action: string): void {
  if (!names.includes(action)) throw new Error(`${action} is not a page action, so a script cannot run it.`);
}

async function captureOf({ transport: { traffic, journal } }: Page): Promise<string> {
  const requests = traffic
    .since(0)
    .filter(({ isAppRequest }) => isAppRequest)
    .slice(-MOST_CAPTURED)
    .map(async (request) => {
      const { method, url, status, sent, simulated, isWrite, endedAt } = request;
      const reply = endedAt && (isWrite || !succeeded(request)) ? await request.readReply() : undefined;
      return { method, url, status, sent, got: reply && clip(reply, LONGEST_BODY), simulated: simulated || undefined };
    });
  const entries = journal.since(0);
  const latest = (texts: string[]) => texts.slice(-MOST_CAPTURED).map((text) => journal.redactor.text(text));
  const logged = (level: string) =>
    latest(entries.flatMap((entry) => (entry.kind === 'console' && entry.level === level ? entry.text : [])));
  return JSON.stringify({
    requests: await Promise.all(requests),
    errors: logged('error'),
    warnings: logged('warning'),
    notices: latest(entries.flatMap((entry) => (entry.kind === 'notice' ? entry.text : []))),
  });
}
