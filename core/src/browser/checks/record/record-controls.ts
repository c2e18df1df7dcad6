// Finding a record's Edit and Delete: in its row or on its page, under the pointer, in a menu, or by trying.
import type { Driver } from '../../actions/driver.ts';
import { press } from '../../actions/press.ts';
import { nameOf } from '../../actions/target.ts';
import { quote } from '../../actions/wording.ts';
import type { Control, FoundRow, Row } from '../../page/protocol.ts';
import { commands, means, meansOnly, mentions } from '../../page/vocabulary/index.ts';
import { fold, hasWords } from '../../page/wording.ts';
import { buttonFor, buttonNamed } from '../buttons.ts';
import { fillAll } from '../form.ts';
import type { Steps } from '../hints.ts';
import { formIn, sightOf } from '../invent/form-fields.ts';
import { controlsAround } from './confirm.ts';
import { keysIn, segmentsOf } from './keys.ts';
import type { RecordList } from './list.ts';
import type { OwnRecord } from './own-record.ts';
import { type Purpose, tryOut } from './try-out.ts';

type Wanted = 'edit' | 'delete' | 'archive';

const MOST_MENUS = 3;
const MOST_TRIED = 4;

export class RecordControls {
  /** What the nameless buttons of a row were seen to do, by their positions. */
  readonly #tried = new Map<number, Purpose | undefined>();

  constructor(
    private readonly driver: Driver,
    private readonly list: RecordList,
  ) {}

  /** `name` is the caller's for it. The row may be drawn anew meanwhile. */
  async inRow(found: FoundRow, record: OwnRecord, purpose: Wanted, name?: string): Promise<Control | undefined> {
    let row = found;
    const direct = this.#pick(purpose, actionsOf(row, record, name), record, name, row);
    if (direct) return direct;
    row = await this.#underPointer(row);
    const named = await this.among(actionsOf(row, record, name), record, purpose, name, row);
    if (named || name) return named;
    // A link may delete as it is followed, so one is tried only when that is wanted.
    const isUnknown = ({ name, icon, address }: Control) =>
      !name && !icon && (!address || (purpose === 'delete' && !record.keys.namesAnother(address)));
    const nameless = row.controls.flatMap((one, at) => (isUnknown(one) ? at : []));
    if (purpose === 'delete') nameless.reverse();
    for (const at of nameless.slice(0, MOST_TRIED)) {
      if (!this.#tried.has(at) && row.controls[at]) {
        this.#tried.set(at, await tryOut(this.driver, row.controls[at], record));
        await this.list.screen.recover();
        row = Object.assign(found, await this.#underPointer(await this.list.onlyRowOf(record, 'part')));
      }
      const [does, control] = [this.#tried.get(at), row.controls[at]];
      const item = does === 'more' && control ? await this.#inMenu(control, record, purpose, name, row) : undefined;
      if (does === purpose || item) return item ?? control;
    }
    return undefined;
  }

  /** One of these, or an item of a menu that one of them opens. */
  async among(controls: Control[], record: OwnRecord, purpose: Wanted, name?: string, row?: Row) {
    const direct = this.#pick(purpose, controls, record, name, row);
    if (direct) return direct;
    const closed = controls.filter(({ address, inLayout }) => !address && !(inLayout && !row));
    for (let tries = 0; tries < MOST_MENUS; tries++) {
      const menu = chosenFrom(closed, record, (plain) => buttonFor('more', plain));
      if (!menu) break;
      closed.splice(closed.indexOf(menu), 1);
      const item = await this.#inMenu(menu, record, purpose, name, row);
      if (item) return item;
    }
    return undefined;
  }

  /** The way to delete the ticked rows, once only the record's is ticked. */
  async afterTicking({ ref, tick }: FoundRow, record: OwnRecord, name?: string): Promise<Control | Steps | undefined> {
    const { driver } = this;
    if (!tick) return undefined;
    const before = (await driver.page.snapshot(0)).controls.filter(({ disabled }) => !disabled);
    await record.guarded(() => press(driver, tick));
    const { isOnlyTicked, toolbar = [] } = await driver.page.on('row', ref);
    if (!isOnlyTicked) return undefined;
    // A Delete that was there before may be the parent's, unless its words or its place tie it to the ticks.
    const isForTicked = (one: Control) =>
      !before.some((old) => nameOf(old) === nameOf(one)) ||
      mentions(one.name, 'selected') ||
      ((toolbar.includes(one.ref) || (one.form !== undefined && one.form === tick.form)) &&
        (meansOnly(one.name, 'delete') || buttonFor('more', [one]) !== undefined));
    const controls = (await driver.page.snapshot(0)).controls.filter((one) => !one.disabled && isForTicked(one));
    // With one row ticked, "Delete selected" is about that one.
    const plain = controls.map((one) => ({ ...one, name: name ? one.name : withoutSelected(one.name) }));
    const found = await this.among(plain, record, 'delete', name);
    return found ? (controls.find((one) => one.ref === found.ref) ?? found) : this.#chosenAction(record, name);
  }

  /** Some lists have a select of actions for the ticked rows, and a button beside it. */
  async #chosenAction(record: OwnRecord, name?: string): Promise<Control | Steps | undefined> {
    const { driver } = this;
    const deletes = (text: string) =>
      name
        ? hasWords(text, name)
        : (means(text, 'delete') || meansOnly(text, 'bin')) && !mentions(withoutSelected(text), 'bulk');
    const sight = await sightOf(driver);
    const select = sight.fields.find(({ kind, options }) => kind === 'select' && options?.some(deletes));
    const action = formIn(sight, [], select?.ref).find((field) => field.ref === select?.ref);
    const fitting = action?.options?.filter(deletes) ?? [];
    // "Remove duplicates" is no Delete.
    const isPlain = (text: string) => mentions(text, 'selected') || meansOnly(text, 'delete', 'bin');
    const option = fitting.length > 1 && !name ? fitting.find(isPlain) : fitting[0];
    if (!action || !option) return undefined;
    const go = buttonFor(
      'go',
      sight.controls.filter(({ form, role }) => role === 'button' && (form ?? action.form) === action.form),
    );
    if (!go) return [['fill', { [action.target]: option }]];
    await record.guarded(() => fillAll(driver, { [action.target]: option }));
    return go;
  }

  async #inMenu(menu: Control, record: OwnRecord, purpose: Wanted, name?: string, row?: Row) {
    const { page } = this.driver;
    const before = await controlsAround(page, row);
    await record.guarded(() => press(this.driver, menu));
    const item = this.#pick(purpose, await controlsAround(page, row, before), record, name);
    if (!item) await page.keys('Escape');
    return item;
  }

