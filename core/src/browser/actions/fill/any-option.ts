import type { Page } from '../../chrome/page.ts';
import type { Choice, Field } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { openList } from './chosen.ts';
import { asList, Refused } from './entry.ts';
import { closePopup } from './popup.ts';
import { typeText } from './typed.ts';

/** Searches that most lists answer. Some want two or three characters first. */
const PROBES = ['a', 'e', '1', 'o', 'an', 'er', 'in', 'ter', 'ion'];
/** A prompt, a message or a command that is listed among the options. */
const NO_VALUE =
  /^[^\p{L}\p{N}]*$|^[-–—(]|(\.\.\.|…)$|["“«]|^(none|select|choose|pick|please|loading|searching|create|add|no (results?|data|match\w*|options?))\b/iu;

/** The text of a real option: one that the field does not hold yet, where there is one. */
export async function anyOption(page: Page, field: Field): Promise<string> {
  const among = (choices: Choice[]) => {
    const enabled = choices.filter(({ title, disabled }) => title !== '' && !disabled).map(({ text }) => text);
    const real = enabled.filter((text) => !NO_VALUE.test(text));
    return real.find((text) => !asList(field).includes(text)) ?? real[0];
  };
  const listed = async () => among((await page.on('choices', field.ref)).choices);
  const opens = field.entry === 'popup' || field.entry === 'searchable';
  if (!opens && !field.options) throw new Refused('it has no options');
  let found = opens ? among((await openList(page, field)).choices) : undefined;
  found ??= await page.until(listed, WAITS.debounce);
  for (const probe of field.entry === 'searchable' ? PROBES : []) {
    if (found) break;
    const since = performance.now();
    await typeText(page, field, probe);
    found = await page.until(() => page.settleIfBusy(since).then(listed), WAITS.debounce);
  }
  if (found) return found;
  if (field.entry === 'searchable') await typeText(page, field, '');
  await closePopup(page, field);
  throw new Refused('it offers no option');
}
