import type { Node } from 'web-tree-sitter';
import type { Language, Syntax } from '../../api/context.ts';
import { extentOf } from './extent.ts';
import { RULES } from './languages.ts';
import { type Declared, field, type Rules } from './rule.ts';
import type { CodeSymbol } from './symbol.ts';

// Each step up a tree costs its depth, so endless nesting would freeze the server.
const DEEPEST = 16;

/** The declarations in a tree whose text has `linesBefore` lines above it in its file, in source order. */
export function extractSymbols({ root, text }: Syntax, language: Language, linesBefore: number): CodeSymbol[] {
  const rules = RULES[language];
  const symbols: CodeSymbol[] = [];
  const open: { symbol: CodeSymbol; end: number }[] = [];
  const emptyObjects = new Set<CodeSymbol>();
  for (const node of root.descendantsOfType(Object.keys(rules))) {
    while (open.length > 0 && (open.at(-1)?.end ?? 0) <= node.startIndex) open.pop();
    const declared = open.length < DEEPEST ? declaredBy(node, rules) : undefined;
    if (!declared?.name || declared.name.isMissing) continue;
    const { first, last } = extentOf(node, text);
    const symbol: CodeSymbol = {
      name: detached(declared.name.text),
      kind: declared.kind,
      line: declared.name.startPosition.row + 1 + linesBefore,
      first: first + linesBefore,
      last: last + linesBefore,
      parent: open.at(-1)?.symbol,
    };
    if (declared.owner) symbol.parent = { ...symbol, name: detached(declared.owner), kind: 'owner' };
    if (declared.needsMembers) emptyObjects.add(symbol);
    else for (const around of open) emptyObjects.delete(around.symbol);
    absorbOverload(symbols, symbol);
    symbols.push(symbol);
    open.push({ symbol, end: node.endIndex });
  }
  return symbols.filter((symbol) => !emptyObjects.has(symbol));
}

function declaredBy(node: Node, rules: Rules): Declared | undefined {
  const rule = rules[node.type];
  return typeof rule === 'string' ? { kind: rule, name: field(node, 'name') } : rule?.(node);
}

/** TypeScript's overload signatures and their body are one declaration. */
function absorbOverload(symbols: CodeSymbol[], next: CodeSymbol): void {
  const previous = symbols.at(-1);
  if (previous?.kind !== 'signature' || previous.name !== next.name || previous.parent !== next.parent) return;
  next.first = previous.first;
  symbols.pop();
}

/** V8 keeps a whole string alive for a slice of it, which would leave every parsed file in the cache. */
const detached = (name: string): string => Buffer.from(name).toString();
