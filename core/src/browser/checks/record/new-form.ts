import type { Driver } from '../../actions/driver.ts';
import { crashIn, errorPageIn } from '../../actions/error-page.ts';
import { onlyOpening, pressToOpen } from '../../actions/open-form.ts';
import { addressOf } from '../../actions/report.ts';
import { NotFound } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Field, Ref } from '../../page/protocol.ts';
import { means } from '../../page/vocabulary/index.ts';
import { includes } from '../../page/wording.ts';
import { noButton } from '../buttons.ts';
import { refuseErrorPage } from '../findings.ts';
import { fieldNamed } from '../form.ts';
import { followAsOne, onlyButton, type Steps } from '../hints.ts';
import { namingFields, sightOf } from '../invent/form-fields.ts';
import { TOKEN } from '../invent/token.ts';
import { testPrefixOf } from '../marker.ts';
import { guessOpening } from './guess-opening.ts';
import type { RecordList } from './list.ts';
import { lookAfter, type Opened, untilForm } from './opened.ts';

export interface NewForm {
  /** The button that opened it, if that was guessed. */
  guessed?: string;
  /** The button that saves it, if that has shown. */
  save?: Steps;
  /** The fields that were on the screen before it opened. */
  standing: Ref[];
}

/** Brings up the form for a new record, unless that is on the list's page already. `label` is one of its fields. */
export async function openNewForm(driver: Driver, list: RecordList, open?: Steps, label?: string): Promise<NewForm> {
  const { page } = driver;
  const since = performance.now();
  const opening = open ? await openBy(driver, open, label) : await guessOpening(driver, list, label);
  if (opening.effect) await refuseErrorPage(driver, errorPageIn(opening.effect.requests), 'the form');
  const { standing } = opening;
  const { ref, value, entry } = await firstField(driver, opening, label).catch(async (error) => {
    await refuseErrorPage(driver, crashIn(page.transport.traffic.since(since)), 'the form');
    if (!(error instanceof NotFound)) throw error;
    if (opening.sends)
      throw new Error(
        `${quote(opening.name)} sends a write, which was held back. Give as "open" a button that only opens the form`,
      );
    if (open && label) throw error;
    const { controls } = opening.sight;
    const sent = opening.effect?.requests.filter(({ isWrite }) => isWrite) ?? [];
    const told = sent.map(({ method, url }) => `, which sent ${method} ${addressOf(driver, url)}`).join('');
    throw new Error(
      `after ${quote(opening.name)}${told}: ${error.message} ${noButton('further', '"open"', controls).message}`,
    );
  });
  // A new record's form may propose a name, even one that another record has kept.
  const isSurelyNew = opening.isTied && !opening.sends && opening.sight.held.find((one) => one.ref === ref)?.lacksId;
  const text = entry === 'typed' && !isSurelyNew ? String(value) : '';
  const isDraft =
    (opening.isTied && means(text, 'new', 'untitled')) || includes(text, testPrefixOf(driver)) || TOKEN.test(text);
  // Where nobody has named a button for it, a form with words in it may be a team's settings or a profile.
  const mayBeReal =
    (!open || opening.sends) && /\p{L}{2}/u.test(text) && !isDraft && !(opening.isTied && /\d/.test(text));
  if (text !== '' && (mayBeReal || list.others.names.has(text)))
    throw new Error(`the form shows ${quote(text)}, a record that exists. Give as "open" the button for a new one`);
  const holdsWords = ({ kind, value }: Field) => ['text', 'email'].includes(kind) && /\p{L}{4}/u.test(String(value));
  const filled = opening.sends && !opening.isTied && !open && !label ? opening.fields.find(holdsWords) : undefined;
  if (filled && !TOKEN.test(String(filled.value)))
    throw new Error(`the page's form has ${quote(filled.label)} filled in, so it may hold settings. Give "open"`);
  return {
    guessed: open || opening.sends ? undefined : opening.name,
    save: opening.sends ? open : undefined,
    standing,
  };
}

async function firstField(driver: Driver, { fields }: Opened, label?: string): Promise<Field> {
  const field = label ? await fieldNamed(driver, label) : (namingFields(fields, [])[0] ?? fields[0]);
  if (!field) throw new NotFound('No form shows.');
  return field;
}

async function openBy(driver: Driver, steps: Steps, label?: string): Promise<Opened> {
  const button = onlyButton(steps);
  const before = await sightOf(driver);
  const pressed = await (button
    ? pressToOpen(driver, button)
    : onlyOpening(driver, undefined, () => followAsOne(driver, steps)));
  const opened = await lookAfter(driver, pressed, before);
  // A field that is named is waited for by that name, and may have been there before.
  return label ? opened : untilForm(driver, opened, before);
}
