// Opening the form of a new record when the caller has named no button.
import type { Driver } from '../../actions/driver.ts';
import { goto } from '../../actions/navigate.ts';
import { pressToOpen } from '../../actions/open-form.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Control } from '../../page/protocol.ts';
import { means, meansOnly, mentions } from '../../page/vocabulary/index.ts';
import { hasWords } from '../../page/wording.ts';
import { buttonFor, noButton } from '../buttons.ts';
import { type FormField, formIn, type Sight, sightOf } from '../invent/form-fields.ts';
import { type Creator, createButtons, stemsIn } from './create-button.ts';
import { keysIn, segmentsOf } from './keys.ts';
import type { RecordList } from './list.ts';
import { lookAfter, type Opened, untilForm } from './opened.ts';

const MOST_TRIED = 4;

/** A rival is as likely, and says something else. */
type Candidate = Creator & { hasRival: boolean };

/**
 * Presses the likeliest buttons in turn, with writes held, until one shows a form that is this list's. Where the form is
 * on the page it presses nothing, and `sends` is set. `label` is one of its fields.
 */
export async function guessOpening(driver: Driver, list: RecordList, label?: string): Promise<Opened> {
  let sight = await sightOf(driver);
  const [likeliest] = createButtons(sight, list.url)[0] ?? [];
  // Beside a link to the form, a field of that name is the list's filter.
  const isLinked = likeliest?.role === 'link' && likeliest.isTied && likeliest.address !== undefined;
  const onPage = ((label && !isLinked) || !likeliest) && (await formOnPage(driver, sight, label, likeliest));
  if (onPage) return onPage;
  // A list that is drawn by a script may get its buttons late.
  if (!likeliest)
    await driver.page.until(async () => {
      sight = await sightOf(driver);
      return createButtons(sight, list.url).length > 0;
    });
  const candidates = worthTrying(createButtons(sight, list.url));
  if (candidates.length === 0) return fromListMenu(driver, sight, list.url);

  const columns = sight.tables.flatMap((table) => table.columns);
  let tries = 0;
  const open = async (wanted: Candidate) => {
    if (tries++ > 0) {
      await list.screen.recover();
      sight = await sightOf(driver);
    }
    const button = { ...wanted, ...sight.controls.find((one) => isSameButton(one, wanted)) };
    const own = button.sendsFields && (await formOnPage(driver, sight, label, button));
    const opened = own || (await openWith(driver, button, sight, list.url));
    return { opened, form: own || !opened.sends ? opened.fields : [] };
  };
  const misses: string[] = [];
  for (const [index, wanted] of candidates.entries()) {
    const { opened, form } = await open(wanted);
    // The caller says best why the only button has shown no form.
    if (form.length === 0 && candidates.length === 1) return opened;
    const isLikely = index === 0 && !wanted.hasRival && (opened.isTied || columns.length === 0);
    const isTrusted = isLikely && !addsAnotherKind(opened, `${sight.headings.join(' ')} ${list.url}`);
    if (form.length === 0 || !(isTrusted || fitsColumns(form, columns))) {
      misses.push(whyNot(opened, form));
      continue;
    }
    const rivals = candidates.slice(index + 1).filter(({ hasRival }) => hasRival);
    for (const rival of rivals)
      if (fitsColumns((await open(rival)).form, columns)) throw noButton('single create', '"open"', [wanted, rival]);
    return rivals.length > 0 ? (await open(wanted)).opened : opened;
  }
  throw new Error(`${misses.join('; ')}. Give as "open" the button for a new record of this list`);
}

/** "New ticket" may first ask for its customer, in a dialog over the new page whose button says "Add user". */
function addsAnotherKind({ name, effect, sight }: Opened, listWords: string): boolean {
  const own = stemsIn(`${name} ${listWords}`);
  const isOther = ({ name: says, role }: Control) =>
    role === 'button' &&
    means(says, 'create') &&
    stemsIn(says).length > 0 &&
    !stemsIn(says).some((word) => own.includes(word));
  const save = sight.dialog && effect?.url ? buttonFor('save', sight.controls) : undefined;
  return save !== undefined && isOther(save);
}

const whyNot = ({ name, sends }: Opened, form: FormField[]) =>
  form.length > 0
    ? `the form of ${quote(name)} has none of the list's columns`
    : `${quote(name)} ${sends ? 'sends a write, which was held back' : 'opens no form'}`;

const isSameButton = (one: Control, other: Control) =>
  nameOf(one) === nameOf(other) && one.address === other.address && one.role === other.role;

/** After the likeliest, only those that speak of nothing but the list. */
function worthTrying([best = [], ...lesser]: Creator[][]): Candidate[] {
  const leadsAlike = (one: Creator, other: Creator) =>
    one.address === other.address && (one.address !== undefined || isSameButton(one, other));
  const distinct = (some: Creator[]) =>
    some.filter((one, at) => some.findIndex((other) => leadsAlike(one, other)) === at);
  const isContested = new Set(distinct(best).map(nameOf)).size > 1;
  return distinct([...best, ...lesser.flat().filter(({ isTied, namesMore }) => isTied && !namesMore)])
    .slice(0, MOST_TRIED)
    .map((one) => ({ ...one, hasRival: isContested && best.includes(one) }));
}

