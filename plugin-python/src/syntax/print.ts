import type { Expression } from './nodes.ts';

const LONGEST = 120;

/** An expression on one short line, for messages. */
export function print(node: Expression): string {
  const text = printWhole(node);
  return text.length > LONGEST ? `${text.slice(0, LONGEST).toWellFormed()}…` : text;
}

function printWhole(node: Expression): string {
  switch (node.kind) {
    case 'name':
      return node.name;
    case 'literal':
      if (typeof node.value === 'boolean') return node.value ? 'True' : 'False';
      return node.value === null ? 'None' : JSON.stringify(node.value);
    case 'template':
      return `f"${node.parts.map((part) => (part.kind === 'literal' ? print(part).slice(1, -1) : `{${print(part)}}`)).join('')}"`;
    case 'attribute':
      return `${print(node.object)}.${node.name}`;
    case 'call': {
      const label = (name = '') => (/^\w/.test(name) ? `${name}=` : name);
      return `${print(node.callee)}(${node.args.map(({ name, value }) => label(name) + print(value)).join(', ')})`;
    }
    case 'index':
      return `${print(node.object)}[${node.index.map(print).join(', ')}]`;
    case 'list':
      return `[${node.items.map(print).join(', ')}]`;
    case 'spread':
      return `*${print(node.value)}`;
    case 'binary':
      return `${print(node.left)} ${node.operator} ${print(node.right)}`;
    case 'unary':
      return `${node.operator === 'not' ? 'not ' : node.operator}${print(node.value)}`;
    case 'walrus':
      return print(node.value);
    default:
      return '…';
  }
}
