export interface PathPattern {
  path: string;
  constraints: Record<string, string>;
}

/** Letters and slashes with no quantifier after them. */
const PLAIN = /[\w/-]+(?![*+?{])/y;
const ATOM = /\\.|\[(?:\\.|[^\]])*\]|./sy;
const QUANTIFIER = /(?:[*+?]|\{\d*,?\d*\})\??/y;

/** Spells a `re_path` expression as a path: groups and wildcards become `<name>` parameters with constraints. */
export function pathFromRegex(regex: string, unnamedSoFar = 0): PathPattern {
  const source = regex.replace(/^\^|(?<!\\)\$$|\\Z$/g, '');
  const constraints: Record<string, string> = {};
  let path = '';
  let unnamed = unnamedSoFar;
  for (let index = 0; index < source.length; ) {
    const plain = matchAt(PLAIN, source, index);
    path += plain;
    index += plain.length;
    if (plain) continue;
    const atom = source[index] === '(' ? groupAt(source, index) : matchAt(ATOM, source, index);
    const quantifier = matchAt(QUANTIFIER, source, index + atom.length);
    index += atom.length + quantifier.length;
    // A bare dot is nearly always a forgotten escape, as in `robots.txt`.
    const isLiteral = atom.length === 1 || /^\\\W$/.test(atom);
    if (isLiteral && (!quantifier || (atom === '/' && quantifier === '?'))) {
      path += atom.at(-1);
      continue;
    }
    const [, ownName, inner] = /^\(\?P<(\w+)>(.*)\)$/s.exec(atom) ?? [];
    const name = ownName ?? /\(\?P<(\w+)>/.exec(atom)?.[1] ?? `arg${++unnamed}`;
    constraints[name] = (inner !== undefined && !quantifier ? inner : atom + quantifier).replace(/\(\?P<\w+>/g, '(?:');
    path += `<${name}>`;
  }
  return { path, constraints };
}

function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? '';
}

function groupAt(source: string, start: number): string {
  let end = start;
  let depth = 0;
  do {
    const atom = matchAt(ATOM, source, end);
    depth += Number(atom === '(') - Number(atom === ')');
    end += atom.length;
  } while (depth > 0 && end < source.length);
  return source.slice(start, end);
}
