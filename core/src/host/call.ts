import type { Context } from '../api/context.ts';
import { Lister, type Listing } from '../project/survey.ts';
import { createContext } from './context.ts';
import type { Host } from './host.ts';
import type { LoadedPlugin } from './load-plugins.ts';
import { now } from './memory/memories.ts';
import type { Memory } from './memory/memory.ts';
import type { Work } from './memory/work.ts';

interface Share<Result> {
  /** The results that are waiting for this one, outermost first. */
  computing?: Work[];
  compute(computing: Work[]): Promise<Result> | Result;
  /** Stands in where the result is itself waiting for one of those. */
  inCircle(): Result;
}

/** One request from an agent or a shell. */
export class Call {
  /** Lines that the host adds under the answer, such as a fact provider's failure. */
  readonly notes = new Set<string>();
  /** A fact provider failed, so what this call cached may be built on missing facts. */
  incomplete = false;
  /** The answer quotes a page or a program, where even a plain word may be a secret's echo. */
  quotesOutput = false;
  /** It quotes files, which have been masked one by one: a person may have revealed some. */
  quotesFiles = false;
  /** It has used more than the project's files, so its answer is not kept. */
  isImpure = false;
  /** In the analysis thread: it has asked for something that only the main thread has. */
  needsMainThread = false;
  /** Its client gives up after a while, so long work answers in parts. */
  isImpatient = false;
  /** It has been cancelled, and goes on only to delete its test record. */
  isStopping = false;
  /** In a shell session each call brings its own `WEBSCOPE_WRITE`. */
  writesAllowed: boolean;
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  #refreshed?: Promise<void>;
  #lister?: Lister;
  #asOf?: bigint;

  constructor(
    readonly host: Host,
    cancelled?: AbortSignal,
    readonly progress: (message: string) => void = () => {},
    asOf?: bigint,
  ) {
    this.writesAllowed = host.settings.writesAllowed;
    this.#asOf = asOf;
    if (cancelled?.aborted) this.cancel();
    cancelled?.addEventListener('abort', () => this.cancel(), { once: true });
  }

  /** So far it has used only the project's files, and has nothing to add under its answer. */
  get isRepeatable(): boolean {
    return !this.isImpure && !this.incomplete && this.notes.size === 0;
  }

  cancel(): void {
    this.#stop.abort(new DOMException('Cancelled.', 'AbortError'));
  }

  /** When it first needed the files. Its answer shows every edit made before then. */
  asOf(): bigint {
    this.#asOf ??= now();
    return this.#asOf;
  }

  /** The first half of `refreshed`. */
  listed(): Promise<Listing> {
    this.asOf();
    this.#lister ??= new Lister(this.host.project.root);
    return this.#lister.listing;
  }

  /** Looks for changed files, once a call and only if it needs the file list or a cache. */
  refreshed(): Promise<void> {
    this.#refreshed ??= this.host.memories.refresh(this.asOf(), this.#lister);
    return this.#refreshed;
  }

  /** A result of that memory, which another call may have computed or be computing. */
  async share<Result>(
    memory: Memory,
    key: unknown,
    { computing = [], compute, inCircle }: Share<Result>,
  ): Promise<Result> {
    const work = memory.workOn(key);
    if (!work.mayBeAwaitedBy(computing)) return inCircle();
    try {
      return await memory.keep(key, async () => {
        try {
          const result = await compute([...computing, work]);
          // A plugin may answer its signal with what it has so far.
          memory.isSpoiled ||= this.signal.aborted;
          return result;
        } finally {
          work.isDone = true;
        }
      });
    } finally {
      for (const { needsMainThread, failures } of memory.lineage()) {
        this.needsMainThread ||= needsMainThread;
        for (const failure of failures) this.noteFailedProvider(failure);
      }
    }
  }

  noteFailedProvider(failure: string): void {
    this.notes.add(`Incomplete: ${failure}`);
    this.incomplete = true;
  }

  /** For whatever is built on facts, fresh or cached. */
  noteMissingPlugin(): void {
    for (const failure of this.host.loadFailures) this.notes.add(`Incomplete, so mend this first: ${failure}`);
  }

  /** What a plugin's handler gets; with no plugin, the same for the core's own use. */
  contextFor(owner?: LoadedPlugin): Context {
    return createContext({ call: this, owner, asking: [] });
  }
}
