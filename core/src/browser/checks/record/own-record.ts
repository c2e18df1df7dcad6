import type { Intent } from '../../../api/actions.ts';
import type { Driver } from '../../actions/driver.ts';
import { Guard } from '../../actions/guard.ts';
import { takesData } from '../../actions/open-form.ts';
import { quote } from '../../actions/wording.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Control, Field, Snapshot } from '../../page/protocol.ts';
import { fold, includes } from '../../page/wording.ts';
import { idIn, type Key, keysBeside, segmentsOf, shapeOf } from './keys.ts';
import type { OtherRecords } from './other-records.ts';
import { OwnKeys } from './own-keys.ts';

const MOST_REPLIES = 6;
const FEW_ROWS = 3;

/** With no `does`, as when a form is opened or filled, a wrapping action such as `verify` is told of no intent. */
interface Guarding extends Partial<Intent> {
  /** The record is not stored yet, so it has no key to know its writes by. A create and a trial imply it. */
  isNew?: boolean;
}

/** The one record that a check may change, and how to know it. */
export class OwnRecord {
  readonly keys: OwnKeys;
  /** Where its row was seen to stand. */
  place?: string;
  /** The marker that it was created under, where the list turned out to show another of its texts. */
  storedAs?: string;
  /** The id that its row links to, where the list shows none of its texts. */
  rowKey?: Key;

  constructor(
    private readonly driver: Driver,
    readonly others: OtherRecords,
    /** Text that only this record has. */
    public marker: string,
    /** For a marker that is not the record's own text, such as its date: whether a form is this record's. */
    private readonly isItsForm?: (fields: Field[]) => boolean,
  ) {
    this.keys = new OwnKeys(others);
  }

  get hasOwnText(): boolean {
    return this.isItsForm === undefined;
  }

  /** A select that shows the marker only points at the record, and a search box only looks for it. */
  fieldIn({ fields }: Snapshot): Field | undefined {
    return fields.find((field) => takesData(field) && this.#isIn(String(field.value)));
  }

  isInForm(screen: Snapshot): boolean {
    return this.isItsForm ? this.isItsForm(screen.fields) : this.fieldIn(screen) !== undefined;
  }

  /** The page or dialog in front is about this record. */
  isShownBy(screen: Snapshot): boolean {
    if (this.isInForm(screen)) return true;
    const titles = screen.dialog ? [screen.dialog.title] : screen.headings.slice(0, 2);
    return this.hasOwnText && titles.some((title) => includes(title, this.marker)) && !this.anotherIn(screen);
  }

  /** An app may have changed its letter case. */
  isMarker(value: unknown): boolean {
    return fold(String(value)) === fold(this.marker);
  }

  /** The controls of its page that lead to no other record. A table may lay out its heading with its buttons. */
  async controlsOfPage(): Promise<Control[]> {
    const { controls, tables } = await this.driver.page.snapshot(FEW_ROWS);
    const laidOut = tables
      .flatMap(({ columns, rows }) => (columns.length === 0 ? rows : []))
      .filter(({ cells }) => cells.some((cell) => includes(cell, this.marker)))
      .flatMap((row) => row.controls);
    const byRef = new Map([...controls, ...laidOut].map((control) => [control.ref, control]));
    return [...byRef.values()].filter(({ address }) => !address || !this.keys.namesAnother(address));
  }

  /** The name of another record, in the first text field. */
  anotherIn({ fields }: Snapshot): string | undefined {
    const value = String(fields.find(({ kind, entry }) => kind === 'text' && entry === 'typed')?.value ?? '');
    return this.others.names.has(value) && value !== '' ? value : undefined;
  }

  /** Learns its keys from the reply to its creation, the page that followed, what the page has read, and the database. */
  async learnFrom(write: Exchange | undefined): Promise<string | undefined> {
    const reply = write?.type === 'Document' || write?.isMessage ? undefined : await write?.readReply();
    const id = idIn(reply);
    this.keys.allow([...(id ? [id] : []), ...((await this.storedKeys()) ?? [])]);
    if (!write) return undefined;
    const { url } = write.unmasked();
    // A form that has saved a draft by itself is sent to the record's own address, where the id is no parent's.
    const [before = '', verb = ''] = segmentsOf(new URL(url)).slice(-2);
    if (shapeOf(before) >= 0 && /^(edit|update|change)$/.test(verb)) this.keys.allowIn(url);
    else this.others.noteSetting(url);
    if (write.redirectedTo) this.keys.allowIn(write.redirectedTo.unmasked().url);
    await this.learnFromReplies(write.startedAt);
    return id;
  }

  async learnFromReplies(since: number): Promise<void> {
    const calls = this.driver.page.transport.traffic
      .since(since)
      .filter(({ type, endedAt, status = 0 }) => ['XHR', 'Fetch', 'Message'].includes(type) && endedAt && status < 300);
    const replies = await Promise.all(calls.slice(-MOST_REPLIES).map((call) => call.readReply()));
    for (const [first = [], ...more] of this.hasOwnText ? replies.map((reply) => keysBeside(this.marker, reply)) : []) {
      if (more.length === 0) this.keys.prove(first);
      else this.keys.allow([first, ...more].flat());
    }
  }

  /** What the database holds under its marker, when a wrapping action such as `verify` can tell. */
  async storedKeys(): Promise<string[] | undefined> {
    for (const { hooks } of this.driver.wrappings) {
      const keys = (await hooks?.keysOf?.(this.marker)) ?? (this.storedAs && (await hooks?.keysOf?.(this.storedAs)));
      if (keys) return keys;
    }
    return undefined;
  }

  /** Runs steps that may write. A write that names another record is held, and ends the check unless it may be about something else. */
  async guarded<Value>(
    work: () => Promise<Value>,
    { does, isNew = does === 'create' || does === 'trial', marker = this.marker, guessed }: Guarding = {},
  ): Promise<Value> {
    const { driver, keys, others } = this;
    let isFatal = false;
    const guard = new Guard(driver, ({ isWrite, method, url, sent }) => {
      const takesParent = others.deletesParent(method, url, sent) && !keys.areNamedBy(url, sent);
      isFatal ||= takesParent;
      if (takesParent) return true;
      const isHeld = isWrite && (isNew ? others.isChangedBy(method, url, sent) : keys.namesAnother(url, sent));
      isFatal ||=
        isHeld && (method !== 'POST' || others.isSurelyAboutOne(url, sent) || keys.givesAnothersKey(url, sent));
      return isHeld;
    });
    const intent = does && { does, marker: marker === this.marker ? (this.storedAs ?? marker) : marker, guessed };
    const tell = () => {
      const held = [...new Set(guard.held)].join(', ');
      if (isFatal)
        throw new Error(`${held} names a record other than ${quote(this.marker || marker)}, so it was held back`);
      if (held) driver.call.notes.add(`Held back, since its id is not the test record's: ${held}`);
    };
    return guard.during(() => driver.wrapped({ intent }, work)).finally(tell);
  }

  /** A list may join several fields into one name, as "Ann Lee" joins "Ann" and "Lee". */
  #isIn(value: string): boolean {
    const { testPrefix } = this.driver.call.contextFor();
    return (
      includes(value, this.marker.replace(/(…|\.\.\.)$/, '')) ||
      (value.startsWith(testPrefix) && includes(this.marker, value))
    );
  }
}
