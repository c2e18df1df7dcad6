import type { Instance, Shape } from './shapes.ts';

/** Equal for shapes that lead to the same findings. */
export function signatureOf(shape: Shape, depth = 0): string {
  if (!shape || depth > 3) return '';
  switch (shape.kind) {
    case 'text':
      return `'${shape.values}`;
    case 'instance': {
      let state = '';
      if (shape.state) for (const [name, value] of shape.state) state += `${name}=${signatureOf(value, depth + 1)},`;
      return `${shape.class}${shape.isNew ? '+' : ''}${shape.others ?? ''}{${state}${signatureOf(shape.wraps, depth + 1)}}`;
    }
    case 'query':
      return `?${shape.model}${shape.tables}${shape.connection}${shape.relation?.through}${[...shape.joined]}`;
    case 'data': {
      let entries = '';
      for (const [key, entry] of shape.entries) entries += `${key}=${signatureOf(entry.shape, depth + 1)},`;
      return `[${entries}${signatureOf(shape.rest)}]`;
    }
    case 'list':
      return `*${signatureOf(shape.of, depth + 1)}`;
    case 'callback':
      return `${shape.fn.file}:${shape.fn.line}`;
    case 'link':
      return `@${shape.routes}`;
    case 'foreign':
      return shape.class ?? `${shape.kind}${shape.flag ?? ''}`;
    case 'null':
    case 'view':
      return shape.kind;
    default:
      return Object.values(shape).join();
  }
}

export function contextKey(receiver: Instance | undefined, args: Shape[]): string {
  let key = signatureOf(receiver);
  for (const arg of args) key += `|${signatureOf(arg)}`;
  return key;
}
