import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Worker } from 'node:worker_threads';
import type { Answer } from '../../api/answers.ts';
import { messageOf } from '../../api/errors.ts';
import { packageFile } from '../../config/package.ts';
import type { Survey } from '../../project/survey.ts';
import type { Call } from '../call.ts';
import type { Provider } from '../context.ts';
import type { Host } from '../host.ts';
import type { LoadedPlugin } from '../load-plugins.ts';
import type { Shelf } from '../memory/memories.ts';
import type { Inputs } from '../memory/memory.ts';
import type { Request, Statement } from '../provide.ts';
import type { Done, Order, Report, Start, Task } from './messages.ts';

const HEAP_MEGABYTES = 2000;
const STACK_MEGABYTES = 8;
/** Time for a plugin to act on its `signal`. */
const ABORT_MS = 100;
/** Time to write the last results to the cache. */
const CLOSE_MS = 4000;

interface Analysis {
  owner: LoadedPlugin;
  name: string;
  input: unknown;
  asking: Provider[];
  /** That of the asker, which may use the environment, as `boot` does. */
  shelf: Shelf;
}

interface Pending {
  call: Call;
  order: Order;
  /** With nothing, the caller does the work itself. */
  resolve(done?: Done): void;
  reject(error: unknown): void;
}

/**
 * Runs providers and adapters in a worker, which starts on first use. Analysis cannot be interrupted from inside, so a
 * cancellation ends the worker, and the other calls' tasks start again in a new one.
 */
export class AnalysisThread {
  #worker?: Worker;
  #isUnfit = false;
  /** The worker has had no task yet. */
  #isNew = false;
  #lastId = 0;
  /** The next worker gets no task while a cancelled one may still compute. */
  #previousEnded = Promise.resolve();
  readonly #pending = new Map<number, Pending>();

