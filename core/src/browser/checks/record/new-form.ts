import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { crashIn, errorPageIn } from '../../actions/error-page.ts';
import { onlyOpening, pressToOpen } from '../../actions/open-form.ts';
import { NotFound, nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Control, Field, Ref, Snapshot } from '../../page/protocol.ts';
import { buttonFor, noButton } from '../buttons.ts';
import { refuseErrorPage } from '../findings.ts';
import { fieldNamed } from '../form.ts';
import { followAsOne, onlyButton, type Steps } from '../hints.ts';
import { formFields } from '../invent/form-fields.ts';
import { createButtons } from './create-button.ts';
import type { RecordList } from './list.ts';

export interface NewForm {
  /** The button that opened it, if that was guessed. */
  guessed?: string;
  /** The button that saves it, if that has shown. */
  save?: Steps;
  /** The fields that were on the screen before it opened. */
  standing: Ref[];
}

interface Opened {
  name: string;
  effect?: Effect;
  sends?: boolean;
}

/** Brings up the form for a new record, unless that is on the list's page already. `label` is one of its fields. */
export async function openNewForm(driver: Driver, list: RecordList, open?: Steps, label?: string): Promise<NewForm> {
  const { page } = driver;
  const since = performance.now();
  const before = await page.snapshot(0);
  const opening = open ? await openBy(driver, open) : await guess(driver, list, before, label);
  if (opening?.effect) await refuseErrorPage(driver, errorPageIn(opening.effect.requests), 'the form');
  const standing = opening && !opening.sends ? before.fields.map(({ ref }) => ref) : [];
  const { value, entry } = await firstField(driver, standing, label).catch(async (error) => {
    await refuseErrorPage(driver, crashIn(page.transport.traffic.since(since)), 'the form');
    if (!(error instanceof NotFound)) throw error;
    if (opening?.sends)
      throw new Error(
        `${quote(opening.name)} sends a write, which was held back. Give as "open" a button that only opens the form`,
      );
    if (open && label) throw error;
    const { controls } = await page.snapshot(0);
    const after = opening ? `after ${quote(opening.name)}: ` : '';
    throw new Error(`${after}${error.message} ${noButton(opening ? 'further' : 'create', '"open"', controls).message}`);
  });
  if (entry === 'typed' && value !== '' && list.others.names.has(String(value)))
    throw new Error(
      `the form shows ${quote(String(value))}, a record that exists. Give as "open" the button for a new one`,
    );
  return {
    guessed: open || opening?.sends ? undefined : opening?.name,
    save: opening?.sends ? open : undefined,
    standing,
  };
}

async function firstField(driver: Driver, standing: Ref[], label?: string): Promise<Field> {
  if (label) return fieldNamed(driver, label);
  const look = async () => {
    const fields = await formFields(driver, standing);
    return fields.find(({ entry }) => entry === 'typed') ?? fields[0];
  };
  const field = await driver.page.until(look);
  if (!field) throw new NotFound('No form shows.');
  return field;
}

function openBy(driver: Driver, steps: Steps): Promise<Opened> {
  const button = onlyButton(steps);
  return button ? pressToOpen(driver, button) : onlyOpening(driver, true, () => followAsOne(driver, steps));
}

/** Nothing is pressed where the form is on the page. */
async function guess(driver: Driver, list: RecordList, screen: Snapshot, label?: string): Promise<Opened | undefined> {
  const { page } = driver;
  const choose = ([best = []]: Control[][]) => {
    const [first] = best;
    const isSame = (other: Control) => other.name === first?.name && other.address === first.address;
    if (first && !best.every((other) => isSame(other) || (other.address && other.address === first.address)))
      throw noButton('single create', '"open"', best);
    return first;
  };
  const isOnPage = async () => {
    const fields = await formFields(driver, []);
    const hasField = !label || (await page.find({ target: label, among: 'fields' })).total > 0;
    return hasField && fields.some(({ entry }) => entry === 'typed') && buttonFor('save', screen.controls);
  };
  const first = createButtons(screen, list.url);
  const [likeliest] = first[0] ?? [];
  if ((label || !likeliest || likeliest.sendsFields) && (await isOnPage())) return undefined;
  // A list that is drawn by a script may get its buttons late.
  const button =
    choose(first) ?? (await page.until(async () => choose(createButtons(await page.snapshot(0), list.url))));
  if (!button) throw noButton('create', '"open"', screen.controls);
  const opening = await pressToOpen(driver, button);
  const { effect } = opening;
  if (
    !effect ||
    effect.popup.length === 0 ||
    (
      await formFields(
        driver,
        screen.fields.map(({ ref }) => ref),
      )
    ).length > 0
  )
    return opening;
  const now = await page.snapshot(0);
  const items = now.controls.filter(({ ref }) => !screen.controls.some((old) => old.ref === ref));
  const item =
    choose(createButtons({ ...now, controls: items }, list.url)) ?? (items.length === 1 ? items[0] : undefined);
  if (!item)
    throw new Error(`${quote(opening.name)} opens a menu. ${noButton('create', '"open", after it', items).message}`);
  return { ...(await pressToOpen(driver, item)), name: `${opening.name} > ${nameOf(item)}` };
}
