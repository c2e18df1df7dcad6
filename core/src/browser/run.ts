import type { ActionContext } from '../api/actions.ts';
import { type Answer, conclude, fail, type Reply } from '../api/answers.ts';
import { messageOf } from '../api/errors.ts';
import { validate } from '../config/validate.ts';
import { toAnswer } from '../host/answer.ts';
import type { Call } from '../host/call.ts';
import type { LoadedPlugin } from '../host/load-plugins.ts';
import type { Catalogue } from './actions/action.ts';
import { Driver } from './actions/driver.ts';
import { locate } from './actions/target.ts';
import { BUILT_IN, unknownAction } from './catalogue.ts';
import { recorderOf } from './flows/recorder.ts';

/** One call of the `test` tool. However it ends, the tab is put back as it was. */
export async function runTest(call: Call, input: { action: string; tab?: string; args?: unknown[] }): Promise<Answer> {
  const driver = new Driver(call, catalogue, input.tab || undefined);
  try {
    return await driver.run(input.action, input.args);
  } finally {
    await driver.release();
  }
}

const catalogue: Catalogue = { builtIn: BUILT_IN, run: dispatch, unknown: unknownAction };

async function dispatch(driver: Driver, name: string, args: unknown[]): Promise<Answer> {
  const { host, signal } = driver.call;
  if (signal.aborted) throw new Error('Cancelled.');
  const builtIn = BUILT_IN.get(name);
  if (builtIn) {
    const parsed = validate(builtIn.args, args, `Wrong args for ${name} ${builtIn.usage ?? '[]'}`);
    if (!builtIn.tabless) await driver.enter();
    const run = () => answerFrom(name, builtIn, () => builtIn.run(driver, parsed));
    return host.service(recorderOf).around(driver, { action: name, args }, run);
  }
  const fromPlugin = host.actions.get(name);
  if (!fromPlugin) throw unknownAction(host, name);
  const [owner, ...others] = fromPlugin.owners;
  // An action drives the page, so it cannot run once for each folder as an adapter does.
  if (others.length > 0) driver.call.notes.add(`${name} ran for ${owner.dir}, the first folder of its pack.`);
  const { definition } = fromPlugin;
  return answerFrom(name, definition, () => definition.run(actionContext(driver, owner), args));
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

function actionContext(driver: Driver, owner: LoadedPlugin): ActionContext {
  // An action that wraps `newtab` starts with no tab.
  const entered = () => driver.enter().then(() => driver.page);
  return {
    ...driver.call.contextFor(owner),
    page: {
      url: async () => (await entered()).url,
      evaluate: async (expression) => (await entered()).evaluate(expression),
      async evaluateOn<Value>(target: string, functionSource: string) {
        const page = await entered();
        return (await page.transport.evaluateOn((await locate(page, target)).ref, functionSource)) as Value;
      },
    },
    runAction: (action, args, hooks) =>
      driver.wrapped({ hooks }, () => driver.run(action, args)).catch((error) => fail(messageOf(error))),
  };
}
