import type { Compiled, Compiler } from 'webscope/script';
import { withAstroCompiler } from './astro-compiler.ts';
import { blanked, keeps, lineAt } from './markup.ts';

const PARTS = /^(?:(\s*)---(\n.*?)(?<=\n)---(?=\s|$))?(.*)$/s;
/** A comment, a doctype, or a style or script with plain attributes, at the start of a line. */
const RAW_TEXT =
  /^[ \t]*<(?:!--.*?--|!(?:doctype|DOCTYPE)[^>]*|(style|script)((?: [\w:-]+(?:="\w*")?)*)>(.*?)<\/\1)>/gms;
/** What JSX may accept with another meaning: other raw text, a later frontmatter, and entities in an attribute. */
const NOT_AS_IN_JSX = /<(?:script(?! embedded=)|style|math)\b|is:raw|^[ \t]*---|=["'][^"']*&#?\w+;/m;
const MARKUP_AS_TEXT = /<(?:textarea|iframe|title)\b[^>]*>[^<]*<(?!\/)/;
const ATTRIBUTE = /\s+(?:[\w:-]+(?:="[^"]*"|=\{[^{}]*\})?|\{([\w$]+)\}|\{\.\.\.[^{}]*\})/g;
const TAG_START = new RegExp(String.raw`<[A-Za-z][\w.-]*(?:${ATTRIBUTE.source})+`, 'g');

/**
 * Most markup is JSX once its scripts and styles are taken out, and reading it so takes a fraction of the time that Astro's
 * compiler does. That reads the rest, such as `<br>` with no slash.
 */
export const compileAstro: Compiler = (source) => {
  const [, before = '', frontmatter = '', rest = ''] = PARTS.exec(source.text) ?? [];
  const start = source.text.length - rest.length;
  const embedded: Compiled['embedded'] = [];
  const markup = rest.replace(RAW_TEXT, (whole, tag: string, attributes: string, text: string, offset: number) => {
    if (tag !== 'script') return blanked(whole);
    if (/type|src/.test(attributes) || endsInSample(rest.slice(0, offset))) return whole;
    const index = embedded.push({ text, line: lineAt(source.text, start + offset), language: 'ts' }) - 1;
    return `<script embedded={${index}} />${blanked(whole)}`;
  });
  if (NOT_AS_IN_JSX.test(markup) || MARKUP_AS_TEXT.test(markup)) return withAstroCompiler(source);
  const jsx = `<>${markup.replace(TAG_START, withoutShorthands)}</>`;
  const scripts = [
    { text: frontmatter, line: lineAt(before, before.length), language: 'ts', isSetup: true },
    { text: jsx, line: lineAt(source.text, start), language: 'tsx', isSetup: true, keeps },
  ];
  return { scripts: scripts.filter(({ text }) => text), embedded, otherwise: withAstroCompiler };
};

/** Inside a template literal or a comment, a script is only text. */
const endsInSample = (text: string): boolean =>
  text.split('`').length % 2 === 0 || text.lastIndexOf('/*') > text.lastIndexOf('*/');

/** `<Card {title}` is `<Card title={title}`. */
const withoutShorthands = (tag: string): string =>
  tag.replace(ATTRIBUTE, (attribute, name?: string) => (name ? attribute.replace('{', () => `${name}={`) : attribute));
