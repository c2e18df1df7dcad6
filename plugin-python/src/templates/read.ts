import { type Macro, type MacroCall, readMacros } from './macros.ts';
import { type RequestInTemplate, readRequests } from './requests.ts';
import { scriptsNamedIn } from './scripts.ts';

/** `order.customer.name`, split. */
export type Path = string[];

/** What a template does with its variables, in order. */
export type Step =
  | { kind: 'use'; path: Path; line: number }
  | { kind: 'bind'; name: string; path: Path; each: boolean; line: number }
  | { kind: 'open' | 'close' }
  | { kind: 'include'; template: string };

export interface Template {
  /** The template that it extends. */
  parent?: string;
  /** The first word of each statement: a custom tag may show another template. */
  keywords: string[];
  /** It shows a template whose name is computed. */
  showsOthers: boolean;
  /** It is a piece of a page, such as one that htmx loads. */
  isFragment: boolean;
  /** The templates that it extends, includes or imports. */
  includes: string[];
  /** Only uses of columns need them. */
  readSteps(): Step[];
  requests: RequestInTemplate[];
  /** The script files that it loads, by the end of their paths. */
  scripts: string[];
  macros: Macro[];
  calls: MacroCall[];
}

export interface Tag {
  /** Without its delimiters. */
  code: string;
  isStatement: boolean;
  start: number;
  end: number;
}

// Django's own lexer splits a template with one such expression, and Jinja shares its delimiters.
const COMMENT = /\{#[^\n]*?#\}|\{#[-\s].*?#\}|\{%-?\s*(comment|verbatim|raw)\b.*?(?:\bend\1\s*-?%\}|$)/gs;
const TAG = /\{\{[-+]?([^{].{0,4000}?)-?\}\}|\{%[-+]?(.{1,4000}?)-?%\}/gs;
const STRING = /"[^"]*"|'[^']*'/g;
const PATH = /(?<![\w.)\]])[A-Za-z_]\w*(?:\.\w+(?:\(\))?)*/g;

const COMPUTED_INCLUDE = /\{%-?\s*(include|extends)\s+[^"'\s]/;

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

/** Reads a Django or Jinja template. */
export async function readTemplate({ text: source }: { text: string }): Promise<Template> {
  const text = source.replace(COMMENT, blank);
  const tags = [...text.matchAll(TAG)].map(
    (match): Tag => ({
      code: match[1] ?? match[2] ?? '',
      isStatement: match[2] !== undefined,
      start: match.index,
      end: match.index + match[0].length,
    }),
  );
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  function lineAt(offset: number): number {
    let [low, high] = [0, lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((lineStarts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
  const parent = /\{%-?\s*extends\s+["']([^"']+)/.exec(text)?.[1];
  const components = componentsIn(text);
  return {
    parent,
    keywords: [...new Set(tags.flatMap(({ code, isStatement }) => (isStatement && /\w+/.exec(code)?.[0]) || []))],
    isFragment: !/\{%-?\s*extends\s|<(html|!doctype)\b/i.test(text),
    showsOthers: COMPUTED_INCLUDE.test(text),
    includes: [...tags.flatMap((tag) => includedBy(tag) ?? []), ...components],
    readSteps: () => [
      ...tags.flatMap((tag) => stepsOf(tag, lineAt)),
      ...components.map((template): Step => ({ kind: 'include', template })),
    ],
    requests: await readRequests(text, tags, lineAt),
    scripts: scriptsNamedIn(text),
    ...readMacros(tags, lineAt),
  };
}

/** django-cotton's `<c-ui.save-form>` shows `cotton/ui/save_form.html`, or that folder's `index.html`. */
const componentsIn = (text: string): string[] =>
  [...text.matchAll(/<c-([\w.-]+)/g)].flatMap(([, name = '']) => {
    const path = `cotton/${name.replaceAll('.', '/').replaceAll('-', '_')}`;
    return [`${path}.html`, `${path}/index.html`];
  });

const includedBy = ({ code, isStatement }: Tag): string | undefined =>
  isStatement ? /^\s*(?:include|extends|import|from)\s+["']([^"'#]+)[^"']*["']/.exec(code)?.[1] : undefined;

const toPath = (text: string): Path => (text.match(PATH)?.[0] ?? '').replaceAll('()', '').split('.');

function stepsOf(tag: Tag, lineAt: (offset: number) => number): Step[] {
  const { code, isStatement, start } = tag;
  const bare = code.replace(STRING, blank);
  const line = lineAt(start);
  const uses = [...bare.matchAll(PATH)]
    .filter(([path]) => path.includes('.'))
    .map(({ 0: path, index }): Step => ({ kind: 'use', path: toPath(path), line: lineAt(start + 2 + index) }));
  const keyword = isStatement ? /\w+/.exec(bare)?.[0] : undefined;
  const bind = (name = '', source = '', each = false): Step => ({
    kind: 'bind',
    name,
    path: toPath(source),
    each,
    line,
  });
  const assignments = [...bare.matchAll(/(\w+)\s*=\s*([\w.]*)|([\w.]+)\s+as\s+(\w+)/g)].map(
    ([, name, value, source, alias]) => bind(name ?? alias, value ?? source),
  );
  const template = includedBy(tag);
  if (template) return [...uses, { kind: 'open' }, ...assignments, { kind: 'include', template }, { kind: 'close' }];
  switch (keyword) {
    case 'for': {
      const [, names = '', source] = /for\s+(.+?)\s+in\s+(.*)/s.exec(bare) ?? [];
      const targets = names.match(/\w+/g) ?? [];
      return [
        ...uses,
        { kind: 'open' },
        ...targets.map((name) => bind(name, targets.length === 1 ? source : '', true)),
      ];
    }
    case 'with':
      return [...uses, { kind: 'open' }, ...assignments];
    case 'macro':
      return [{ kind: 'open' }, ...(bare.slice(bare.indexOf('(')).match(/\w+/g) ?? []).map((name) => bind(name))];
    case 'set':
      return [...uses, ...assignments.slice(0, 1)];
    case 'endfor':
    case 'endwith':
    case 'endmacro':
      return [{ kind: 'close' }];
    default:
      return uses;
  }
}
