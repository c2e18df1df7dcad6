import type { Action, SeenRequest } from '../api/actions.ts';
import type { Adapter, Command, Tool } from '../api/definition.ts';
import { type Invocation, loadSettings, type Settings } from '../config/settings.ts';
import { Project } from '../project/project.ts';
import { unknownKinds } from './check-facts.ts';
import { type LoadedPlugin, type Loading, loadPlugins } from './load-plugins.ts';
import { Archive } from './memory/archive.ts';
import { CacheFolder, cachePath } from './memory/cache-folder.ts';
import { Memories } from './memory/memories.ts';
import { type Registered, register } from './registry.ts';
import { RESERVED } from './reserved.ts';
import { Secrets } from './secrets.ts';
import { AnalysisThread } from './thread/analysis-thread.ts';

export interface Service {
  /** Ends work in progress, while the other services are still open. */
  finish?(): Promise<void>;
  close(): Promise<void> | void;
}

/** Everything that lasts from one call to the next. */
export class Host {
  readonly project: Project;
  readonly memories: Memories;
  /** Missing where nothing is kept on disk. */
  readonly archive?: Archive;
  /** Missing in that thread's own host, and in a pack's tests. */
  analysisThread?: AnalysisThread;
  readonly plugins: LoadedPlugin[];
  /** Plugins and operations that were left out, and why. */
  readonly problems: string[];
  readonly warnings: string[];
  /** Each whole plugin that was left out, and its facts with it, and why. */
  readonly loadFailures: string[];
  readonly adapters: Map<string, Registered<Adapter>>;
  readonly actions: Map<string, Registered<Action>>;
  readonly tools: Map<string, Registered<Tool>>;
  readonly commands: Map<string, Registered<Command>>;
  readonly secrets = new Secrets();
  /** True in the shell, where the process ends after one call. */
  oneShot = false;
  /** The Chrome layer replaces this once it is loaded. */
  traffic: () => SeenRequest[] = () => [];
  /** Throws while an action of `test` runs on after its call, since a write could change its verdict. */
  refuseWhileBusy: () => void = () => {};
  readonly #services = new Map<unknown, Service>();

  constructor(
    readonly settings: Settings,
    { plugins, problems, warnings }: Loading,
    /** Given in the analysis thread. */
    readonly mainThread?: { mask(secret: string): void },
  ) {
    this.project = new Project(settings.root);
    this.plugins = plugins;
    this.memories = new Memories(this);
    const cache = cachePath(settings.env);
    if (cache) this.archive = new Archive(this, new CacheFolder(cache));
    this.secrets.add(settings.httpLogin?.credentials.password ?? '');
    const clashes: string[] = [];
    const scripts = { names: ['help', ...Object.keys(settings.manifest.scripts)], by: 'a script' };
    this.adapters = register('adapters', plugins, scripts, clashes);
    this.actions = register('actions', plugins, { names: RESERVED.actions, by: 'the host' }, clashes);
    this.tools = register('tools', plugins, { names: RESERVED.tools, by: 'the host' }, clashes);
    this.commands = register('commands', plugins, { names: RESERVED.commands, by: 'the host' }, clashes);
    this.problems = [...new Set([...problems, ...clashes, ...plugins.flatMap(unknownKinds)])];
    this.loadFailures = problems;
    this.warnings = [...new Set(warnings)];
  }

  static async open(invocation: Invocation): Promise<Host> {
    const settings = await loadSettings(invocation);
    const host = new Host(settings, await loadPlugins(settings));
    host.analysisThread = host.service(() => new AnalysisThread(host));
    return host;
  }

  /** Whether a manifest exists. Without one no project code runs and no database is opened. */
  get trusted(): boolean {
    return this.settings.manifestPath !== undefined;
  }

  /** The one object that `create` makes for this host. It is closed with the host. */
  service<Made extends Service>(create: (host: Host) => Made): Made {
    if (!this.#services.has(create)) this.#services.set(create, create(this));
    return this.#services.get(create) as Made;
  }

  async finish(): Promise<void> {
    await Promise.allSettled([...this.#services.values()].map((service) => service.finish?.()));
  }

  async close(): Promise<void> {
    await this.finish();
    const closables = [...this.#services.values(), ...new Set(this.plugins.map(({ plugin }) => plugin))];
    this.#services.clear();
    await Promise.allSettled(closables.map(async (closable) => closable.close?.()));
  }
}
