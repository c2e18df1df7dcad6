import { type Context, type Gap, markupReader, type ReadMarkup, type SourceFile } from 'webscope/plugin';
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

function readTemplate({ file, text }: SourceFile, readMarkup: ReadMarkup): Template {
  const php = compileBlade(text, readMarkup);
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
}

/** The app's templates. Each is read when it is first asked for. */
export class TemplateFiles {
  /** The files behind each name, such as `invoices.show`. */
  readonly byName = new Map<string, string[]>();
  readonly #read = new Map<string, Template | undefined>();

  constructor(
    private readonly paths: Set<string>,
    private readonly read: (file: string) => Template,
  ) {
    for (const file of paths) {
      const name = file
        .replaceAll(/⚡[\uFE0E\uFE0F]?/g, '')
        .replace(/^(.*?\/)?views\//i, '')
        .replace(/\.blade\.php$/, '')
        .replaceAll('/', '.');
      this.byName.set(name, [...(this.byName.get(name) ?? []), file]);
    }
  }

  /** Nothing when it is no template, or cannot be read. */
  at(file: string): Template | undefined {
    if (this.paths.has(file) && !this.#read.has(file))
      try {
        this.#read.set(file, this.read(file));
      } catch {
        this.#read.set(file, undefined);
      }
    return this.#read.get(file);
  }

  all(): Template[] {
    return [...this.paths].flatMap((file) => this.at(file) ?? []);
  }

  gaps(): Gap[] {
    return [...this.paths].flatMap((file) => {
      const template = this.at(file);
      if (!template) return { file, line: 1, reason: 'could not be read' };
      return template.errorLine ? { file, line: template.errorLine, reason: 'syntax error' } : [];
    });
  }
}

/** Always the same function, so that its results last until their files change. */
let templateReader: Promise<(source: SourceFile) => Template> | undefined;

export const templatesOf = (context: Context): Promise<TemplateFiles> => context.cached(findTemplates);

async function findTemplates(context: Context): Promise<TemplateFiles> {
  templateReader ??= markupReader().then((readMarkup) => (source) => readTemplate(source, readMarkup));
  const paths = await context.files.glob(await sourceGlobs(context, '*.blade.php'));
  const [readFile, compute] = await Promise.all([context.reader(), templateReader]);
  return new TemplateFiles(new Set(paths), (file) => readFile(file, compute));
}
