import type { Action, ActionContext } from '../api/actions.ts';
import { type Answer, conclude, fail, type Reply, type Verdict } from '../api/answers.ts';
import { messageOf } from '../api/errors.ts';
import { validate } from '../config/validate.ts';
import { jointVerdict, toAnswer } from '../host/answer.ts';
import type { Call } from '../host/call.ts';
import type { LoadedPlugin } from '../host/load-plugins.ts';
import type { Registered } from '../host/registry.ts';
import type { Catalogue } from './actions/action.ts';
import { Driver } from './actions/driver.ts';
import { locate } from './actions/target.ts';
import { callText } from './call-text.ts';
import { BUILT_IN, unknownAction } from './catalogue.ts';
import { openEntriesOf } from './checks/ledger.ts';
import { namingLeftovers, testRecord } from './checks/plugin-record.ts';
import { onScreens } from './checks/screens.ts';
import { debug, withDebugLog } from './chrome/debug.ts';
import { asSeen } from './chrome/traffic.ts';
import { recorderOf } from './flows/recorder.ts';
import { ActionJob } from './job.ts';
import { useProjectWords } from './project-words.ts';
import { queueOf } from './queue.ts';

/** One call of the `test` tool. `help` and `result` do not wait for their turn. */
export function runTest(
  call: Call,
  { action, tab, args = [] }: { action: string; tab?: string; args?: unknown[] },
): Promise<Answer> {
  const { host } = call;
  useProjectWords(host);
  if (action === 'help' || action === 'result') return new Driver(call, catalogue).run(action, args);
  return withDebugLog(
    (line) => host.secrets.mask(line),
    () => host.service(queueOf).start(call, new ActionJob(host, catalogue, { action, args }, tab || undefined)),
  );
}

const catalogue: Catalogue = { builtIn: BUILT_IN, run: dispatch, unknown: unknownAction };

async function dispatch(driver: Driver, name: string, args: unknown[]): Promise<Answer> {
  const { host, signal, isStopping } = driver.call;
  if (signal.aborted || (isStopping && openEntriesOf(driver).length === 0)) throw new Error('Cancelled.');
  debug(() => `action ${name}`);
  const builtIn = BUILT_IN.get(name);
  if (builtIn) {
    const parse = (given: unknown[]) =>
      validate(builtIn.args, given, `Wrong args for ${name} ${builtIn.usage ?? '[]'}`);
    const screens = builtIn.screensIn?.(args);
    if (screens) {
      // A fault in the last screen's arguments is told before the first is touched.
      for (const { plan } of screens) parse([plan]);
      return host
        .service(recorderOf)
        .aroundSteps(driver, { action: name, args }, () => onScreens(driver, name, screens));
    }
    const parsed = parse(args);
    if (!builtIn.tabless) await driver.enter();
    const work = () => builtIn.run(driver, parsed);
    // The steps of a replay are the user's own.
    const byCheck = builtIn.check && name !== 'replay';
    const run = () => answerFrom(name, builtIn, byCheck ? () => driver.wrapped({ byCheck }, work) : work);
    return host.service(recorderOf).around(driver, { action: name, args }, run);
  }
  const named = host.actions.get(name);
  if (!named) throw unknownAction(host, name);
  const fromPlugin = named.rivals ? await forThisPage(driver, named) : named;
  const [owner, ...others] = fromPlugin.owners;
  // An action drives the page, so it cannot run once for each folder as an adapter does.
  if (others.length > 0) driver.call.notes.add(`${name} ran for ${owner.dir}, the first folder of its pack.`);
  const { definition } = fromPlugin;
  const work = () =>
    answerFrom(name, definition, async () => {
      const inner: Answer[] = [];
      const answer = toAnswer(await definition.run(actionContext(driver, owner, inner), args));
      return { ...answer, verdict: answer.verdict ?? inheritedVerdict(answer, inner, definition) };
    });
  const run = () => namingLeftovers(driver, name, work);
  return definition.check ? host.service(recorderOf).aroundCheck(driver, { action: name, args }, run) : run();
}

/** Of the actions that share a name: the one that knows the page for its own, else one that does not ask. */
async function forThisPage(driver: Driver, first: Registered<Action>): Promise<Registered<Action>> {
  const offered = [first, ...(first.rivals ?? [])];
  const { page } = actionContext(driver, first.owners[0], []);
  for (const each of offered)
    if (each.definition.appliesIf && (await page.evaluate(each.definition.appliesIf))) return each;
  return offered.find(({ definition }) => !definition.appliesIf) ?? first;
}

/** A plugin that states no verdict, and fails or passes as the action that it ran last did, has that action's. */
function inheritedVerdict(
  { isError = false }: Answer,
  inner: Answer[],
  { check }: { check?: boolean },
): Verdict | undefined {
  const last = inner.at(-1);
  if (!last || Boolean(last.isError) !== isError) return undefined;
  return check ? jointVerdict([last]) : last.verdict;
}

/** A check always ends in a verdict. One that throws has shown no defect. */
async function answerFrom(name: string, { check }: { check?: boolean }, run: () => Reply): Promise<Answer> {
  if (!check) return toAnswer(await run());
  try {
    const answer = toAnswer(await run());
    return { ...answer, verdict: answer.verdict ?? (answer.isError ? 'FAIL' : 'PASS') };
  } catch (error) {
    return conclude('UNSURE', `${name}: ${messageOf(error)}`);
  }
}

/** The answers of the actions that the plugin runs are added to `inner`. */
function actionContext(driver: Driver, owner: LoadedPlugin, inner: Answer[]): ActionContext {
  // An action that wraps `newtab` starts with no tab.
  const entered = () => driver.enter().then(() => driver.page);
  return {
    ...driver.call.contextFor(owner),
    page: {
      url: async () => (await entered()).url,
      requests: async () =>
        (await entered()).transport.traffic.since(0).flatMap((one) => (one.isAppRequest ? asSeen(one) : [])),
      evaluate: async <Value>(work: unknown, ...args: unknown[]) =>
        (await entered()).evaluate<Value>(typeof work === 'string' ? work : callText(work, args)),
      async evaluateOn<Value>(target: string, work: unknown, ...args: unknown[]) {
        const functionSource = typeof work === 'string' ? work : `(element) => ${callText(work, args, 'element')}`;
        const page = await entered();
        return (await page.transport.evaluateOn((await locate(page, target)).ref, functionSource)) as Value;
      },
    },
    testRecord: (marker) => testRecord(driver, marker),
    async runAction(action, args, hooks) {
      const answer = await driver
        .wrapped({ hooks }, () => driver.run(action, args))
        .catch((error) => fail(messageOf(error)));
      inner.push(answer);
      return answer;
    },
  };
}
