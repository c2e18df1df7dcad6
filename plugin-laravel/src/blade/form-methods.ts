import type { MarkupElement, Span } from 'webscope/plugin';
import { readPhp } from '../php/read-file.ts';
import type { Island } from './scan.ts';

interface Markup {
  text: string;
  islands: Island[];
  elements: MarkupElement[];
}

/** A field that names another method. */
interface Spoof {
  start: number;
  method: string;
  /** It is sent whenever its branch is shown, unlike `{{ $edit ? method_field('PUT') : '' }}` or a button. */
  isSure: boolean;
}

interface Directive {
  start: number;
  name: string;
}

const DIRECTIVE = /(?<![\w@])@(\w+)([ \t]*\()?/g;
const METHOD_FIELD = /\bmethod_field\(([^)]*)\)/g;
/** These may end in `@endif`. Any other block is known by its own end. */
const CONDITION = /^(if|unless|isset|empty|auth|guest|can|cannot|canany|env|production|hasSection|sectionMissing)$/;

/** The methods that a form may be sent with, as in `POST|PUT` when a condition surrounds `@method('PUT')`. */
export function methodsOf(form: NonNullable<MarkupElement['form']>, markup: Markup): string {
  const { text, islands, elements } = markup;
  // Branches that each open the form share one closing tag.
  const closed = elements.find((each) => each.start >= form.start && each.form && each.form.end < text.length);
  const span = { start: form.start, end: form.end < text.length ? form.end : (closed?.form?.end ?? form.end) };
  const attribute = (element: MarkupElement | undefined, name: string) => {
    const value = element?.attributes.get(name);
    return value && text.slice(value.start, value.end);
  };
  const code = islands.filter((island) => isIn(span, island));
  const fields = elements.filter((element) => isIn(span, element) && attribute(element, 'name') === '_method');
  const spoofs = [
    ...code.flatMap(spoofsIn),
    ...fields.map((field) => ({
      start: field.start,
      method: asMethod(attribute(field, 'value')),
      isSure: field.tag !== 'button',
    })),
  ];
  if (spoofs.length === 0) return form.method;
  const opening = elements.find(({ start }) => start === form.start);
  const own = fields.length > 0 ? asMethod(attribute(opening, 'method')) : form.method;
  // The branches of plain PHP are not followed. Code that is whole by itself has none around the markup.
  const hasPlainBranch = code.some((island) => island.kind === 'code' && !isWhole(island));
  const steps = [
    ...spoofs.map((spoof) => ({ ...spoof, isSure: spoof.isSure && !hasPlainBranch })),
    ...directivesIn(text, span, code),
  ].sort((one, other) => one.start - other.start);
  const methods = new Set(methodsAfter(own, steps));
  return methods.has('ANY') ? 'ANY' : [...methods].sort().join('|');
}

const isWhole = ({ code }: Island): boolean => !readPhp({ file: '', text: `<?php ${code} ?>` }).errorLine;

const isIn = (span: Span, { start }: { start: number }): boolean => span.start < start && start < span.end;

const asMethod = (written = ''): string => /^\s*(\w+)\s*$/.exec(written)?.[1]?.toUpperCase() ?? 'ANY';

function spoofsIn({ kind, name, code, start }: Island): Spoof[] {
  const named = (argument = '') => asMethod(/^\s*['"](\w+)['"]\s*$/.exec(argument)?.[1]);
  if (kind === 'directive' && name === 'method') return [{ start, method: named(code), isSure: true }];
  return [...(kind === 'comment' ? [] : code.matchAll(METHOD_FIELD))].map(([call, argument]) => ({
    start,
    method: named(argument),
    isSure: code.replace(/^\s*echo\b|;\s*$/g, '').trim() === call,
  }));
}

/** Those that make blocks, as `if`, `elseif`, `else` and `end`. */
function directivesIn(text: string, span: Span, code: Island[]): Directive[] {
  return [...text.slice(span.start, span.end).matchAll(DIRECTIVE)].flatMap(({ 1: name = '', 2: opens, index }) => {
    const start = span.start + index;
    if (code.some((island) => isIn(island, { start })) || /^(end)?(php|verbatim|section)$/.test(name)) return [];
    if (name.startsWith('end')) return { start, name: 'end' };
    if (name === 'else' || (name === 'empty' && !opens)) return { start, name: 'else' };
    if (/^(else|case$|default$)/.test(name)) return { start, name: 'elseif' };
    return CONDITION.test(name) || text.includes(`@end${name}`) ? { start, name: 'if' } : [];
  });
}

/** Takes every way through the blocks. A branch with no methods is one that this form's tag rules out. */
function methodsAfter(own: string, steps: (Spoof | Directive)[]): string[] {
  let methods = [own];
  const blocks: { untaken: string[]; ended: string[] }[] = [];
  for (const step of steps) {
    if ('method' in step) methods = methods.length === 0 ? [] : [...(step.isSure ? [] : methods), step.method];
    else if (step.name === 'if') blocks.push({ untaken: methods, ended: [] });
    else {
      const { untaken, ended } = blocks.pop() ?? { untaken: [], ended: [] };
      const taken = [...new Set([...ended, ...methods])];
      if (step.name !== 'end') blocks.push({ untaken: step.name === 'else' ? [] : untaken, ended: taken });
      methods = step.name === 'end' ? [...new Set([...taken, ...untaken])] : untaken;
    }
  }
  return [...methods, ...blocks.flatMap(({ untaken, ended }) => [...untaken, ...ended])];
}
