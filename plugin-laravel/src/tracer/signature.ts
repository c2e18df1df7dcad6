import type { Instance, Shape } from './shapes.ts';

/** Equal for shapes that lead to the same findings. */
export function signatureOf(shape: Shape, depth = 0): string {
  if (!shape || depth > 3) return '';
  switch (shape.kind) {
    case 'text':
      return `${shape.isCase ? '"' : "'"}${shape.values}`;
    case 'instance': {
      let state = '';
      if (shape.state) for (const [name, value] of shape.state) state += `${name}=${signatureOf(value, depth + 1)},`;
      return `${shape.class}${shape.isNew ? '+' : ''}${shape.others ?? ''}${shape.variesFor ?? ''}{${state}${signatureOf(shape.wraps, depth + 1)}}`;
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

/** Signatures run to kilobytes and recur in call after call, so a key holds their numbers instead. */
export class ContextKeys {
  private readonly numbers = new Map([['', 0]]);

  of(fn: number, receiver: Instance | undefined, args: Shape[]): string {
    const numbers = [fn, this.numberOf(receiver)];
    for (const arg of args) numbers.push(this.numberOf(arg));
    return numbers.join();
  }

  private numberOf(shape: Shape): number {
    if (!shape) return 0;
    const signature = signatureOf(shape);
    const known = this.numbers.get(signature);
    if (known !== undefined) return known;
    this.numbers.set(signature, this.numbers.size);
    return this.numbers.size - 1;
  }
}
