import type { Context, Snippet, Syntax } from '../api/context.ts';
import { createFiles } from '../project/files.ts';
import { languageOf, withSyntax } from '../project/syntax.ts';
import type { Call } from './call.ts';
import { gatherFacts, type Provider } from './facts.ts';
import type { LoadedPlugin } from './load-plugins.ts';

const calls = new WeakMap<object, Call>();

/** The call behind a handler's context, for the one plugin that shares the core's Chrome layer. */
export const callOf = (context: Context): Call => calls.get(context) as Call;

/** `asking` holds the fact providers that are waiting for whoever gets this context. */
export function createContext(call: Call, owner: LoadedPlugin | undefined, asking: Provider[] = []): Context {
  const { host } = call;
  const { project, settings } = host;
  const files = createFiles(project, () => call.refreshed());
  const dir = owner?.dir ?? '.';

  const contextOf = (provider: Provider) => createContext(call, provider.owner, [...asking, provider]);

  async function parse<Result>(source: string | Snippet, read: (syntax: Syntax) => Result): Promise<Result> {
    if (typeof source !== 'string') return withSyntax({ file: '', ...source }, read);
    const language = languageOf(source);
    if (!language) throw new Error(`No grammar reads ${source}. Pass { text, language } for code inside it.`);
    return project.perFile(source, read, async () =>
      withSyntax({ file: source, text: await files.read(source), language }, read),
    );
  }

  const context: Context = {
    root: settings.root,
    dir,
    options: owner?.options,
    project: settings.manifest.project,
    testPrefix: settings.manifest.test_prefix,
    storage: settings.storage,
    files,
    parse,
    cachedFile: (file, compute) =>
      project.perFile(file, compute, async () => compute({ file, text: await files.read(file) }, { parse })),
    async cached(compute) {
      call.noteMissingPlugin();
      await call.refreshed();
      return project.acrossFiles(owner ?? host, compute, () => compute(context));
    },
    async exec(command, options) {
      if (!host.trusted) throw new Error('No program is run without a manifest. "webscope --init" writes one.');
      const { execForPlugin } = await import('./exec.ts');
      return execForPlugin(call, command, { cwd: dir, ...options });
    },
    facts: (kind, query) => gatherFacts(call, { kind, query, asking }, contextOf),
    async matchRoute(method, url) {
      const routes = await gatherFacts(call, { kind: 'route', asking, factsOnly: true }, contextOf);
      const { createRouteMatcher } = await import('./route-matcher.ts');
      // A route provider that asks sees only the other plugins' routes, and that matcher must not be kept.
      if (asking.some(({ kind }) => kind === 'route')) return createRouteMatcher(routes)(method, url, context.note);
      return (await project.acrossFiles(host, 'matcher', () => createRouteMatcher(routes)))(method, url, context.note);
    },
    traffic: () => host.traffic(),
    flows: async () => (await import('./flow-files/saved.ts')).savedFlows(settings),
    mask(secret) {
      call.quotesOutput = true;
      host.secrets.add(secret);
    },
    note: (line) => void call.notes.add(line),
    progress: call.progress,
    signal: call.signal,
  };
  calls.set(context, call);
  return context;
}
