import type { ReadMarkup, Span } from 'webscope/plugin';
import { camel } from '../php/words.ts';
import { methodsOf } from './form-methods.ts';
import { type Island, scanBlade } from './scan.ts';

/** A statement, placed where the code that it came from starts. */
interface Statement {
  start: number;
  php: string;
}

/** Calls to functions with this prefix stand for directives, components and requests. */
export const DIRECTIVE = 'blade__';

const PHP_DIRECTIVE =
  /^(if|elseif|unless|isset|empty|while|switch|case|can\w*|elsecan\w*|include\w*|extends\w*|each|component|inject|props|json|js|class|style|checked|selected|disabled|readonly|required|section|yield|slot|lang|choice|livewire|php|break|continue)$/;
const UNKNOWN_TARGET = 'forms with no known target';

/** Turns a template into flat PHP with the same line numbers. Its blocks are not kept, so they need not balance. */
export function compileBlade(text: string, readMarkup: ReadMarkup): string {
  const islands = scanBlade(text);
  const statements = [...islands.flatMap(compileIsland), ...compileTags(text, islands, readMarkup)].sort(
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

function compileTags(text: string, islands: Island[], readMarkup: ReadMarkup): Statement[] {
  const byStart = new Map(islands.map((island) => [island.start, island]));
  const elements = readMarkup(
    text,
    islands.map(({ start, end, kind }) => ({ start, end, prints: kind === 'echo' })),
  );
  return elements.flatMap((element) => {
    const { tag, attributes, form, start } = element;
    const source = (span?: Span) => text.slice(span?.start ?? 0, span?.end ?? 0);
    const request = (method: string, url: string, at: number): Statement => ({
      start: at,
      php: `${DIRECTIVE}request(${quote(method)}, ${url});`,
    });
    const ofForm = (method: string) => (form ? methodsOf(form, { text, islands, elements }) : method);
    // On a component these are PHP; on a plain tag they are Alpine's.
    const bound = (name: string) => (/[-:]/.test(tag) ? attributes.get(name) : undefined);
    const [action, href] = [
      form?.start === start ? bound(':action') : undefined,
      tag.startsWith('x-') ? bound(':href') : undefined,
    ];
    // A component's own form is aimed by the tag that uses it, and Livewire's by its action.
    const isAimedElsewhere =
      bound(':action') !== undefined || /\$attributes|\$wire\b|wire:(click|submit)/.test(source(element));
    const statements = element.requests.flatMap(({ method, target }): Statement[] => {
      if (typeof target === 'object') {
        const submits =
          target === attributes.get('action') ||
          (target === attributes.get('formaction') && !attributes.has('formmethod'));
        return [
          request(
            submits ? ofForm(method) : method,
            concatenation(text, target.start, target.end, byStart),
            target.end,
          ),
        ];
      }
      if (isAimedElsewhere) return [];
      return [
        target === 'page'
          ? request(ofForm(method), "''", start)
          : { start, php: `${DIRECTIVE}unread(${quote(UNKNOWN_TARGET)});` },
      ];
    });
    if (action) statements.push(request(ofForm(form?.method ?? 'ANY'), flat(source(action)), action.end));
    if (href) statements.push(request('GET', flat(source(href)), href.end));
    if (/^(x-|livewire:(?!styles|scripts))/.test(tag))
      statements.push({ start, php: component(tag, attributes, text) });
    return statements;
  });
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

function component(tag: string, attributes: Map<string, Span>, text: string): string {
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
