import { load } from 'js-yaml';
import { type Expr, emptyModule, type Module, PROPS, UNKNOWN } from './expr.ts';
import { readScript } from './read-script.ts';
import { importOf } from './script-reader.ts';
import { lineAt } from './syntax.ts';

export const MARKDOWN = /\.(md|mdx|markdown|mdown|mkdn|mkd|mdwn)$/;
export const SCRIPT = /\.[cm]?[jt]sx?$/;
const SINGLE_FILE_COMPONENT = /\.(vue|svelte)$/;

export const isReadable = (file: string): boolean =>
  file.endsWith('.astro') || [MARKDOWN, SCRIPT, SINGLE_FILE_COMPONENT].some((kind) => kind.test(file));

/** Astro's compiler takes a moment to start, and routes and settings never need it. */
const templates = () => import('./read-template.ts');

export async function readModule({ file, text }: { file: string; text: string }): Promise<Module> {
  const module = emptyModule(file);
  if (SCRIPT.test(file)) {
    readScript(module, { text, line: 1 });
    return module;
  }
  if (file.endsWith('.astro')) (await templates()).readTemplate(module, text);
  else if (MARKDOWN.test(file)) await readMarkdown(module, text);
  else readSingleFileComponent(module, text);
  module.locals.set(PROPS, { kind: 'argument', index: 0 });
  module.exports.set('default', { value: { kind: 'component' }, line: 1 });
  return module;
}

const blanked = (text: string): string => text.replace(/[^\n]/g, '');

async function readMarkdown(module: Module, text: string): Promise<void> {
  const [frontmatter = '', yaml = ''] = /^\s*---\n(.*?)\n---/s.exec(text) ?? [];
  if (module.file.endsWith('.mdx')) {
    // Without its code samples and import paragraphs, MDX reads as an Astro template. Blanking keeps the line numbers.
    const body = (blanked(frontmatter) + text.slice(frontmatter.length)).replace(
      /^ *(`{3,}|~{3,}).*?^ *\1|`[^`\n]*`/gms,
      blanked,
    );
    const markup = body.replace(/^(?:import|export) .*(?:\n.+)*/gm, (paragraph, offset: number) => {
      readScript(module, { text: paragraph, line: lineAt(body, offset) });
      return blanked(paragraph);
    });
    if (/<[A-Za-z]/.test(markup)) (await templates()).readTemplate(module, `<span/>${markup}`);
  }
  const layout = layoutIn(module, yaml);
  if (!layout) return;
  const line = lineAt(text, text.search(/^layout\b/m));
  module.locals.set('$Layout', importOf(module, layout, 'default', line));
  module.body = [
    {
      kind: 'element',
      tag: '$Layout',
      props: { kind: 'object', fields: [{ value: UNKNOWN, line }] },
      children: module.body,
      line,
    },
  ];
}

function layoutIn({ file, gaps }: Module, yaml: string): string | undefined {
  try {
    const { layout } = (load(yaml) ?? {}) as { layout?: unknown };
    return typeof layout === 'string' ? layout : undefined;
  } catch (error) {
    gaps.push({ file, line: 1, reason: `frontmatter is not YAML: ${(error as Error).message.split('\n')[0]}` });
    return undefined;
  }
}

/** Only the scripts are read, so everything that they declare counts as used by the template. */
function readSingleFileComponent(module: Module, text: string): void {
  for (const { 1: opening = '', 2: script = '', index } of text.matchAll(
    /^(<script\b(?:"[^"]*"|[^">])*>)(.*?)<\/script>/gms,
  )) {
    readScript(module, { text: script, line: lineAt(text, index + opening.length) });
  }
  const options = module.exports.get('default')?.value ?? UNKNOWN;
  const declared = [...module.locals].filter(([name, { kind }]) => kind !== 'import' || text.split(name).length > 2);
  module.body.push(options, ...declared.map(([name]): Expr => ({ kind: 'name', name })));
  const form = text.indexOf('<form');
  if (form >= 0)
    module.gaps.push({
      file: module.file,
      line: lineAt(text, form),
      reason: 'forms in Vue and Svelte templates',
      unread: true,
    });
}
