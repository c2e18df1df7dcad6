import type { Answer } from '../../api/answers.ts';
import { describeGaps } from '../../api/gaps.ts';
import type { Driver } from '../actions/driver.ts';
import { loginOf } from '../actions/session/roles.ts';
import { labelled, quote } from '../actions/wording.ts';
import type { SweepOptions } from './action.ts';
import { Coverage } from './coverage.ts';
import { ListChecks } from './list-checks.ts';
import { type SweepResult, saveResult } from './result.ts';
import { ScreenFlows } from './screen-flows.ts';
import { doubtUnsentForms, Selection, touchedSince } from './selection.ts';
import { describePlan, summarise } from './summary.ts';
import { Survey } from './survey.ts';

export async function sweepApp(driver: Driver, options: SweepOptions): Promise<Answer> {
  const { call } = driver;
  const role = options.as ?? usualRole(driver);
  if (role) loginOf(call.host, role);
  const flows = new ScreenFlows(driver);
  const ref = options.changed === true ? 'HEAD' : options.changed;
  const touched = ref ? await touchedSince(call, ref) : undefined;
  const touchedPaths = touched && [...touched.screens, ...touched.flows.flatMap((name) => flows.screensOf(name))];
  const selection = new Selection(call, options, touchedPaths);
  const facts = await call.contextFor().facts('screen');
  const stated = [...new Map(facts.map((screen) => [screen.path, screen])).values()];
  const survey = new Survey(driver, selection, flows, stated, role);
  const checks = new ListChecks(driver, options, flows, role, await hasDatabase(driver));
  const coverage = new Coverage(driver);
  await driver.wrapped(coverage, async () => {
    if (touchedPaths?.length !== 0)
      await survey.run().catch((error) => (call.isStopping ? undefined : Promise.reject(error)));
    if (touched) doubtUnsentForms([...survey.screens, ...survey.elsewhere]);
    coverage.endSurvey();
    if (!options.list) await checks.run(survey.screens);
  });
  const remarks = [
    ...labelled('tied to no screen, so not swept', touched?.untied ?? [], 5),
    ...labelled('flows not read', flows.problems, 2, '; '),
    ...describeGaps(facts.gaps, 1),
  ];
  if (options.list) return describePlan(survey, flows, checks.isVerified, remarks);

  const { filter, shard } = options;
  const parts = [filter && `of ${quote(filter)}`, ref && `of what changed since ${ref}`, shard && `in shard ${shard}`];
  const result: SweepResult = {
    format: 1,
    at: new Date().toISOString(),
    part: [...parts, call.isStopping && 'until it was stopped'].filter(Boolean).join(' ') || undefined,
    screens: survey.screens.map(({ key, url, opening, ...screen }) => screen),
    skipped: coverage.stillUnopened(survey.skipped, stated),
    ...coverage.reached,
    leftBehind: checks.leftBehind,
  };
  const isWhole = !selection.isPartial && !call.isStopping;
  return summarise(result, {
    folder: saveResult(call.host, result),
    // Other shards may have all the screens, and a diff may be of prose alone.
    mayBeEmpty: survey.elsewhere.length > 0 || (touchedPaths?.length === 0 && touched?.untied.length === 0),
    isStopped: call.isStopping,
    isCutShort: survey.isCutShort,
    remarks: [
      ...(checks.isVerified || !result.screens.some(({ isList }) => isList)
        ? []
        : ['no database is known, so only the screens were compared. Set project.database']),
      ...(isWhole ? await coverage.describeMissed() : []),
      ...remarks,
      ...(flows.saved.length > 0 ? [`new flows: ${flows.saved.length} in ${flows.folder}; replay runs them`] : []),
      ...checks.leftEarlier,
    ],
  });
}

/** Of several roles, the one that is likeliest to see every screen. */
function usualRole({ call }: Driver): string | undefined {
  const roles = Object.keys(call.host.settings.manifest.project.logins);
  return roles.find((role) => /admin|owner|root|super/i.test(role)) ?? roles[0];
}

async function hasDatabase({ call }: Driver): Promise<boolean> {
  const { actions, settings } = call.host;
  if (!actions.has('verify')) return false;
  return (
    Boolean(settings.manifest.project.database) ||
    (await call.contextFor().facts('connection')).some(({ isDefault }) => isDefault)
  );
}
