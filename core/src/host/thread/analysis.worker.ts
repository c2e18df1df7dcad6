import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../api/errors.ts';
import { answerHere } from '../adapter-answer.ts';
import { analyseHere } from '../analyse.ts';
import { Call } from '../call.ts';
import type { Provider } from '../context.ts';
import { Host } from '../host.ts';
import type { LoadedPlugin } from '../load-plugins.ts';
import { importPlugin } from '../plugin-source.ts';
import { memoryFor, provide } from '../provide.ts';
import { curbingHeap } from './heap-growth.ts';
import type { Done, Order, ProviderName, Report, Start, Task } from './messages.ts';
import { tuneForAnalysis } from './v8-tuning.ts';

const port = parentPort as MessagePort;
const report = (message: Report) => port.postMessage(message);
const running = new Set<Call>();
let isAborted = false;
let saved: Promise<unknown> = Promise.resolve();

async function openHost({ settings, plugins: setUps, problems }: Start): Promise<Host> {
  // Later they would load behind a pack's analyser, and its first search could not run meanwhile.
  const forSearches = Promise.allSettled([import('picomatch'), import('@vscode/ripgrep')]);
  const plugins = await Promise.all(
    setUps.map(async (setUp) => ({ ...setUp, plugin: await importPlugin(setUp.source) })),
  );
  const mainThread = { mask: (secret: string) => report({ type: 'mask', secret }) };
  const host = new Host(settings, { plugins, problems, warnings: [] }, mainThread);
  await Promise.all([host.memories.readCode(), forSearches]);
  return host;
}

async function perform(call: Call, task: Task): Promise<unknown> {
  const ownerAt = (index: number) => call.host.plugins[index] as LoadedPlugin;
  if (task.type === 'adapter') return answerHere(call, ownerAt(task.owner), task.name, task.args);
  const providerOf = ({ owner, kind }: ProviderName): Provider => ({ owner: ownerAt(owner), kind });
  const asking = task.asking.map(providerOf);
  await call.refreshed();
  if (task.type === 'analysis') {
    const owner = ownerAt(task.owner);
    const memory = call.host.memories.of(owner, task.shelf);
    const keptIn = task.shelf === 'usual' ? undefined : memory;
    return {
      value: await analyseHere({ call, owner, asking, keptIn }, task.name, task.input),
      inputs: memory.allInputs(),
    };
  }
  const request = { ...providerOf(task), query: task.query, asking };
  const memory = memoryFor(call, request);
  return { value: await provide(call, request, memory), inputs: memory.allInputs() };
}

async function serve(host: Host, { id, task, asOf, survey }: Extract<Order, { type: 'task' }>): Promise<void> {
  const progress = (message: string) => report({ type: 'progress', id, message: String(message) });
  const call = new Call(host, undefined, progress, asOf);
  const finish = (outcome: Pick<Done, 'value' | 'error'>) => {
    const { notes, incomplete, quotesOutput, needsMainThread } = call;
    report({ type: 'done', id, ...outcome, notes: [...notes], incomplete, quotesOutput, needsMainThread });
  };
  running.add(call);
  try {
    if (survey) await host.memories.refresh(asOf, survey);
    finish({ value: await curbingHeap(() => perform(call, task)) });
  } catch (error) {
    // A result with a function in it cannot leave this thread.
    call.needsMainThread ||= Object(error).name === 'DataCloneError';
    finish({ error: messageOf(error) });
  }
  running.delete(call);
  // A plugin may have made a gap of the abort.
  if (running.size === 0 && !isAborted) saved = saved.then(() => host.archive?.save());
}

function abort(): void {
  isAborted = true;
  for (const call of running) call.cancel();
}

process.stdout.write = process.stderr.write.bind(process.stderr);
// A plugin's stray timer or promise must not end the analysis.
process.on('uncaughtException', (error) => console.error('webscope:', error));

try {
  const host = await openHost(workerData);
  tuneForAnalysis();
  port.on('message', async (order: Order) => {
    if (order.type === 'task') return serve(host, order);
    if (order.type === 'abort') return abort();
    await Promise.allSettled([saved, host.close()]);
    process.exit();
  });
} catch (error) {
  report({ type: 'unfit', reason: `a plugin does not load in a thread: ${messageOf(error)}` });
}
