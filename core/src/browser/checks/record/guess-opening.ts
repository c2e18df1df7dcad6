// Opening the form of a new record when the caller has named no button.
import type { Driver } from '../../actions/driver.ts';
import type { Effect } from '../../actions/effect.ts';
import { pressToOpen } from '../../actions/open-form.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Control, Snapshot } from '../../page/protocol.ts';
import { meansOnly, mentions } from '../../page/vocabulary/index.ts';
import { includes } from '../../page/wording.ts';
import { buttonFor, noButton } from '../buttons.ts';
import { formFields } from '../invent/form-fields.ts';
import { type Creator, createButtons, stemsIn } from './create-button.ts';
import { segmentsOf } from './keys.ts';

export interface Opened {
  name: string;
  effect?: Effect;
  /** It would have sent a form or a write, which was held. */
  sends?: boolean;
  isTied?: boolean;
}

/** Gives nothing, and presses nothing, where the form is on the page. `label` is one of its fields. */
export async function guessOpening(
  driver: Driver,
  listUrl: string,
  screen: Snapshot,
  label?: string,
): Promise<Opened | undefined> {
  const { page } = driver;
  const groups = createButtons(screen, listUrl);
  const [likeliest] = groups[0] ?? [];
  // Beside a link to the form, a field of that name is the list's filter.
  const isLinked = likeliest?.role === 'link' && likeliest.isTied && likeliest.address !== undefined;
  if (
    ((label && !isLinked) || !likeliest || likeliest.sendsFields) &&
    (await isOnPage(driver, screen, label, likeliest))
  )
    return undefined;
  // A list that is drawn by a script may get its buttons late.
  const button =
    onlyBest(groups) ?? (await page.until(async () => onlyBest(createButtons(await page.snapshot(0), listUrl))));
  if (!button) throw noButton('create', '"open"', screen.controls);
  const standing = screen.fields.map(({ ref }) => ref);
  let opened = await pressGuessed(driver, button, listUrl);
  if (button.isTied && (await formFields(driver, standing)).length === 0)
    opened = await pickKind(driver, opened, screen, listUrl);
  const fields = await formFields(driver, standing);
  if (opened.effect?.popup.length && fields.length === 0) return pickFromMenu(driver, opened, screen, listUrl);
  const columns = screen.tables.flatMap((table) => table.columns).filter((column) => /\p{L}/u.test(column));
  const fitsList = fields.some((field) =>
    columns.some((one) => includes(field.label, one) || includes(one, field.label)),
  );
  if (!button.isTied && fields.length > 0 && columns.length > 0 && !fitsList)
    throw new Error(
      `the form of ${quote(opened.name)} has none of the list's columns. If it is this list's, give it as "open"`,
    );
  return opened;
}

/** With no label to go by, a form that only says "Save" must at least ask for something. */
async function isOnPage(driver: Driver, { controls }: Snapshot, label?: string, creator?: Creator): Promise<boolean> {
  const fields = (await formFields(driver, [])).filter(({ entry }) => entry === 'typed');
  const save = buttonFor('save', controls);
  if (!save || fields.length === 0) return false;
  if (label) return (await driver.page.find({ target: label, among: 'fields' })).total > 0;
  return creator !== undefined || (!meansOnly(save.name, 'update') && fields.some(({ required }) => required));
}

function onlyBest([best = []]: Creator[][]): Creator | undefined {
  const [first] = best;
  const isSame = ({ name, address }: Creator) =>
    address === first?.address && (address !== undefined || name === first?.name);
  if (!best.every(isSame)) throw noButton('single create', '"open"', best);
  return first;
}

/** "Create invoices" may do so at once. A POST that only asks for a form goes to an address that says nothing of records. */
async function pressGuessed(driver: Driver, button: Creator, listUrl: string): Promise<Opened> {
  const about = stemsIn(`${button.name} ${new URL(listUrl).pathname.split('/').findLast(Boolean) ?? ''}`);
  const mayPost = (url: string) =>
    button.isTied && !stemsIn(new URL(url).pathname).some((word) => about.includes(word));
  return { ...(await pressToOpen(driver, button, mayPost)), isTied: button.isTied };
}

/** "Add content" may first ask for a kind, each a link below its own address. Any kind is this list's. */
async function pickKind(driver: Driver, opened: Opened, before: Snapshot, listUrl: string): Promise<Opened> {
  const { page } = driver;
  if (!opened.effect?.url) return opened;
  const isKind = ({ address, inLayout, name }: Control) =>
    address !== undefined &&
    !inLayout &&
    pathOf(address) !== pathOf(page.url) &&
    mentions(pathOf(address), 'create') &&
    (pathOf(address).startsWith(`${pathOf(page.url)}/`) || !mentions(name, 'create')) &&
    !before.controls.some((old) => old.address === address);
  const kind = (await page.snapshot(0)).controls.find(isKind);
  if (!kind) return opened;
  return { ...(await pressGuessed(driver, { ...kind, isTied: true }, listUrl)), name: `${opened.name} > ${kind.name}` };
}

const pathOf = (address: string) => segmentsOf(new URL(address)).join('/');

async function pickFromMenu(driver: Driver, { name }: Opened, before: Snapshot, listUrl: string): Promise<Opened> {
  const now = await driver.page.snapshot(0);
  const items = now.controls.filter(({ ref }) => !before.controls.some((old) => old.ref === ref));
  const [only] = items.length === 1 ? items : [];
  const item = onlyBest(createButtons({ ...now, controls: items }, listUrl)) ?? (only && { ...only, isTied: false });
  if (!item) throw new Error(`${quote(name)} opens a menu. ${noButton('create', '"open", after it', items).message}`);
  return { ...(await pressGuessed(driver, item, listUrl)), name: `${name} > ${nameOf(item)}` };
}
