import type { FactProvider } from '../api/definition.ts';
import type { FactKind, FactQuery, Facts, Gap } from '../api/facts/index.ts';
import type { Call } from './call.ts';
import { checkedFacts } from './check-facts.ts';
import { type Asker, createContext, type Provider } from './context.ts';
import { withReferences, withValues } from './memory/dotenv-references.ts';
import { type Inputs, Memory } from './memory/memory.ts';
import { staysOnMainThread } from './thread/placement.ts';

export interface Statement<Kind extends FactKind = FactKind> {
  facts: Facts[Kind][];
  gaps: Gap[];
}

export interface Request extends Provider, Pick<Asker, 'asking' | 'computing'> {
  query: object;
}

const ownInputs = new WeakMap<Statement, Inputs>();

/** What a statement rests on, where that is known apart from its plugin's memory. */
export const inputsOf = (statement: Statement): Inputs | undefined => ownInputs.get(statement);

/** These hold secrets or come from a database, so nothing that is made of them is kept on disk. */
export const isAside = (kind: FactKind): boolean => kind === 'connection' || kind === 'drift';

export const memoryFor = ({ host }: Call, { owner, kind }: Provider): Memory =>
  host.memories.of(owner, kind === 'connection' ? kind : kind === 'drift' ? 'aside' : 'usual');

const nameOf = ({ host }: Call, { owner, kind, query }: Pick<Request, 'owner' | 'kind' | 'query'>): string =>
  `facts ${host.plugins.indexOf(owner)} ${kind} ${JSON.stringify(query)}`;

/** For facts that no cache holds: the analysis thread loads while this one lists the files. */
export async function prepareFor(call: Call, request: Pick<Request, 'owner' | 'kind' | 'query'>): Promise<void> {
  const { archive, analysisThread: thread } = call.host;
  if (!thread || thread.isRunning || staysOnMainThread(request.owner)) return;
  if (!(await archive?.has(nameOf(call, request)))) thread.prepare();
}

/** One plugin's facts: from its memory, from the archive, or else computed, in the analysis thread if there is one. */
export async function provide(call: Call, request: Request, memory: Memory): Promise<Statement> {
  const { archive, analysisThread } = call.host;
  const { owner, kind, query, asking } = request;
  const provider = owner.plugin.facts?.[kind] as FactProvider<FactKind>;
  const state = async (computing: Asker['computing'], own?: Memory) => {
    const context = createContext({
      call,
      owner,
      asking: [...asking, { owner, kind }],
      keptIn: memory,
      own,
      computing,
    });
    return checkedFacts(owner, kind, await provider(context, query as FactQuery<FactKind>));
  };
  // A database changes while no file does.
  if (kind === 'drift') return state(request.computing);

  const name = nameOf(call, request);
  let found: { value: Statement; inputs: Inputs } | undefined;
  if (!memory.has(name) && !memory.isLoose) found = await findArchived(call, kind, name);
  if (!found && !memory.has(name) && analysisThread && !staysOnMainThread(owner)) {
    memory.awaited++;
    found = await analysisThread.provide(call, request).finally(() => memory.awaited--);
  }
  if (found) memory.adopt(found.inputs);
  return call.share(memory, name, {
    computing: request.computing,
    async compute(computing) {
      if (found) {
        ownInputs.set(found.value, found.inputs);
        return found.value;
      }
      if (kind === 'connection') {
        const statement = await state(computing);
        if (!archive || memory.isLoose) return statement;
        const { witness } = call.host.memories;
        const stored = await withReferences(witness, statement as Statement<'connection'>, memory.allInputs());
        if (stored) archive.offer(name, stored, memory, true);
        return statement;
      }
      const own = new Memory();
      memory.sources.add(own);
      const statement = await state(computing, own);
      if (memory.isLoose) call.host.memories.loosen(own);
      own.isSpoiled ||= call.signal.aborted;
      if (own.sources.size === 0) ownInputs.set(statement, own);
      archive?.offer(name, statement, own);
      return statement;
    },
    // As when one of the two had been asked first: a provider gets no facts from one that waits for it.
    inCircle: () => ({ facts: [], gaps: [] }),
  });
}

async function findArchived(call: Call, kind: FactKind, name: string) {
  const { archive, memories } = call.host;
  const found = await archive?.find<Statement>(call, name);
  if (!found || kind !== 'connection') return found;
  const value = await withValues(memories.witness, found.value as Statement<'connection'>, found.inputs);
  return value && { ...found, value };
}
