import type { Context, FileReader, Gap } from 'webscope/plugin';
import type { Node, PhpClass } from '../php/ast.ts';
import { readPhp } from '../php/read-file.ts';
import { sourceGlobs } from '../php/search.ts';
import { compileBlade } from './compile.ts';
import { tagsIn } from './mounts.ts';
import { type RouteGuard, routeGuardsIn } from './route-guards.ts';
import { type Wire, wiresIn } from './wires.ts';

export interface Template {
  file: string;
  body: Node;
  references: string[];
  /** Its variables, with their `$`, and the strings that may name other templates. */
  words: string[];
  /** Its HTML tags, each with a line on which it opens. */
  tags: Map<string, number>;
  wires: Wire[];
  routeGuards: RouteGuard[];
  /** The class of a single-file component. */
  classes: PhpClass[];
  usesVolt: boolean;
  errorLine?: number;
}

const readTemplate: FileReader<Template> = async ({ file, text }) => {
  const php = await compileBlade(text);
  const { body, references, errorLine, classes } = readPhp({ file, text: php });
  return {
    file,
    body,
    references,
    errorLine,
    classes,
    usesVolt: /use function Livewire\\Volt\b/.test(text),
    wires: wiresIn(text),
    routeGuards: routeGuardsIn(text),
    tags: tagsIn(text),
    words: [...new Set(php.match(/\$\w+|(?<=['"])[\w.:/-]+(?=['"])/g))],
  };
};

export const templatesOf = (context: Context) => context.cached(readTemplates);

async function readTemplates(context: Context): Promise<{ templates: Template[]; gaps: Gap[] }> {
  const paths = await context.files.glob(await sourceGlobs(context, '*.blade.php'));
  const read = await Promise.allSettled(paths.map((path) => context.cachedFile(path, readTemplate)));
  const templates = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const gaps = read.flatMap((result, index) => {
    const line = result.status === 'fulfilled' ? result.value.errorLine : 1;
    return line
      ? [
          {
            file: paths[index] ?? '',
            line,
            reason: result.status === 'fulfilled' ? 'syntax error' : 'could not be read',
          },
        ]
      : [];
  });
  return { templates, gaps };
}
