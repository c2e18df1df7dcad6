import { camel } from '../php/words.ts';

/** What a template asks of the Livewire component around it. */
export interface Wire {
  /** `maybe`: a word that is an action only if the component has one by that name. `opens`: a modal component. */
  kind: 'action' | 'maybe' | 'computed' | 'property' | 'event' | 'opens';
  name: string;
  line: number;
  /** The Blade prop that a `maybe` is given as, or that a `computed` is read from. */
  prop?: string;
  /** `$parent.save()` */
  isParents?: boolean;
}

const VALUE = String.raw`\s*=\s*(?:"((?:\{\{.*?\}\}|[^"])*)"|'((?:\{\{.*?\}\}|[^'])*)'|(\w+))`;
const BINDING = new RegExp(String.raw`\bwire:([\w:-]+)[\w.-]*${VALUE}`, 'gs');
const CALLS_NOTHING =
  /^(key|loading|target|navigate|ignore|confirm|dirty|offline|show|text|transition|current|cloak|stream|replace|ref|bind|id|island|sort:|sortable-group)/;
const CALL = /^\s*(\$parent\.)?(\w+)\s*(\(|;|$)/;
/** A Blade component is told which action to bind: `<x-confirm action="delete">`. */
const NAMES_AN_ACTION = /\s(?!wire:)([\w:-]*(?:action|method|click|submit|save|confirm)[\w-]*)=["']{1,2}(\w+)[("']/gi;
const IN_SCRIPT: [Wire['kind'], RegExp][] = [
  ['action', /(?:\$wire|@this)\.\$?call\(\s*['"](\w+)/g],
  ['computed', /(?:\$wire|@this)(?:\.\$?call\(\s*(?:['"`]\{\{|[^'"\s])|\[)()/g],
  ['maybe', /(?:\$wire|@this)\.(\w+)/g],
  ['property', /(?:\$set|\$toggle|(?:\$wire|@this)\.set|entangle)\(\s*['"]([\w.]+)/g],
  ['event', /(?:\$|\.)(?:dispatch|emit)(?:Self|Up|To\(\s*['"][^'"]+['"]\s*,|)\(?\s*['"]([\w.:-]+)/g],
  ['opens', /open\w*\\?['"]\s*,\s*\{\s*['"]?component['"]?:\s*\\?['"]([\w.:-]+)/g],
  ['opens', /['"]openModal['"]\s*,\s*['"]([\w.:-]+)/g],
];

export function wiresIn(template: string): Wire[] {
  const text = template.replaceAll(/\{\{--.*?--\}\}|<!--.*?-->/gs, (comment) => comment.replaceAll(/[^\n]/g, ''));
  const lineAt = ({ index }: { index: number }) => text.slice(0, index + 1).split('\n').length;
  const bound = [...text.matchAll(BINDING)].flatMap((match): Wire[] => {
    const [written, directive = '', ...values] = match;
    const [value, line] = [values.find(Boolean) ?? '', lineAt(match)];
    if (CALLS_NOTHING.test(directive) || /^wire:sortable\.\w/.test(written)) return [];
    if (directive === 'model') return [{ kind: 'property', name: /^[\w.]*/.exec(value)?.[0] ?? '', line }];
    const [, parent, name] = CALL.exec(value) ?? [];
    if (name) return [{ kind: 'action', name, line, isParents: Boolean(parent) }];
    if (!/^\s*\w*(\{\{|\{!!|@)/.test(value)) return [];
    const choices = [...value.matchAll(/(?:['"]|\)\s)(\w+)(?=['"(\s])/g)].map(([, choice = '']) => choice);
    const isChoice = /^[^?]*\?\s*['"][^:]*:\s*['"]/.test(value);
    return [
      ...choices.map((choice): Wire => ({ kind: 'maybe', name: choice, line })),
      ...(isChoice
        ? []
        : [{ kind: 'computed' as const, name: '', line, prop: /^\s*\{\{\s*\$(\w+)\s*\}\}/.exec(value)?.[1] }]),
    ];
  });
  const scripted = IN_SCRIPT.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map((match) => ({ kind, name: match[1] ?? '', line: lineAt(match) })),
  );
  const given = [...text.matchAll(NAMES_AN_ACTION)].map(
    (match): Wire => ({ kind: 'maybe', name: match[2] ?? '', line: lineAt(match), prop: camel(match[1] ?? '') }),
  );
  return [...bound, ...scripted, ...given];
}
