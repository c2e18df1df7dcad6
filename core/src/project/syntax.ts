import { createRequire } from 'node:module';
import { extname } from 'node:path';
import type { Node, Parser } from 'web-tree-sitter';
import type { Language, Syntax } from '../api/context.ts';
import { MOST_LEVELS, nestedTooDeeply } from '../api/nesting.ts';

const LANGUAGES: Record<string, Language> = {
  '.php': 'php',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.js': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.jsx': 'javascript',
  '.py': 'python',
  '.pyi': 'python',
  '.go': 'go',
  '.rs': 'rust',
  '.java': 'java',
  '.cs': 'c-sharp',
  '.rb': 'ruby',
};

// A tree takes some fifty times its text in WebAssembly memory, which never shrinks.
export const MOST_PARSED_MEGABYTES = 1;

export const languageOf = (file: string): Language | undefined => LANGUAGES[extname(file).toLowerCase()];

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;
const parsers = new Map<Language, Promise<Parser>>();

async function createParser(language: Language): Promise<Parser> {
  runtime ??= import('web-tree-sitter').then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const { Parser, Language } = await runtime;
  const grammar = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`);
  const loaded = await Language.load(grammar);
  // V8 interns a property key, so readers compare node types by pointer. That saves a tenth of reading a tree.
  loaded.types = loaded.types.map((type) => Object.keys({ [type]: true })[0] as string);
  return new Parser().setLanguage(loaded);
}

export function parserFor(language: Language): Promise<Parser> {
  const parser = parsers.get(language) ?? createParser(language);
  parsers.set(language, parser);
  return parser;
}

interface Code {
  file: string;
  text: string;
  language: Language;
}

/** Lends a syntax tree to `read`. Trees live in WebAssembly memory, which is only freed by hand. */
function lendTree<Result>(parser: Parser, { file, text, language }: Code, read: (syntax: Syntax) => Result): Result {
  const tree = parser.parse(text);
  if (!tree) throw new Error(`${file || 'The text'} could not be parsed as ${language}.`);
  let result: Result | undefined;
  try {
    result = read({ file, text, root: tree.rootNode });
    return result instanceof Promise ? (result.finally(() => tree.delete()) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) tree.delete();
  }
}

export const withSyntax = async <Result>(code: Code, read: (syntax: Syntax) => Result): Promise<Result> =>
  lendTree(await parserFor(code.language), code, read);

export function refuseLarge(subject: string, code: string): void {
  if (code.length > MOST_PARSED_MEGABYTES * 2 ** 20)
    throw new Error(`${subject} is too large to analyse; the limit is ${MOST_PARSED_MEGABYTES} MB.`);
}

/** Lends a tree too, but refuses code that is too large or too deep to analyse. */
export function withinLimits<Result>(parser: Parser, code: Code, read: (syntax: Syntax) => Result): Result {
  const subject = code.file || 'The code';
  refuseLarge(subject, code.text);
  return lendTree(parser, code, (syntax) => {
    if (isDeeperThan(MOST_LEVELS, syntax.root)) throw nestedTooDeeply(subject);
    return read(syntax);
  });
}

/** Only a node with more descendants than there are levels left can be too deep, so few are visited. */
function isDeeperThan(levels: number, node: Node): boolean {
  return (
    node.descendantCount > levels &&
    (levels === 0 || node.namedChildren.some((child) => isDeeperThan(levels - 1, child)))
  );
}
