import { load } from 'js-yaml';
import type { Compiled, Compiler } from 'webscope/script';
import { withAstroCompiler } from './astro-compiler.ts';
import { blanked, lineAt } from './markup.ts';

/** Markdown and MDX: the markup of MDX, inside the layout that the frontmatter names. */
export const compileMarkdown: Compiler = ({ file, text }, onError) => {
  const [frontmatter = '', yaml = ''] = /^\s*---\n(.*?)\n---/s.exec(text) ?? [];
  const compiled = file.endsWith('.mdx')
    ? compileMdx(file, blanked(frontmatter) + text.slice(frontmatter.length))
    : { scripts: [] };
  try {
    const { layout } = (load(yaml) ?? {}) as { layout?: unknown };
    if (typeof layout !== 'string') return compiled;
    const line = lineAt(text, text.search(/^layout\b/m));
    const code = `import $Layout from ${JSON.stringify(layout)}; <$Layout {...$frontmatter} />`;
    compiled.scripts.unshift({ text: code, line, language: 'jsx', isSetup: true });
  } catch (error) {
    onError(`frontmatter is not YAML: ${(error as Error).message.split('\n')[0]}`, 1);
  }
  return compiled;
};

/** Without its code samples and import paragraphs, MDX reads as an Astro template. Blanking keeps the line numbers. */
function compileMdx(file: string, text: string): Compiled {
  const scripts: Compiled['scripts'] = [];
  const body = text.replace(/^ *(`{3,}|~{3,}).*?^ *\1|`[^`\n]*`/gms, blanked);
  const markup = body.replace(/^(?:import|export) .*(?:\n.+)*/gm, (paragraph, offset: number) => {
    scripts.push({ text: paragraph, line: lineAt(body, offset), language: 'jsx', isSetup: true });
    return blanked(paragraph);
  });
  const template = /<[A-Za-z]/.test(markup) ? withAstroCompiler({ file, text: `<span/>${markup}` }) : undefined;
  return { ...template, scripts: [...scripts, ...(template?.scripts ?? [])] };
}

/** Of a Vue or Svelte island, only the scripts are read. */
export const compileIsland: Compiler = ({ text }) => ({
  scripts: [...text.matchAll(/^(<script\b(?:"[^"]*"|[^">])*>)(.*?)<\/script>/gms)].map(
    ({ 1: opening = '', 2: script = '', index }) => ({
      text: script,
      line: lineAt(text, index + opening.length),
      language: 'ts',
      isSetup: true,
    }),
  ),
});
