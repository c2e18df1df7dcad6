import { unknownName } from '../api/nearest.ts';
import { type Asker, createContext, memoryOf } from './context.ts';
import { isBuiltIn } from './plugin-source.ts';
import { staysOnMainThread } from './thread/placement.ts';

/** What a handler asks by a name is kept on disk. Only for the host's own plugins: `pure` says nothing of analyses. */
function archivedAs({ call, owner, asking, keptIn }: Asker, name: string, input: unknown): string | undefined {
  if (!owner || !isBuiltIn(owner.source) || keptIn || asking.length > 0 || typeof input !== 'string') return undefined;
  return `analysis ${call.host.plugins.indexOf(owner)} ${JSON.stringify([name, input])}`;
}

/** The analysis thread's part. */
export async function analyseHere(asker: Asker, name: string, input: unknown): Promise<unknown> {
  const memory = memoryOf(asker);
  const value = await analyse(asker, name, input);
  const key = archivedAs(asker, name, input);
  if (key && asker.call.isRepeatable) asker.call.host.archive?.offer(key, value, memory);
  return value;
}

/** One of a plugin's `analyses`, in the analysis thread where that is safe. What it reads counts as read by the asker. */
export async function analyse(asker: Asker, name: string, input: unknown): Promise<unknown> {
  const { call, owner, asking } = asker;
  const analyses = owner?.plugin.analyses ?? {};
  if (!owner || !Object.hasOwn(analyses, name)) throw new Error(unknownName('analysis', name, Object.keys(analyses)));
  const { analysisThread, archive, memories } = call.host;
  if (analysisThread && !staysOnMainThread(owner)) {
    const key = analysisThread.isRunning ? undefined : archivedAs(asker, name, input);
    const archived = key && (await archive?.find(call, key));
    if (archived) return archived.value;
    analysisThread.prepare();
    await call.refreshed();
    const memory = memoryOf(asker);
    const shelf = (['aside', 'connection'] as const).find((one) => memory === memories.of(owner, one)) ?? 'usual';
    memory.awaited++;
    const found = await analysisThread
      .analyse(call, { owner, name, input, asking, shelf })
      .finally(() => memory.awaited--);
    if (found) {
      memory.adopt(found.inputs);
      return found.value;
    }
  }
  return analyses[name]?.(createContext(asker), input as never);
}
