import { existsSync } from 'node:fs';
import { z } from 'zod';
import { count } from '../../api/answers.ts';
import { FlowStore } from '../../host/flow-files/store.ts';
import { defineAction } from '../actions/action.ts';
import { words } from '../actions/arguments.ts';
import type { Driver } from '../actions/driver.ts';
import { recorderOf } from './recorder.ts';
import { Recording } from './recording.ts';

export const record = defineAction({
  description: 'Saves the steps in between as a flow, by label, with what each caused',
  usage: '["start", name] or ["stop"]',
  details: 'Start on a freshly loaded page. Failed steps are left out, and passwords become environment references.',
  tabless: true,
  args: z.tuple([z.enum(['start', 'stop']), words.optional()]),
  run: async (driver, [command, name]) => (command === 'start' ? start(driver, name) : stop(driver)),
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
  run: async ({ call }, [name]) => (await import('./export.ts')).writeSpec(call.contextFor(), name),
});

function refuseWhileRecording({ call }: Driver): void {
  const { recording } = call.host.service(recorderOf);
  if (recording) throw new Error(`${recording.name} is being recorded. End that first, with record ["stop"].`);
}

function start(driver: Driver, name: string | undefined): string {
  const { call } = driver;
  const recorder = call.host.service(recorderOf);
  if (!name) throw new Error('Name the flow: record ["start", name].');
  refuseWhileRecording(driver);
  if (call.host.oneShot && !recorder.isInsideSteps(driver))
    throw new Error('From a shell each call is its own process: put start, the steps and stop in one steps call.');
  const replaces = existsSync(new FlowStore(call.contextFor()).pathOf(name));
  recorder.recording = new Recording(name, call.host);
  return `recording ${name}, until record ["stop"]${replaces ? ', which replaces the flow of that name' : ''}`;
}

function stop({ call, tabs }: Driver): string {
  const recorder = call.host.service(recorderOf);
  const { recording } = recorder;
  if (!recording) throw new Error('Nothing is being recorded. Begin with record ["start", name].');
  const { name, failures, secrets } = recording;
  const flow = recording.toFlow(tabs.scope);
  const leftOut = failures > 0 ? [`left out: ${count(failures, 'step')} that failed`] : [];
  // A flow that only opens the tab where a step then failed is not worth replacing another.
  const isEmpty = flow.steps.every(({ action, caused }) => action === 'newtab' && !caused.requests);
  const file = isEmpty ? undefined : new FlowStore(call.contextFor()).write(name, flow);
  recorder.recording = undefined;
  if (!file)
    throw new Error([`The recording has ended with no step, so ${name} was not saved.`, ...leftOut].join('\n'));
  recorder.remembered.set(name, secrets.values);
  const unset = flow.env.filter((variable) => !call.host.settings.manifest.allowed_env.includes(variable));
  return [
    `saved ${count(flow.steps.length, 'step')} in ${file}. replay runs it.`,
    ...leftOut,
    ...(unset.length > 0 ? [`For later runs, set ${unset.join(', ')} and list that in allowed_env.`] : []),
  ].join('\n');
}