  constructor(private readonly host: Host) {}

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  prepare(): void {
    if (!this.#worker) this.#start();
  }

  /** Nothing, when the work has to be done on the main thread. */
  provide(call: Call, { query, asking, ...provider }: Request) {
    const task: Task = { type: 'facts', ...this.#nameOf(provider), query, asking: asking.map(this.#nameOf) };
    return this.#run<{ value: Statement; inputs: Inputs }>(call, task);
  }

  /** Nothing, when the work has to be done on the main thread. */
  analyse(call: Call, { owner, asking, ...work }: Analysis) {
    const names = { owner: this.host.plugins.indexOf(owner), asking: asking.map(this.#nameOf) };
    return this.#run<{ value: unknown; inputs: Inputs }>(call, { type: 'analysis', ...names, ...work });
  }

  /** Nothing, when the work has to be done on the main thread. */
  answer(call: Call, owner: LoadedPlugin, name: string, args: string[]) {
    const task: Task = { type: 'adapter', owner: this.host.plugins.indexOf(owner), name, args };
    return this.#run<Answer>(call, task, owner.plugin.adapters?.[name]?.pure === true);
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    if (!worker) return;
    const isIdle = this.#pending.size === 0;
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(new Error('Webscope is closing.'));
    worker.ref();
    worker.postMessage({ type: isIdle ? 'close' : 'abort' } satisfies Order);
    const late = setTimeout(isIdle ? CLOSE_MS : ABORT_MS, undefined, { ref: false });
    await Promise.race([once(worker, 'exit'), late]).finally(() => worker.terminate());
  }

  readonly #nameOf = ({ owner, kind }: Provider) => ({ owner: this.host.plugins.indexOf(owner), kind });

  async #run<Value>(call: Call, task: Task, needsFiles = true): Promise<Value | undefined> {
    call.signal.throwIfAborted();
    if (!isPlainData(task)) return undefined;
    const survey = needsFiles ? await this.#surveyWhileLoading(call) : undefined;
    call.signal.throwIfAborted();
    if (!(this.#worker || this.#start())) return undefined;
    this.#isNew = false;
    const id = ++this.#lastId;
    const order: Order = { type: 'task', id, task, asOf: call.asOf(), survey };
    const cancel = () => this.#cancel(call);
    call.signal.addEventListener('abort', cancel);
    const done = await new Promise<Done | undefined>((resolve, reject) => {
      this.#pending.set(id, { call, order, resolve, reject });
      this.#worker?.ref();
      this.#send(order);
    }).finally(() => {
      call.signal.removeEventListener('abort', cancel);
      this.#pending.delete(id);
      if (this.#pending.size === 0) this.#worker?.unref();
    });
    if (!done || done.needsMainThread) return undefined;
    for (const note of done.notes) call.notes.add(note);
    call.incomplete ||= done.incomplete;
    call.quotesOutput ||= done.quotesOutput;
    if (done.error !== undefined) throw new Error(done.error);
    return done.value as Value;
  }

  /** A new worker takes longer to load than this thread does to list the files for it. */
  async #surveyWhileLoading(call: Call): Promise<Survey | undefined> {
    this.prepare();
    if (!this.#worker || !this.#isNew) return undefined;
    await call.refreshed();
    return this.host.project.survey;
  }

  #start(): boolean {
    const { settings, plugins, loadFailures } = this.host;
    const start: Start = {
      settings: { ...settings, env: { ...settings.env } },
      plugins: plugins.map(({ plugin: _, ...setUp }) => setUp),
      problems: loadFailures,
    };
    if (this.#isUnfit) return false;
    if (!isPlainData(start)) return this.#giveUp("a plugin's options hold more than plain data");
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const resourceLimits = { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: STACK_MEGABYTES };
    const options = { workerData: start, resourceLimits };
    const worker = new Worker(packageFile('dist/workers/analysis.worker.js'), options);
    this.#worker = worker;
    this.#isNew = true;
    worker.on('message', (report: Report) => this.#hear(worker, report));
    worker.on('error', (error) => this.#lose(worker, error));
    worker.on('exit', (code) => this.#lose(worker, new Error(`a plugin exited with code ${code}`)));
    if (this.#pending.size === 0) worker.unref();
    return true;
  }

  #hear(worker: Worker, report: Report): void {
    if (report.type === 'mask') this.host.secrets.add(report.secret);
    else if (worker !== this.#worker) return;
    else if (report.type === 'unfit') this.#giveUp(report.reason);
    else if (report.type === 'progress') this.#pending.get(report.id)?.call.progress(report.message);
    else this.#pending.get(report.id)?.resolve(report);
  }

  #giveUp(reason: string): false {
    console.error(this.host.secrets.mask(`webscope: other calls will wait for analysis, since ${reason}`));
    this.#isUnfit = true;
    void this.#worker?.terminate();
    this.#worker = undefined;
    for (const { resolve } of this.#pending.values()) resolve();
    return false;
  }

  #lose(worker: Worker, error: unknown): void {
    if (worker !== this.#worker) return;
    this.#worker = undefined;
    const isFull = Object(error).code === 'ERR_WORKER_OUT_OF_MEMORY';
    const reason = isFull
      ? `it needs more than ${HEAP_MEGABYTES} MB. List generated code in an .ignore file, or give the pack a narrower dir`
      : messageOf(error);
    for (const { reject } of this.#pending.values()) reject(new Error(`The analysis ended: ${reason}.`));
  }

  #cancel(call: Call): void {
    const own = [...this.#pending].filter(([, pending]) => pending.call === call);
    if (own.length === 0) return;
    for (const [id, { reject }] of own) {
      this.#pending.delete(id);
      reject(call.signal.reason);
    }
    const worker = this.#worker;
    this.#worker = undefined;
    worker?.postMessage({ type: 'abort' } satisfies Order);
    this.#previousEnded = setTimeout(ABORT_MS).then(() => void worker?.terminate());
    if (this.#pending.size > 0 && this.#start()) for (const { order } of this.#pending.values()) this.#send(order);
  }

  #send(order: Order): void {
    const worker = this.#worker;
    void this.#previousEnded.then(() => worker?.postMessage(order));
  }
}

function isPlainData(value: unknown): boolean {
  try {
    return isDeepStrictEqual(structuredClone(value), value);
  } catch {
    return false;
  }
}
