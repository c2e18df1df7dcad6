import type { Node } from './ast.ts';
import { readExpression } from './read-expression.ts';
import { sharedText } from './shared-text.ts';
import { NOTHING, type Source } from './source.ts';
import { IDENTIFIER } from './tokens.ts';

const LABEL = new RegExp(String.raw`[ \t]*(['"]?)(${IDENTIFIER})\1\n`, 'y');
const VARIABLE = new RegExp(
  String.raw`\$\{(${IDENTIFIER})\}|\$(${IDENTIFIER})(?:\??->(${IDENTIFIER})|\[(\$?)([-\w\x80-\uffff]+)\])?`,
  'y',
);
/** Skips an escape, and stops at whatever puts a value in. */
const STOPS = String.raw`\\[\\"$\`{]|\{\$|\$[{A-Za-z_\x80-\uffff]`;
const IN_QUOTES: Record<string, RegExp> = {
  '"': new RegExp(`${STOPS}|(?<closing>")`, 'g'),
  '`': new RegExp(`${STOPS}|(?<closing>\`)`, 'g'),
};

/** One in single quotes. */
export function readString(source: Source): Node {
  const { line } = source;
  const text = source.code.slice(source.start + 1, source.end - 1);
  source.next();
  return { kind: 'literal', value: sharedText(text.includes('\\') ? text.replaceAll(/\\([\\'])/g, '$1') : text), line };
}

/** One in double quotes or backticks, or a heredoc. An escape such as `\n` stays as it is written. */
export function readInterpolated(source: Source): Node {
  const opening = openingOf(source);
  if (!opening) {
    source.fail();
    source.next();
    return NOTHING;
  }
  const { code } = source;
  const { stops, isRaw } = opening;
  const parts: Node[] = [];
  let from = opening.end;
  const line = source.lineAt(from);
  const addText = (to: number) => {
    const text = code.slice(from, to);
    const value = sharedText(isRaw ? text : text.replaceAll(/\\([\\"$])/g, '$1'));
    if (value) parts.push({ kind: 'literal', value, line: source.lineAt(from) });
  };
  // A heredoc that is empty closes at the line end that opened it.
  let stop = stopFrom(stops, code, from - 1 + Number(!source.is('<<<')));
  for (; stop && stop.groups?.closing === undefined; stop = stopFrom(stops, code, Math.max(from, stop.index + 2))) {
    if (stop[0].startsWith('\\')) continue;
    addText(stop.index);
    const [value, end] = readInserted(source, stop.index);
    parts.push(value);
    from = end;
  }
  if (stop) addText(stop.index);
  else source.errorLine ??= line;
  source.moveTo(stop ? stop.index + stop[0].length : code.length);
  const [first = { kind: 'literal', value: '', line }] = parts;
  return parts.length <= 1 && first.kind === 'literal' ? first : { kind: 'concat', parts };
}

function openingOf(source: Source): { end: number; stops: RegExp; isRaw?: boolean } | undefined {
  const stops = IN_QUOTES[source.token];
  if (stops) return { end: source.end, stops };
  LABEL.lastIndex = source.end;
  const [, quote, label] = LABEL.exec(source.code) ?? [];
  if (!label) return undefined;
  const closing = String.raw`(?<closing>\n[ \t]*${label}(?![\w\x80-\uffff]))`;
  const isRaw = quote === "'";
  return { end: LABEL.lastIndex, stops: new RegExp(isRaw ? closing : `${STOPS}|${closing}`, 'g'), isRaw };
}

function stopFrom(stops: RegExp, code: string, from: number): RegExpExecArray | null {
  stops.lastIndex = from;
  return stops.exec(code);
}

/** The value that is put in here, and where its code ends. */
function readInserted(source: Source, start: number): [Node, number] {
  VARIABLE.lastIndex = start;
  const [written, braced, name = braced, property, isVariableKey, key] = VARIABLE.exec(source.code) ?? [];
  if (written === undefined || name === undefined) {
    const isComputedName = source.code[start] === '$';
    source.moveTo(start + (isComputedName ? 2 : 1));
    const value = readExpression(source);
    if (!source.is('}')) source.fail();
    return [isComputedName ? { kind: 'block', body: [value] } : value, source.is('}') ? source.end : source.start];
  }
  const [object, line, end] = [source.variable(name), source.lineAt(start), start + written.length];
  if (property) return [{ kind: 'property', object, name: sharedText(property), line }, end];
  if (key === undefined) return [object, end];
  const value = /^\d+$/.test(key) ? Number(key) : sharedText(key);
  const index: Node = isVariableKey ? source.variable(key) : { kind: 'literal', value, line };
  return [{ kind: 'index', object, index, line }, end];
}