  /** Some rows draw their buttons only there. */
  async #underPointer(row: FoundRow): Promise<FoundRow> {
    const { page } = this.driver;
    const point = await page.aim({ ref: row.ref }).catch(() => undefined);
    if (!point) return row;
    await page.transport.pointer('move', point);
    await page.settle(performance.now());
    return Object.assign(row, { controls: (await page.on('row', row.ref)).controls });
  }

  #pick(purpose: Wanted, controls: Control[], record: OwnRecord, name?: string, row?: Row) {
    const isOfPart = (words: string) => mentions(words, 'attachment') && !mentions(this.list.url, 'attachment');
    const isOfOthers = (words: string) => mentions(words, 'bulk') || (!row && isOfPart(words));
    const single = controls.filter((one) => !isOfOthers(withoutMarker(one, record).name));
    const leadsThere = ({ address, wordless }: Control) =>
      wordless &&
      address &&
      segmentsOf(new URL(address))
        .slice(-2)
        .some((segment) => means(segment, purpose));
    // "Update book" edits it, where "Update status" leads elsewhere.
    const leadsToItsForm = ({ name, address, role }: Control) =>
      role === 'link' &&
      address &&
      means(name, 'update', 'change') &&
      meansOnly(segmentsOf(new URL(address)).at(-1) ?? '', 'edit', 'update', 'change') &&
      /\d/.test(segmentsOf(new URL(address)).at(-2) ?? '') &&
      record.keys.areNamedBy(address);
    const control = name
      ? buttonNamed(name, controls)
      : (chosenFrom(single, record, (plain) => buttonFor(purpose, plain)) ??
        single.find(({ name }) => commands(name, purpose)) ??
        single.find(leadsThere) ??
        single.find((one) => purpose === 'edit' && leadsToItsForm(one)) ??
        single.find((one) => purpose === 'edit' && one.hasPencil && record.isMarker(one.name)));
    // Two icons with no name may lead to `/items/7` and `/items/7/edit`.
    const targetOf = ({ address }: Control) =>
      address &&
      (keysIn(address)
        .map(({ section, value }) => `${section}/${value}`)
        .join() ||
        address);
    const isTwin = (other: Control) =>
      control &&
      other !== control &&
      nameOf(other) === nameOf(control) &&
      (!other.address || targetOf(other) !== targetOf(control));
    if (control && row && !name?.startsWith('#') && controls.some(isTwin))
      throw new Error(
        `the row of ${quote(record.marker)} has several ${quote(nameOf(control))}, so it may hold other records. Give "${purpose === 'edit' ? 'edit' : 'delete'}Button" as "#N"`,
      );
    return control;
  }
}

const withoutSelected = (name: string) =>
  name
    .split(' ')
    .filter((word) => !meansOnly(word, 'selected'))
    .join(' ');

const withoutMarker = (control: Control, { marker }: OwnRecord): Control => ({
  ...control,
  name: control.name.replace(marker, '').replace(/^\W+$/, control.name).trim(),
});

/** A button may carry its record's name before the verb or after it. */
function chosenFrom(controls: Control[], record: OwnRecord, choose: (plain: Control[]) => Control | undefined) {
  const chosen = choose(controls.map((one) => withoutMarker(one, record)));
  return controls.find(({ ref }) => ref === chosen?.ref);
}

/** A link that repeats a cell is the record's own text, even if that starts with "Delete". */
function actionsOf(row: FoundRow, { marker }: OwnRecord, name?: string): Control[] {
  const isCellText = (control: Control) =>
    /\s/.test(control.name) &&
    row.cells.some((cell) => fold(cell) === fold(control.name)) &&
    control.role === 'link' &&
    !control.name.includes(` ${marker}`);
  return name ? row.controls : row.controls.filter((one) => one.ref !== row.opener?.ref && !isCellText(one));
}
