import { Parser } from 'htmlparser2';
import type { Language } from '../../api/context.ts';
import { codeSymbols } from './code.ts';
import type { CodeSymbol } from './symbol.ts';

interface Script {
  start: number;
  end: number;
  language: Language;
}

const SCRIPT_TYPE = /^(module|.*(java|ecma|type)script|text\/babel)?$/i;

/** The declarations in a component's or a page's scripts. */
export async function embeddedSymbols(text: string, isAstro: boolean): Promise<CodeSymbol[]> {
  const frontmatter = isAstro ? frontmatterOf(text) : undefined;
  const tags = scriptTags(text, frontmatter?.end ?? 0, isAstro ? 'typescript' : 'javascript');
  let symbols: CodeSymbol[] = [];
  for (const { start, end, language } of frontmatter ? [frontmatter, ...tags] : tags) {
    const linesBefore = text.slice(0, start).split('\n').length - 1;
    symbols = symbols.concat(await codeSymbols({ text: text.slice(start, end), language }, linesBefore));
  }
  return symbols;
}

function frontmatterOf(text: string): Script | undefined {
  const start = /^\s*---/.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf('\n---', start);
  return start === undefined || end < 0 ? undefined : { start, end, language: 'typescript' };
}

function scriptTags(text: string, from: number, usual: Language): Script[] {
  const scripts: Script[] = [];
  let current: Script | undefined;
  const parser: Parser = new Parser(
    {
      onopentag(name, { lang, type = '' }) {
        if (name !== 'script' || !SCRIPT_TYPE.test(type)) return;
        const start = from + parser.endIndex + 1;
        const language = lang === 'tsx' ? 'tsx' : lang === 'ts' || lang === 'typescript' ? 'typescript' : usual;
        current = { start, end: start, language };
      },
      ontext(content) {
        if (current) current.end += content.length;
      },
      onclosetag() {
        if (current && current.end > current.start) scripts.push(current);
        current = undefined;
      },
    },
    { recognizeSelfClosing: true, decodeEntities: false },
  );
  parser.end(text.slice(from));
  return scripts;
}
