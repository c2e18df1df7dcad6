import { parse as parseAstro } from '@astrojs/compiler/sync';
import { parse as parseVue } from '@vue/compiler-sfc';
import { languageOf, withSyntax } from '../../src/project/syntax.ts';
import type { Tree } from './tree.ts';

/** The peer: reads and parses each file once, and does nothing with the trees. */
export async function parseAll(tree: Tree): Promise<void> {
  for (const file of tree.files) {
    const [text, language] = [tree.read(file), languageOf(file)];
    if (language) await withSyntax({ file, text, language }, () => undefined);
    // The comment keeps the compiler from answering out of its cache.
    else if (file.endsWith('.vue')) parseVue(`${text}<!-- ${performance.now()} -->`, { sourceMap: false });
    else if (file.endsWith('.astro')) parseAstro(text, { position: true });
  }
}
