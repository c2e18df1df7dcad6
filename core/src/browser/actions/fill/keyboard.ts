import { typing } from '../../chrome/keys.ts';
import type { Page } from '../../chrome/page.ts';
import type { Field } from '../../page/protocol.ts';

const MOST_KEYSTROKES = 200;

/** Replaces a field's text. The quick way ends with one real keystroke, for scripts that listen only for keys. */
export async function typeText(
  page: Page,
  { ref }: Pick<Field, 'ref'>,
  text: string,
  way: 'quick' | 'whole' | 'keys' = 'quick',
): Promise<void> {
  await page.on('edit', ref, { do: 'focus' });
  const characters = [...text];
  const keyByKey = way === 'keys' && text.length <= MOST_KEYSTROKES;
  if (keyByKey || text === '') await page.keys('Backspace');
  const keyed = characters
    .splice(keyByKey ? 0 : way === 'whole' ? characters.length : -1)
    .map((character) => (/[\n\r\t]/.test(character) || character.length > 1 ? character : typing(character)));
  if (characters.length > 0) await page.transport.insertText(characters.join(''));
  for (const key of keyed) await (typeof key === 'string' ? page.transport.insertText(key) : page.keys(key));
}

/** Enter in a field, which must not send the form. */
export async function pressEnter(page: Page, { ref }: Pick<Field, 'ref'>): Promise<void> {
  await page.on('edit', ref, { do: 'holdSubmit' });
  await page.keys('Enter');
}
