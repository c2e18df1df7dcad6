import type { PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { sourceGlobs } from '../php/search.ts';

/** The providers that some other file registers. */
export async function registeredAmong(codebase: Codebase, providers: PhpClass[]): Promise<PhpClass[]> {
  const { context } = codebase;
  if (providers.length === 0) return [];
  const pattern = String.raw`\w+::class|\\\w+['"]`;
  const glob = await sourceGlobs(context, '{providers.php,app.php,*Provider.php,composer.json,module.json}');
  const hits = await context.files.search(pattern, { regex: true, glob });
  const registered = hits
    .flatMap(({ text }) => (/^\s*(\/\/|#|\*)/.test(text) ? [] : (text.match(/\w+(\\+\w+)*/g) ?? [])))
    .map((written) => `\\${written.replaceAll('\\\\', '\\')}`);
  const hasRegistry = ['bootstrap/providers.php', 'config/app.php'].some((file) => codebase.has(codebase.path(file)));
  return providers.filter(({ name }) => !hasRegistry || registered.some((written) => `\\${name}`.endsWith(written)));
}
