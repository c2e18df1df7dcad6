import type { DotenvDialect } from '../api/context.ts';

type Variables = Record<string, string>;

const CONTROLS: Variables = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const unescaped = (pair: string): string => CONTROLS[pair.slice(1)] ?? pair.slice(1);

/** The variables of files with a reference, such as `${HOME}`, that the process's environment had to answer. */
export const restOnProcess = new WeakSet<Variables>();

type Outside = (name: string) => string | undefined;

function withProcess(parse: (outside: Outside) => Variables): Variables {
  let isAsked = false;
  const variables = parse((name) => {
    isAsked = true;
    return process.env[name];
  });
  if (isAsked) restOnProcess.add(variables);
  return variables;
}

/** The libraries disagree on quotes, `#` and references, so a password can differ between them. */
export async function parseDotenv(file: string, text: string, dialect?: DotenvDialect): Promise<Variables> {
  const lines = text.replaceAll('\r', '\n');
  if (dialect === 'php') return withProcess((outside) => asPhpdotenv(file, lines, outside));
  if (dialect === 'python') return withProcess((outside) => asPythonDotenv(lines, outside));
  if (dialect === 'django-environ') return asDjangoEnviron(lines);
  if (dialect === 'python-decouple') return asDecouple(lines);
  // Bundled, a CommonJS package has only a default export.
  loading ??= import('dotenv');
  const { default: dotenv } = await loading;
  return dotenv.parse(text);
}

/** Even a repeated import costs more than parsing. */
let loading: Promise<{ default: typeof import('dotenv') }> | undefined;

const PHP_NAME = /^(?:export\s+)?(["']?)([\p{Ll}\p{Lu}\p{M}\p{N}_.]+)\1$/u;
// To PHP, a no-break space is no white space.
const PHP_VALUE = /^[\t-\r ]*(?:'([^']*)'|"((?:[^"\\]|\\["\\$fnrtv])*)"|([^\t-\r #'"][^\t-\r #]*))?[\t-\r ]*(?:#.*)?$/s;

const quotesIn = (line: string): number => line.replace(/\\[\\"]/g, '').split('"').length - 1;

/** As phpdotenv does, it rejects the whole file for one bad line. The error never repeats the line. */
function asPhpdotenv(file: string, text: string, outside: Outside): Variables {
  const variables = new Map<string, string>();
  const resolve = (rest: string) =>
    rest.replace(/^\$\{([\w.]+)\}/, (whole, name: string) => variables.get(name) ?? outside(name) ?? whole);
  // From the right, so that a reference can be part of another's name.
  const expand = (pieces: string[] | null, decode: (piece: string) => string) =>
    (pieces ?? []).reduceRight((tail, piece) => (piece === '$' ? resolve(`$${tail}`) : decode(piece) + tail), '');

  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const place = `${file}:${index + 1}`;
    let entry = lines[index] ?? '';
    let isOpen = /^[^#]*="/.test(entry) && quotesIn(entry) < 2;
    while (isOpen && ++index < lines.length) {
      entry += `\n${lines[index]}`;
      isOpen = quotesIn(lines[index] ?? '') === 0;
    }
    if (/^\s*(#|$)/.test(entry)) continue;

    const [, before = entry, after] = /^\s*([^=]*?)\s*=(.*)$/s.exec(entry) ?? [];
    const name = PHP_NAME.exec(before)?.[2];
    if (name === undefined) throw new Error(`${place} is not NAME=value.`);
    const [isValid, single, double, bare = ''] = PHP_VALUE.exec(after ?? '') ?? [];
    if (isValid === undefined) {
      throw new Error(`${place} has a space outside quotes, an unclosed quote or an unknown escape in ${name}.`);
    }
    if (after === undefined) variables.delete(name);
    else if (double === undefined) variables.set(name, single ?? expand(bare.match(/\$|[^$]+/g), (piece) => piece));
    else
      variables.set(
        name,
        expand(double.match(/\\.|\$|[^\\$]+/gs), (piece) => piece.replace(/^\\./, unescaped)),
      );
  }
  return Object.fromEntries(variables);
}

/** As python-dotenv does, it passes over what it cannot read, to the end of that line. */
function asPythonDotenv(text: string, outside: Outside): Variables {
  const variables = new Map<string, string | undefined>();
  let position = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) position = pattern.lastIndex;
    return match?.[1];
  };
  const takeValue = () => {
    if (text[position] === "'") return take(/'((?:\\.|[^'\\])*)'/sy)?.replace(/\\[\\']/g, unescaped);
    if (text[position] === '"') return take(/"((?:\\.|[^"\\])*)"/sy)?.replace(/\\[\\'"abfnrtv]/g, unescaped);
    if (text[position] === '#' && text[position - 1] !== '=') return '';
    return take(/([^\n]*)/y)
      ?.replace(/\s#.*/s, '')
      .trimEnd();
  };
  const expand = (value?: string) =>
    value?.replace(/\$\{([^}:]*)(?::-([^}]*))?\}/g, (_whole, name: string, fallback = '') =>
      variables.has(name) ? (variables.get(name) ?? '') : (outside(name) ?? fallback),
    );

  while (position < text.length) {
    take(/\s*(?:export[^\S\n]+)?/y);
    const name = take(text[position] === "'" ? /'([^']+)'/y : /([^=#\s]+)/y);
    const hasValue = name !== undefined && take(/[^\S\n]*(=)[^\S\n]*/y) !== undefined;
    const value = hasValue ? takeValue() : undefined;
    const isWhole = /^\s*(#|$)/.test(take(/([^\n]*)\n?/y) ?? '');
    if (name !== undefined && isWhole) variables.set(name, expand(value));
  }
  return Object.fromEntries([...variables].filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** No space around `=`, no comment after a value and no reference inside one. */
function asDjangoEnviron(text: string): Variables {
  const entries = [...text.matchAll(/^(?:export )?(\w+)=(.*)$/gm)].map(([, name, written = '']) => {
    const value = written.replace(/^'(.*)'$/, '$1');
    return [
      name,
      /^"(.*)"$/.exec(value)?.[1]?.replace(/\\(.)/g, (pair, sign) => ('rnt'.includes(sign) ? pair : sign)) ?? value,
    ];
  });
  return Object.fromEntries(entries);
}

/** No `export`, no escapes, no comment after a value and no references. */
function asDecouple(text: string): Variables {
  const entries = text.split('\n').flatMap((line) => {
    const [, name, value = ''] = /^(?!#)([^=]*)=(.*)$/s.exec(line.trim()) ?? [];
    return name === undefined ? [] : [[name.trim(), value.trim().replace(/^(["'])(.*)\1$/s, '$2')]];
  });
  return Object.fromEntries(entries);
}
