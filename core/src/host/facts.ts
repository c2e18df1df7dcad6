import { messageOf } from '../api/errors.ts';
import type { FactKind, FactList, FactQuery, Facts, Gap } from '../api/facts/index.ts';
import { bootApp, isPackageOf, withBooted } from './booted.ts';
import { type Asker, createContext, markImpure, memoryOf, needMainThread } from './context.ts';
import type { LoadedPlugin } from './load-plugins.ts';
import { inputsOf, isAside, memoryFor, prepareFor, provide, type Statement } from './provide.ts';
import { staysOnMainThread } from './thread/placement.ts';

const NEVER_HIDDEN: FactKind[] = ['stack', 'connection', 'probe', 'migration', 'drift'];

interface Question<Kind extends FactKind> {
  kind: Kind;
  query?: FactQuery<Kind>;
  /** The gaps will not be shown, so the project need not be searched for what no pack reads. */
  factsOnly?: boolean;
}

/** Asks every plugin. One that fails costs only its own facts, and the call's answer says so. */
export async function gatherFacts<Kind extends FactKind>(
  asker: Asker,
  { kind, query, factsOnly }: Question<Kind>,
): Promise<FactList<Facts[Kind]>> {
  const { call, asking, computing } = asker;
  const { host } = call;
  const { live, screens, named, ...ofSource }: { live?: boolean } & FactQuery<'screen'> = Object(query);
  const owners = (kind === 'connection' && !host.trusted ? [] : host.plugins).filter(
    (owner) => owner.plugin.facts?.[kind] && !asking.some((one) => one.owner === owner && one.kind === kind),
  );
  // The others state the whole kind, once for all questions.
  const narrows = ({ plugin }: LoadedPlugin) => Boolean(screens && plugin.narrows?.some((one) => one === kind));
  const narrowed = owners.some(narrows);
  const boots = (owner: LoadedPlugin) => live && owner.plugin.boot && host.settings.manifest.project.live;
  if (kind === 'drift' || owners.some(boots)) needMainThread(asker);
  else if (host.mainThread && owners.some(staysOnMainThread)) needMainThread(asker);
  else if (isAside(kind)) markImpure(asker);
  if (kind === 'connection') for (const owner of owners) await prepareFor(call, { owner, kind, query: ofSource });

  let facts: Facts[Kind][] = [];
  let gaps: Gap[] = [];
  let provided = false;
  const statedBy = new Map<string, Facts[Kind][]>();
  const booted: LoadedPlugin[] = [];
  call.noteMissingPlugin();
  if (kind === 'stack')
    for (const line of await host.memories.witness.tell<string[]>(() => memoryOf(asker), ['unused packs']))
      call.notes.add(line);
  // A provider that asks would only pass the gaps on.
  const tellsUnread = !factsOnly && asking.length === 0 && !NEVER_HIDDEN.includes(kind);
  if (tellsUnread || owners.length > 0) await call.refreshed();
  const Unread = tellsUnread && (await import('./unread/index.ts')).Unread;
  // Each is tied to its sources before they compute, so that an edit meanwhile drops it with them.
  const ofHost = tellsUnread ? host.memories.of(undefined) : undefined;
  const ofAsker = asker.keptIn || !isAside(kind) ? memoryOf(asker) : undefined;
  if (ofHost) ofAsker?.sources.add(ofHost);
  const unread = Unread && ofHost && new Unread(host, createContext({ call, asking, keptIn: ofHost }), ofHost, kind);
  const statementOf = (owner: LoadedPlugin) => {
    const memory = memoryFor(call, { owner, kind });
    const borrower = asking.length > 0 ? ofAsker : undefined;
    if (!borrower) for (const user of [ofHost, ofAsker]) user?.sources.add(memory);
    const asked = narrows(owner) ? { ...ofSource, screens, ...(named && { named }) } : ofSource;
    const ask = () => provide(call, { owner, kind, query: asked, asking, computing }, memory);
    return borrower?.borrow(memory, ask, inputsOf) ?? ask();
  };
  // One loads its code while another waits for a search. The rest take turns, since they may ask for each other's facts.
  const begun = new Map(owners.filter(narrows).map((owner) => [owner, statementOf(owner)]));
  await Promise.allSettled(begun.values());
  for (const owner of owners) {
    try {
      let stated = (await (begun.get(owner) ?? statementOf(owner))) as Statement<Kind>;
      if (boots(owner)) {
        const keptIn = host.memories.of(owner, 'aside');
        const context = createContext({ call, owner, asking: [...asking, { owner, kind }], keptIn });
        const app = await bootApp(call, owner, context);
        if (app) {
          booted.push(owner);
          stated = withBooted(kind, stated, app, context.note);
        }
      }
      const earlier = statedBy.get(owner.plugin.name) ?? [];
      statedBy.set(owner.plugin.name, earlier.concat(stated.facts));
      facts = facts.concat(withoutRepeats(stated.facts, earlier));
      gaps = gaps.concat(stated.gaps);
      provided = true;
    } catch (error) {
      for (const spoiled of [memoryOf(asker), host.memories.of(undefined)]) spoiled.isSpoiled = true;
      call.signal.throwIfAborted();
      const failure = `plugin ${owner.plugin.name} failed to state ${kind} facts: ${messageOf(error)}`;
      asker.keptIn?.failures.add(failure);
      call.noteFailedProvider(failure);
    }
  }
  if (unread) {
    const sources = await unread.sources(facts as object[], narrowed ? { screens, named } : undefined);
    // A file that seems unread may be a part of a screen that was left out, or a script that sends its requests.
    const mayHaveRead = (owner: LoadedPlugin) =>
      narrows(owner) && (kind === 'screen' || (owner.plugin.reads?.includes('.js') ?? true));
    if (sources.length > 0 && owners.some(mayHaveRead))
      return gatherFacts(asker, { kind, query: ofSource as FactQuery<Kind> });
    const parts = await unread.gaps(facts, sources);
    gaps = parts.filter((gap) => !booted.some((owner) => isPackageOf(owner, gap))).concat(gaps);
  }
  const about = { gaps: { value: gaps }, provided: { value: provided }, narrowed: { value: narrowed } };
  return Object.defineProperties(facts, about) as FactList<Facts[Kind]>;
}

const IDENTITY = ['file', 'line', 'method', 'path', 'routeName', 'screens', 'table', 'column', 'field', 'access'];

/** A pack that is loaded for a folder, and for an app inside it, states that app's facts twice. */
function withoutRepeats<Fact extends object>(facts: Fact[], earlier: Fact[]): Fact[] {
  if (earlier.length === 0) return facts;
  const keys = new Set(earlier.map((fact) => JSON.stringify(fact, IDENTITY)));
  return facts.filter((fact) => !('file' in fact && keys.has(JSON.stringify(fact, IDENTITY))));
}
