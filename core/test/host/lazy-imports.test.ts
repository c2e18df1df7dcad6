import { expect, onTestFinished, test } from 'vitest';
import { openProject } from 'webscope/testing';

const PACK = {
  'pack/index.ts': `import { definePlugin } from 'webscope/plugin';
    const run = async () => (await Promise.all([import('./a.ts'), import('./b.ts')])).map(({ word }) => word).join();
    export default definePlugin({ name: 'lazy', apiVersion: 1, adapters: { both: { description: 'Both', run } } });`,
  'pack/a.ts': "import { stem } from './shared.ts'; export const word: string = stem + 'a';",
  'pack/b.ts': "import { stem } from './shared.ts'; export const word: string = stem + 'b';",
  'pack/shared.ts': `const load = () => import('./stem.ts');
    await new Promise((resolve) => setTimeout(resolve, 20));
    export const { stem } = await load();`,
  'pack/stem.ts': "export const stem: string = 'kite-';",
};

test('two imports at once both wait for a module that they share', async () => {
  const app = await openProject({ files: PACK, plugins: ['./pack/index.ts'] });
  onTestFinished(() => app.close());
  expect((await app.run('both')).text).toBe('kite-a,kite-b');
});

test('an import that outlasts its turn holds up no module that waits for it', async () => {
  const files = {
    ...PACK,
    'pack/a.ts': "export const later = import('./shared.ts'); export const word: string = 'a';",
    'pack/b.ts': "import { later } from './a.ts'; export const word: string = (await later).stem;",
  };
  const app = await openProject({ files, plugins: ['./pack/index.ts'] });
  onTestFinished(() => app.close());
  expect((await app.run('both')).text).toBe('a,kite-');
});
