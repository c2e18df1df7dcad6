import { type Answer, count, fail } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import type { Flow, FlowStep } from '../../host/flow-files/format.ts';
import { FlowStore } from '../../host/flow-files/store.ts';
import { attempt } from '../actions/basic/steps.ts';
import type { Driver } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { mockOf } from '../actions/mock.ts';
import { isLoginPage } from '../actions/navigate.ts';
import { startClock } from '../checks/findings.ts';
import type { TabInfo } from '../chrome/browser.ts';
import { causedBy } from './caused.ts';
import { withoutPlainReads } from './compare.ts';
import { lastingDifferences } from './judge.ts';
import { REPLAYED, recorderOf } from './recorder.ts';
import { withValues } from './references.ts';
import { titleOf } from './title.ts';

/** Runs a flow in tabs of its own, up to the first step whose effect differs. */
export async function replayFlow(driver: Driver, name: string): Promise<Answer> {
  const flow = new FlowStore(driver.call.contextFor()).read(name);
  const stranger = flow.steps.find(({ action }) => !REPLAYED.includes(action));
  if (stranger) throw new Error(`Nothing was done: a flow cannot hold the action ${JSON.stringify(stranger.action)}.`);
  const values = secretsOf(driver, name, flow);
  const isLate = startClock(driver);
  const earlier = driver.tabId ? await driver.chosenTab() : undefined;
  const tabs: TabInfo[] = [];
  try {
    for (const [index, step] of flow.steps.entries()) {
      const place = `step ${index + 1} of ${flow.steps.length}`;
      if (index > 0 && isLate() && !driver.call.host.oneShot)
        return fail(`FAIL replay ${name}: out of time before ${place}. "webscope replay" in a shell has no limit.`);
      driver.call.progress(`${name}, ${place}`);
      const faults = await play(driver, withValues(step, values), tabs).catch((error) => [messageOf(error)]);
      if (faults.length > 0) return fail([`FAIL replay ${name} at ${place}: ${titleOf(step)}`, ...faults].join('\n'));
    }
    return { text: `PASS replay ${name}: ${count(flow.steps.length, 'step')}` };
  } finally {
    await driver.release();
    // The app may have closed one itself.
    for (const tab of tabs) await driver.tabs.closeTab(await driver.browser(), tab).catch(() => {});
    if (earlier) await driver.use(earlier);
  }
}

function secretsOf({ call: { host } }: Driver, name: string, { env }: Flow): Map<string, string> {
  const remembered = host.service(recorderOf).remembered.get(name);
  const values = new Map<string, string>();
  for (const variable of env) {
    const isAllowed = host.settings.manifest.allowed_env.includes(variable);
    const value = (isAllowed && host.settings.env[variable]) || remembered?.get(variable);
    if (!value) throw new Error(`Nothing was done: ${name} needs ${variable}. Set it, and list it in allowed_env.`);
    host.secrets.add(value);
    values.set(variable, value);
  }
  return values;
}

/** What went otherwise than recorded. */
async function play(driver: Driver, step: FlowStep, tabs: TabInfo[]): Promise<string[]> {
  const opens = step.action === 'newtab';
  const tab = tabs.at(step.tab ? step.tab - 1 : -1);
  if (!opens && !tab) return [`The flow has opened no tab ${step.tab}.`];
  if (!opens && tab && tab.id !== driver.tabId) await driver.use(tab);
  const effects: Effect[] = [];
  const act = (args: unknown[]) =>
    driver.wrapped({ onEffect: (effect) => effects.push(effect) }, async () => {
      const answer = await attempt(driver, step.action, args);
      if (opens && driver.tabId && !tabs.some(({ id }) => id === driver.tabId)) tabs.push(await driver.chosenTab());
      return answer;
    });
  const work = async () => {
    let answer = await act(step.args);
    const role = opens && !answer.isError ? await missingRole(driver, step, effects) : undefined;
    if (role) {
      await attempt(driver, 'closetab', []);
      tabs.pop();
      answer = await act([step.args[0] ?? '', { as: role }]);
    }
    if (answer.isError) return [answer.text];
    const recorded = driver.catalogue.builtIn.get(step.action)?.check ? withoutPlainReads(step.caused) : step.caused;
    // A tab that was open before the recording began was not seen loading.
    const loading = recorded.requests ? effects.slice(-1) : [];
    return lastingDifferences(driver, recorded, opens ? loading : effects);
  };
  const simulated = (step.simulate ?? []).reduceRight(
    (inner, { request, ...reply }) =>
      () =>
        driver.wrapped({ mock: mockOf(request, reply) }, inner),
    work,
  );
  return simulated();
}

/** A flow that was recorded in a tab signed in by hand names no role, so it takes the project's only one. */
async function missingRole(driver: Driver, { args, caused }: FlowStep, effects: Effect[]): Promise<string | undefined> {
  const { page, tabs, call } = driver;
  const arrived = causedBy(tabs.scope, effects, page.url).url === caused.url;
  if (args[1] || arrived || !isLoginPage(await page.snapshot(0))) return undefined;
  const [role, another] = Object.keys(call.host.settings.manifest.project.logins);
  if (role && !another) return role;
  throw new Error('It landed on a login page. Add {"as": role} to this step\'s args, for a role in project.logins.');
}
