import { unknownName } from '../../api/nearest.ts';
import { Setback } from './setback.ts';

export interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  /** What it types. */
  text?: string;
  /** The protocol's bit mask. */
  modifiers: number;
}

const MODIFIERS: Record<string, number> = {
  alt: 1,
  option: 1,
  control: 2,
  ctrl: 2,
  meta: 4,
  cmd: 4,
  command: 4,
  shift: 8,
};
const SHIFT = 8;

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const ALIASES: Record<string, string> = {
  esc: 'escape',
  return: 'enter',
  del: 'delete',
  up: 'arrowup',
  down: 'arrowdown',
  left: 'arrowleft',
  right: 'arrowright',
};

/** The keystroke that types one character. */
export function typing(character: string): Keystroke {
  const upper = character.toUpperCase();
  const code = /^[A-Z]$/.test(upper)
    ? `Key${upper}`
    : /^\d$/.test(upper)
      ? `Digit${upper}`
      : character === ' '
        ? 'Space'
        : '';
  return { key: character, code, keyCode: code ? upper.charCodeAt(0) : 0, text: character, modifiers: 0 };
}

/** Reads `Enter`, `Control+a` or `Shift+Tab`. */
export function keystroke(chord: string): Keystroke {
  const held = chord.split(/\+(?=.)/);
  const name = held.pop() ?? '';
  const modifiers = held.reduce((mask, modifier) => {
    if (!Object.hasOwn(MODIFIERS, modifier.toLowerCase()))
      throw new Error(unknownName('modifier', modifier, ['Control', 'Shift', 'Alt', 'Meta']));
    return mask | (MODIFIERS[modifier.toLowerCase()] ?? 0);
  }, 0);
  const stroke = [...name].length === 1 ? typing(modifiers & SHIFT ? name.toUpperCase() : name) : namedKey(name);
  return { ...stroke, modifiers, text: modifiers & ~SHIFT ? undefined : stroke.text };
}

function namedKey(name: string): Keystroke {
  const wanted = ALIASES[name.toLowerCase()] ?? name.toLowerCase();
  const [key, keyCode] = Object.entries(KEY_CODES).find(([known]) => known.toLowerCase() === wanted) ?? [];
  if (!key || !keyCode) throw new Setback(unknownName('key', name, Object.keys(KEY_CODES)), 'enterText');
  return key === 'Space'
    ? typing(' ')
    : { key, code: key, keyCode, text: key === 'Enter' ? '\r' : undefined, modifiers: 0 };
}
