import { textOf } from '../text.ts';
import { clip } from '../wording.ts';

export const quote = (text: string): string => JSON.stringify(clip(text, 50));

export function tagOf(element: Element): string {
  const [firstClass] = element.classList;
  return `<${element.localName}${element.id ? `#${element.id}` : firstClass ? `.${firstClass}` : ''}>`;
}

export function wordsOrTag(element: Element): string {
  const words = textOf(element, { most: 2 });
  return words ? quote(words) : tagOf(element);
}
