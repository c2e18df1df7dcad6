import type { Jiti, JitiOptions } from 'jiti';

type Import = (...args: unknown[]) => Promise<unknown>;

const WRAPPER = 'webscope:in-turn';
/** `jitiImport` is what jiti compiles each import to. */
const PROLOGUE = `jitiImport = require('${WRAPPER}').wrap(jitiImport);`;

/**
 * jiti gives a module that is still loading to whoever asks, as it must for a circle of imports. So two `import()`s at
 * once could leave one with half a module. With these options, each waits for the one before it.
 */
export function importsInTurn(compiler: Jiti): JitiOptions {
  const turn = new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)<true>();
  let last: Promise<unknown> = Promise.resolve();
  let pending = 0;
  function inTurn(load: () => Promise<unknown>): Promise<unknown> {
    const loading = last.then(() => turn.run(true, load));
    last = loading.catch(() => {});
    return loading;
  }
  const wrap =
    (load: Import): Import =>
    async (...args) => {
      pending++;
      try {
        // What the module in turn imports is a part of that turn.
        return await (turn.getStore() ? load(...args) : inTurn(() => load(...args)));
      } finally {
        // While it is on, every promise is slower.
        if (--pending === 0) turn.disable();
      }
    };
  return {
    virtualModules: { [WRAPPER]: { wrap } },
    // The compiler keeps its results on disk, without the prologue.
    fsCache: false,
    transform: (source) => ({ code: compiler.transform(source).replace(/^(['"]use strict['"];)?/, `$&${PROLOGUE}`) }),
  };
}
