import { resolve } from 'node:path';
import { Command } from 'commander';
import { type Answer, count } from '../api/answers.ts';
import { messageOf } from '../api/errors.ts';
import { runTest } from '../browser/run.ts';
import type { Invocation } from '../config/settings.ts';
import type { Call } from '../host/call.ts';
import { FlowStore, writeWhole } from '../host/flow-files/store.ts';
import { answerOf } from '../host/invoke.ts';
import { junitReport, type Outcome } from './junit.ts';
import { oneCall } from './one-call.ts';

/** `webscope replay [NAME…] [--junit FILE]` */
export function replay(words: string[], invocation: Invocation): Promise<never> {
  const command = new Command('webscope replay')
    .description('Runs saved flows; with no name, all of them.')
    .argument('[names...]')
    .option('--junit <file>', 'also write a JUnit report')
    .option('--manifest <file>')
    .parse(words, { from: 'user' });
  const { junit, manifest = invocation.manifest } = command.opts();
  return oneCall({ ...invocation, manifest }, (call) =>
    replayAll(call, command.args, junit && resolve(invocation.cwd, junit)).catch((error) => ({
      text: messageOf(error),
      isError: true,
    })),
  );
}

async function replayAll(call: Call, wanted: string[], reportFile?: string): Promise<Answer> {
  const store = new FlowStore(call.contextFor());
  const names = wanted.length > 0 ? wanted : store.names();
  const outcomes: Outcome[] = [];
  for (const name of names) {
    const started = performance.now();
    const { text, isError = false } = await answerOf(call, () => runTest(call, { action: 'replay', args: [name] }));
    const told = isError && !text.startsWith('FAIL') ? `FAIL replay ${name}: ${text}` : text;
    outcomes.push({ name, text: told, failed: isError, seconds: (performance.now() - started) / 1000 });
  }
  if (reportFile) writeWhole(reportFile, junitReport(outcomes));
  if (names.length === 0) throw new Error(`No flows in ${store.shown(store.folder)}. "test record" makes one.`);
  const failures = outcomes.filter(({ failed }) => failed).length;
  const summary =
    failures > 0 ? `FAIL ${failures} of ${count(names.length, 'flow')}` : `PASS ${count(names.length, 'flow')}`;
  return { text: [summary, ...outcomes.map(({ text }) => text)].join('\n'), isError: failures > 0 };
}
