import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { plainSteps } from '../../host/flow-files/format.ts';
import { FlowStore } from '../../host/flow-files/store.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { recorderOf } from './recorder.ts';
import { Recording } from './recording.ts';

export const record = defineAction({
  description: 'Saves the steps in between as a flow, by label, with what each caused',
  usage: '["start", name, "replace"?] or ["stop"]',
  details:
    'Start on a freshly loaded page. A name in use takes "replace". Failed steps are left out, and passwords become environment references.',
  tabless: true,
  args: z.tuple([z.enum(['start', 'stop']), words.optional(), z.literal('replace').optional()]),
  run: async (driver, [command, name, replace]) =>
    command === 'start' ? start(driver, name, replace !== undefined) : stop(driver, name),
});

export const replay = defineAction({
  description: 'Runs a flow in a tab of its own, and fails where an effect differs',
  usage: '[name]',
  writes: true,
  check: true,
  tabless: true,
  args: z.tuple([words]),
  async run(driver, [name]) {
    refuseWhileRecording(driver);
    return (await import('./replay.ts')).replayFlow(driver, name);
  },
});

export const exportFlow = defineAction({
  description: 'Writes a flow as a Playwright spec',
  usage: '[name]',
  tabless: true,
  args: z.tuple([words]),
  run: async ({ call, tabs }, [name]) =>
    (await import('./export.ts')).writeSpec(call.contextFor(), name, tabs.requestHooks),
});

export function refuseWhileRecording({ call }: Driver): void {
  const { recording } = call.host.service(recorderOf);
  if (recording) throw new Error(`${recording.name} is being recorded. End that first, with record ["stop"].`);
}

function start(driver: Driver, name: string | undefined, mayReplace: boolean): string {
  const { call } = driver;
  const recorder = call.host.service(recorderOf);
  if (!name) throw new Error('Name the flow: record ["start", name].');
  refuseWhileRecording(driver);
  if (call.host.oneShot && !recorder.isInsideSteps(driver))
    throw new Error(
      'From a shell each call is its own process: put start, the steps and stop in one steps call, or use --session NAME.',
    );
  const saved = new FlowStore(call.contextFor()).versionOf(name);
  if (saved !== undefined && !mayReplace)
    throw new Error(
      `Nothing is being recorded: the flow ${name} exists. Choose another name, or use record ["start", name, "replace"].`,
    );
  recorder.recording = new Recording(name, saved, call.host);
  return `recording ${name}, until record ["stop"]${saved === undefined ? '' : ', which replaces the flow of that name'}`;
}

function stop({ call, tabs }: Driver, otherName: string | undefined): string {
  const recorder = call.host.service(recorderOf);
  const { recording } = recorder;
  if (!recording) throw new Error('Nothing is being recorded. Begin with record ["start", name].');
  const { failures, failedChecks, secrets } = recording;
  const name = otherName ?? recording.name;
  const store = new FlowStore(call.contextFor());
  const flow = recording.toFlow(tabs.scope);
  const leftOut = failures > 0 ? [`left out: ${count(failures, 'step')} that failed`] : [];
  // A flow that only opens the tab where a step then failed is not worth replacing another.
  const steps = plainSteps(flow.steps);
  const isEmpty = steps.every(({ action, caused }) => action === 'newtab' && !caused.requests);
  const mayReplace = name === recording.name ? recording.replaces : undefined;
  if (!isEmpty && ![undefined, mayReplace].includes(store.versionOf(name)))
    throw new Error(
      `Not saved yet: ${name} holds a flow that this recording was not to replace. Use record ["stop", another name].`,
    );
  const file = isEmpty ? undefined : store.write(name, flow);
  recorder.recording = undefined;
  if (!file)
    throw new Error([`The recording has ended with no step, so ${name} was not saved.`, ...leftOut].join('\n'));
  recorder.remembered.set(name, secrets.values);
  const unset = flow.env.filter((variable) => !call.host.settings.manifest.allowed_env.includes(variable));
  return [
    `saved ${count(steps.length, 'step')} in ${file}. replay runs it.`,
    ...leftOut,
    ...failedChecks.map(
      (check) => `${check} did not pass. It is saved with its steps, so replay passes only once it does.`,
    ),
    ...(unset.length > 0 ? [`For later runs, set ${unset.join(', ')} and list that in allowed_env.`] : []),
  ].join('\n');
}
