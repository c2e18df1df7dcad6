import { parse } from '@babel/parser';
import type { Node } from '@babel/types';

/** The dev server's port in a Vite, Nuxt, Vue CLI or Quasar configuration. */
export function portIn(_file: string, text: string): string | undefined {
  try {
    const server = propertyIn(parse(text, { sourceType: 'module', plugins: ['typescript'] }), ['server', 'devServer']);
    const port = propertyIn(server, ['port']);
    return port?.type === 'NumericLiteral' ? String(port.value) : undefined;
  } catch {
    return undefined;
  }
}

function propertyIn(tree: unknown, names: string[]): Node | undefined {
  if (typeof tree !== 'object' || tree === null) return undefined;
  const node = tree as Node;
  if (node.type === 'ObjectProperty' && node.key.type === 'Identifier' && names.includes(node.key.name))
    return node.value;
  return Object.values(tree)
    .map((child) => propertyIn(child, names))
    .find(Boolean);
}
