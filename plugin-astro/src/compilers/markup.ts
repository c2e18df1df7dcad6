import { isDottedName } from 'webscope/script';

/** The attributes of other plain elements decide nothing that the maps show. */
const ELEMENTS_KEPT = new Set(['html', 'body', 'slot', 'form', 'input', 'select', 'textarea', 'button', 'script']);

export const keeps = (tag: string): boolean =>
  /^[A-Z]|\./.test(tag) ? tag !== 'Fragment' && isDottedName(tag) : ELEMENTS_KEPT.has(tag);

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** Only its line ends, so that what follows keeps its line numbers. */
export const blanked = (text: string): string => text.replace(/[^\n]+/g, '');
