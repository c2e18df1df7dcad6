import { type Ref, STALE } from './protocol.ts';

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((number) => elements.delete(number));
let issued = 0;
let frame = '';

/** Node names each document, so that a ref says where it belongs. */
export function nameFrame(name: string): void {
  frame = name;
}

export function refOf(element: Element): Ref {
  let number = numbers.get(element);
  if (number === undefined) {
    number = ++issued;
    numbers.set(element, number);
    elements.set(number, new WeakRef(element));
    collected.register(element, number);
  }
  return `${frame}:${number}`;
}

export function elementOf(ref: Ref): Element {
  const element = elements.get(Number(ref.split(':')[1]))?.deref();
  if (!element?.isConnected) throw new Error(STALE);
  return element;
}
