import { type Answer, fail } from '../../api/answers.ts';
import type { FlowStep } from '../../host/flow-files/format.ts';
import { attempt } from '../actions/basic/steps.ts';
import type { Driver } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { mockOf } from '../actions/mock.ts';
import { isLoginPage, pageReplyIn } from '../actions/navigate.ts';
import { addressOf } from '../actions/report.ts';
import type { OwnTabs } from '../actions/session/own-tabs.ts';
import { causedBy, ownRequests } from './caused.ts';
import { expectedOf, placeOf, wasCheck } from './compare.ts';
import { lastingDifferences } from './judge.ts';

/** Runs one step of a flow. The answer is the step's own, unless its effect was not the recorded one. */
export async function playStep(driver: Driver, step: FlowStep, tabs: OwnTabs): Promise<Answer> {
  const opens = step.action === 'newtab';
  const tab = tabs.opened.at(step.tab ? step.tab - 1 : -1);
  if (!opens && !tab) return fail(`The flow has opened no tab ${step.tab}.`);
  if (!opens && tab && tab.id !== driver.tabId) await driver.use(tab);
  const loads = opens || step.action === 'goto';
  const origin = loads ? undefined : placeOf(driver.page.url);
  const effects: Effect[] = [];
  const act = (args: unknown[]) =>
    driver.wrapped({ onEffect: (effect) => effects.push(effect) }, () =>
      opens ? tabs.open(args) : attempt(driver, step.action, args),
    );
  const work = async (): Promise<Answer> => {
    let answer = await act(step.args);
    const role = opens && !answer.isError ? await missingRole(driver, step, effects) : undefined;
    if (role) {
      await attempt(driver, 'closetab', []);
      tabs.opened.pop();
      answer = await act([step.args[0] ?? '', { as: role }]);
    }
    if (answer.isError) return loads && isTurnedDown(effects) ? { ...answer, verdict: 'FAIL' } : answer;
    const recorded = expectedOf(step, wasCheck(step.action, answer), driver.tabs.requestHooks);
    // A tab that was open before the recording began was not seen loading.
    const loading = recorded.requests ? effects.slice(-1) : [];
    const differences = await lastingDifferences(driver, recorded, opens ? loading : effects);
    if (differences.length === 0) return answer;
    const doubt = await doubtAbout(driver, effects, [origin, recorded.url]);
    return { ...fail([...differences, ...(doubt ? [doubt] : [])].join('\n')), verdict: doubt ? 'UNSURE' : 'FAIL' };
  };
  const simulated = (step.simulate ?? []).reduceRight(
    (inner, { request, ...reply }) =>
      () =>
        driver.wrapped({ mock: mockOf(request, reply) }, inner),
    work,
  );
  return simulated();
}

/** The page loaded when it was recorded, and now has an error status. A 401 only asks for a sign-in. */
function isTurnedDown(effects: Effect[]): boolean {
  const [{ status = 0 } = {}] = effects.slice(-1).flatMap((effect) => pageReplyIn(effect) ?? []);
  return status >= 400 && status !== 401;
}

/** Why a difference may be no defect. A login page is no surprise at the places where the step began or should end. */
async function doubtAbout(
  driver: Driver,
  effects: Effect[],
  expected: (string | undefined)[],
): Promise<string | undefined> {
  const { page, tabs } = driver;
  const requests = ownRequests(
    tabs.scope,
    effects.flatMap((effect) => effect.requests),
  );
  if (requests.some(({ status = 0, simulated }) => status >= 500 && !simulated)) return undefined;
  if (page.transport.loading || requests.some(({ status }) => status === undefined))
    return 'The app had not answered yet. If it is only slow, raise browser.navigation_ms.';
  if (page.transport.dialog || expected.includes(placeOf(page.url)) || !isLoginPage(await page.snapshot(0)))
    return undefined;
  return `It landed on a login page (${addressOf(driver, page.url)}). Open the flow's tab with {"as": role}, for a role in project.logins.`;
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
