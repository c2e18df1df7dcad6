// Sent to the page as text, so the function may name nothing outside itself.
import type { Answer } from '../../../api/answers.ts';

interface QueuedCall {
  words: [name: string, ...args: unknown[]];
  isAwaited: boolean;
  resolve(text: string): void;
  reject(error: Error): void;
}

/** Sets up `__f` and `__e2e`. Calls wait in a queue, which Node empties one at a time through the returned relay. */
export function installRelay(names: string[], capture: object) {
  const queue: QueuedCall[] = [];
  let wake = () => {};
  let isOver = false;
  const call = (...words: QueuedCall['words']) => {
    const entry: QueuedCall = { words, isAwaited: false, resolve() {}, reject() {} };
    const result = new Promise<string>((resolve, reject) => Object.assign(entry, { resolve, reject }));
    result.catch(() => {});
    queue.push(entry);
    wake();
    const watched = (['then', 'catch', 'finally'] as const).map((method) => [
      method,
      (...handlers: unknown[]) => {
        entry.isAwaited = true;
        return Reflect.apply(result[method], result, handlers);
      },
    ]);
    return Object.fromEntries(watched);
  };
  const actions = Object.fromEntries(names.map((name) => [name, call.bind(null, name)]));
  Object.assign(globalThis, { __f: actions, __e2e: capture });
  return {
    async next() {
      if (queue.length === 0 && !isOver)
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      return queue[0]?.words;
    },
    answer({ text, isError, verdict }: Answer, latest: object) {
      Object.assign(capture, latest);
      const entry = queue.shift();
      if (isError) entry?.reject(Object.assign(new Error(text), { verdict }));
      else entry?.resolve(text);
      return entry?.isAwaited;
    },
    end() {
      isOver = true;
      wake();
    },
  };
}
