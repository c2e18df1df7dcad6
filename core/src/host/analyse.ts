import { unknownName } from '../api/nearest.ts';
import { type Asker, createContext, memoryOf } from './context.ts';
import { staysOnMainThread } from './thread/placement.ts';

/** One of a plugin's `analyses`, in the analysis thread where that is safe. What it reads counts as read by the asker. */
export async function analyse(asker: Asker, name: string, input: unknown): Promise<unknown> {
  const { call, owner, asking } = asker;
  const analyses = owner?.plugin.analyses ?? {};
  if (!owner || !Object.hasOwn(analyses, name)) throw new Error(unknownName('analysis', name, Object.keys(analyses)));
  const { analysisThread, memories } = call.host;
  if (analysisThread && !staysOnMainThread(owner)) {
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
