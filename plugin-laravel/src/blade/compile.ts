import { Parser } from 'htmlparser2';
import { camel } from '../php/words.ts';
import { type Island, scanBlade } from './scan.ts';

/** A statement, placed where the code that it came from starts. */
interface Statement {
  start: number;
  php: string;
}

interface Attribute {
  start: number;
  end: number;
}

/** Calls to functions with this prefix stand for directives, components and requests. */
export const DIRECTIVE = 'blade__';

const PHP_DIRECTIVE =
  /^(if|elseif|unless|isset|empty|while|switch|case|can\w*|elsecan\w*|include\w*|extends\w*|each|component|inject|props|json|js|class|style|checked|selected|disabled|readonly|required|section|yield|slot|lang|choice|livewire|php|break|continue)$/;
const MASK = '~';
const FORM = /^(\w+[-:].*)?form$/;
const SCRIPT_SUBMITS = /^(@|x-on:|v-on:|on)submit\b/;
const SENDS = /^(:?action|(data-)?hx-(get|post|put|patch|delete)|wire:submit.*)$/;
const UNKNOWN_TARGET = 'forms with no known target';

/** Turns a template into flat PHP with the same line numbers. Its blocks are not kept, so they need not balance. */
export function compileBlade(text: string): string {
  const islands = scanBlade(text);
  const statements = [...islands.flatMap(compileIsland), ...compileTags(text, islands)].sort(
    (a, b) => a.start - b.start,
  );
  let output = '<?php ';
  let [position, wanted, written] = [0, 0, 0];
  for (const { start, php } of statements) {
    wanted += countLines(text.slice(position, start));
    position = start;
    output += '\n'.repeat(Math.max(0, wanted - written)) + php;
    written = Math.max(written, wanted) + countLines(php);
  }
  return output;
}

const countLines = (text: string): number => text.split('\n').length - 1;