const fitsColumns = (fields: FormField[], columns: string[]) =>
  fields.some(({ label }) =>
    columns.some((one) => /\p{L}{2}/u.test(one) && (hasWords(label, one) || hasWords(one, label))),
  );

/** Presses the button, and goes on through the menu or the page of kinds that it may show first. */
async function openWith(driver: Driver, button: Creator, before: Sight, listUrl: string): Promise<Opened> {
  const first = await lookAfter(driver, await pressGuessed(driver, button, listUrl), before);
  const next =
    first.sends || first.fields.length > 0
      ? undefined
      : first.effect?.popup.length
        ? itemIn(first, before, listUrl)
        : kindIn(first, before, driver.page.url);
  if (!next) return untilForm(driver, first, before);
  const pressed = { ...(await pressGuessed(driver, next, listUrl)), name: `${first.name} > ${nameOf(next)}` };
  return untilForm(driver, await lookAfter(driver, pressed, before), before);
}

/** A list may keep its button under "Actions". */
async function fromListMenu(driver: Driver, before: Sight, listUrl: string): Promise<Opened> {
  const own = before.controls.filter(({ inLayout, address, submits }) => !inLayout && !address && !submits);
  const menu = buttonFor('more', own);
  if (menu) {
    const { name, sight } = await lookAfter(driver, await pressToOpen(driver, menu, () => false), before);
    const [item] = worthTrying(createButtons({ ...sight, controls: newControls(sight, before) }, listUrl));
    if (item?.isTied && !item.hasRival)
      return { ...(await openWith(driver, item, sight, listUrl)), name: `${name} > ${nameOf(item)}` };
  }
  throw noButton('create', '"open"', before.controls);
}

/** With no label to go by, a form that only says "Save" must ask for something, or be headed as a new record's. */
async function formOnPage(driver: Driver, sight: Sight, label?: string, creator?: Creator) {
  const save = creator?.sendsFields ? creator : buttonFor('save', sight.controls);
  const standing = sight.held.filter(({ form }) => creator?.sendsFields && form !== creator.form).map(({ ref }) => ref);
  const fields = formIn(sight, standing);
  const typed = fields.filter(({ entry }) => entry === 'typed');
  if (!save || typed.length === 0) return undefined;
  const isForNew = typed.some(({ required }) => required) || sight.headings.some((one) => means(one, 'create'));
  const isIts = label
    ? (await driver.page.find({ target: label, among: 'fields' })).total > 0
    : creator !== undefined || (!meansOnly(save.name, 'update') && isForNew);
  return isIts ? { name: nameOf(save), sends: true, isTied: creator?.isTied, sight, standing, fields } : undefined;
}

/** "Create invoices" may do so at once. A POST that only asks for a form goes to an address that says so, or nothing of records. */
async function pressGuessed(driver: Driver, button: Creator, listUrl: string) {
  const about = stemsIn(`${button.name} ${new URL(listUrl).pathname.split('/').findLast(Boolean) ?? ''}`);
  const mayPost = (url: string) =>
    button.isTied && (asksForForm(url) || !stemsIn(new URL(url).pathname).some((word) => about.includes(word)));
  const { address, submits, sendsFields, isTied } = button;
  // Some apps draw every button as a form that posts, even to the page of a form.
  const last = submits && !sendsFields && address ? (segmentsOf(new URL(address)).at(-1) ?? '') : '';
  if (mentions(last, 'create') && mentions(last, 'page', 'form'))
    return { name: nameOf(button), effect: await goto(driver, address), sends: false, isTied };
  return { ...(await pressToOpen(driver, button, mayPost)), isTied };
}

/** As `/users/edit.php` and `/users/modal_form` do, with no record's id. */
function asksForForm(url: string): boolean {
  const last =
    segmentsOf(new URL(url))
      .at(-1)
      ?.replace(/\.\w+$/, '') ?? '';
  const saysForm = meansOnly(last, 'edit') || mentions(last, 'form');
  return saysForm && !mentions(last, 'save', 'submit') && keysIn(url).length === 0;
}

/** "Add content" may first ask for a kind, each a link below its own address. Any kind is this list's. */
function kindIn({ effect, isTied, sight }: Opened, before: Sight, url: string): Creator | undefined {
  const isKind = ({ address, inLayout, name }: Control) =>
    address !== undefined &&
    !inLayout &&
    pathOf(address) !== pathOf(url) &&
    mentions(pathOf(address), 'create') &&
    (pathOf(address).startsWith(`${pathOf(url)}/`) || !mentions(name, 'create')) &&
    !before.controls.some((old) => old.address === address);
  const kind = isTied && effect?.url ? sight.controls.find(isKind) : undefined;
  return kind && { ...kind, isTied: true };
}

const pathOf = (address: string) => segmentsOf(new URL(address)).join('/');

const newControls = (now: Sight, before: Sight) =>
  now.controls.filter(({ ref }) => !before.controls.some((old) => old.ref === ref));

function itemIn({ name, sight }: Opened, before: Sight, listUrl: string): Creator {
  const items = newControls(sight, before);
  const [only] = items.length === 1 ? items : [];
  const [best] = worthTrying(createButtons({ ...sight, controls: items }, listUrl));
  const item = best?.hasRival ? undefined : (best ?? (only && { ...only, isTied: false }));
  if (!item) throw new Error(`${quote(name)} opens a menu. ${noButton('create', '"open", after it', items).message}`);
  return item;
}