function compileIsland({ kind, name = '', code, codeStart: start }: Island): Statement[] {
  if (kind === 'comment' || !code.trim()) return [];
  // laravelcollective/html and spatie/laravel-html write the tag themselves.
  if (kind === 'echo' && /\bForm::(open|model)\(|\bhtml\(\)->(modelF|f)orm\(/.test(code))
    return [{ start, php: `${DIRECTIVE}unread(${quote(UNKNOWN_TARGET)}); ${code} ?><?php ` }];
  // A closing tag ends a trailing line comment, and stands for a semicolon.
  if (kind !== 'directive') return [{ start, php: `${code} ?><?php ` }];
  if (name === 'foreach' || name === 'forelse') return [{ start, php: `foreach (${code}) {}` }];
  if (name === 'for') return [{ start, php: `for (${code}) {}` }];
  // CSS and Alpine have their own words that start with `@`.
  return PHP_DIRECTIVE.test(name) || /^[\s!]*\$\w/.test(code) ? [{ start, php: `${DIRECTIVE}${name}(${code});` }] : [];
}

function compileTags(text: string, islands: Island[]): Statement[] {
  const statements: Statement[] = [];
  const echoes = new Map(islands.map((island) => [island.start, island]));
  let attributes = new Map<string, Attribute>();
  let tagStart = 0;
  const masked = mask(text, islands);
  const request = (method: string, { start, end }: Attribute) => {
    const url = concatenation(text, start, end, echoes);
    statements.push({ start: end, php: `${DIRECTIVE}request(${quote(method.toUpperCase())}, ${url});` });
  };
  const unread = (what: string) => statements.push({ start: tagStart, php: `${DIRECTIVE}unread(${quote(what)});` });
  const parser: Parser = new Parser(
    {
      onopentagname() {
        attributes = new Map();
        tagStart = parser.startIndex;
      },
      onattribute(name, value, quoteMark) {
        const end =
          masked.indexOf(`${quoteMark ?? ''}${value}`, parser.startIndex + name.length) +
          value.length +
          (quoteMark ? 1 : 0);
        attributes.set(name, { start: end - value.length, end });
      },
      onopentag(tag) {
        const source = (name: string) => text.slice(attributes.get(name)?.start ?? 0, attributes.get(name)?.end ?? 0);
        // A component has a default method of its own.
        const method = source('method') || (tag === 'form' ? '' : 'ANY');
        for (const [name, attribute] of attributes) {
          if (/^(data-)?hx-(get|post|put|patch|delete)$/.test(name)) request(name.replace(/.*-/, ''), attribute);
          else if (name === 'href' && (tag === 'a' || tag.startsWith('x-'))) request('GET', attribute);
          else if (name === 'formaction')
            request(source('formmethod') || formMethod(text, text.lastIndexOf('<form', tagStart)), attribute);
          else if (name === 'action' && FORM.test(tag)) request(formMethod(text, tagStart, method), attribute);
          else if (name === ':action' && tag !== 'form' && FORM.test(tag)) {
            const verb = quote(formMethod(text, tagStart, method).toUpperCase());
            statements.push({ start: attribute.end, php: `${DIRECTIVE}request(${verb}, ${flat(source(name))});` });
          } else if (tag.startsWith('x-') && name === ':href')
            statements.push({ start: attribute.end, php: `${DIRECTIVE}request('GET', ${flat(source(name))});` });
        }
        const has = (pattern: RegExp) => [...attributes.keys()].some((name) => pattern.test(name));
        const isAimed = has(SENDS) && !(tag === 'form' && attributes.has(':action'));
        // A component's own form is aimed by the tag that uses it.
        const passesOn = text.slice(tagStart, parser.endIndex).includes('$attributes');
        const callsLivewire = /\$wire\b|wire:click/.test(text.slice(tagStart, parser.endIndex));
        if (!isAimed && !passesOn && !callsLivewire && (tag === 'form' || has(SCRIPT_SUBMITS))) {
          const verb = formMethod(text, tagStart, method).toUpperCase();
          if (has(SCRIPT_SUBMITS) || has(/^:action$/) || !attributes.has('method')) unread(UNKNOWN_TARGET);
          else if (verb !== 'DIALOG')
            statements.push({ start: tagStart, php: `${DIRECTIVE}request(${quote(verb)}, '');` });
        }
        if (/^(x-|livewire:(?!styles|scripts))/.test(tag))
          statements.push({ start: tagStart, php: component(tag, attributes, text) });
      },
    },
    { decodeEntities: false, lowerCaseAttributeNames: false },
  );
  parser.end(masked);
  return statements;
}

/** Hides the PHP from the HTML parser, keeping every offset. */
function mask(text: string, islands: Island[]): string {
  let masked = '';
  for (const { start, end, kind } of islands)
    masked += text.slice(masked.length, start) + (kind === 'echo' ? MASK : ' ').repeat(end - start);
  return masked + text.slice(masked.length);
}

/** An attribute's value as one PHP expression, on one line. Unknown when a directive chooses it. */
function concatenation(text: string, start: number, end: number, islands: Map<number, Island>): string {
  const parts: string[] = [];
  let literal = '';
  for (let index = start; index < end; index++) {
    const island = islands.get(index);
    if (island && island.kind !== 'echo') return '$unknown';
    if (island) {
      parts.push(quote(literal), `(${flat(island.code)})`);
      [literal, index] = ['', island.end - 1];
    } else literal += text[index];
  }
  return [...parts, quote(literal)].filter((part) => part !== "''").join(' . ') || "''";
}

/** The method that a form spoofs, else the one that it declares. */
function formMethod(text: string, start: number, declared?: string): string {
  const end = text.slice(start).search(/<\/(x-[\w.:-]*)?form|$/i);
  const form = text.slice(start, start + end);
  const spoofed =
    /(?:@method|method_field)\(\s*['"](\w+)|name=["']_method["'][^>]*value=["'](\w+)|value=["'](\w+)["'][^>]*name=["']_method/.exec(
      form,
    );
  if (spoofed) return spoofed.slice(1).find(Boolean) ?? 'ANY';
  const method = declared ?? /\smethod=["'](\w+)/.exec(form)?.[1] ?? '';
  return /_method|@method|method_field/.test(form) || /\W/.test(method) ? 'ANY' : method || 'GET';
}

function component(tag: string, attributes: Map<string, Attribute>, text: string): string {
  let position: number | undefined;
  const bound = [...attributes].flatMap(([name, { start, end }]) => {
    if (name.startsWith(':$')) return `${quote(name.slice(2))} => ${name.slice(1)}`;
    if (!/^:\w/.test(name) || start === end) return [];
    const lines = '\n'.repeat(countLines(text.slice(position ?? text.lastIndexOf(`<${tag}`, start), start)));
    position = start;
    return `${lines}${quote(camel(name.slice(1)))} => ${flat(text.slice(start, end))}`;
  });
  const [directive, name] = tag.startsWith('x-') ? ['tag', tag.slice(2)] : ['livewire', tag.slice('livewire:'.length)];
  return `${DIRECTIVE}${directive}(${quote(name)}, [${bound.join(', ')}]);`;
}

const quote = (text: string): string => `'${flat(text).replaceAll(/[\\']/g, '\\$&')}'`;

const flat = (code: string): string => code.replaceAll('\n', ' ');
