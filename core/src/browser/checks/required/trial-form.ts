// The open form, submitted with values that it should refuse. Only a new record or a test record may be reached.
import { messageOf } from '../../../api/errors.ts';
import type { Driver } from '../../actions/driver.ts';
import { fill } from '../../actions/fill/fill.ts';
import { Guard, type Leaving } from '../../actions/guard.ts';
import { goto } from '../../actions/navigate.ts';
import { addressOf } from '../../actions/report.ts';
import { listOf, quote } from '../../actions/wording.ts';
import type { Field } from '../../page/protocol.ts';
import { Ledger } from '../ledger.ts';
import { testPrefixOf } from '../marker.ts';
import { idIn } from '../record/keys.ts';
import { type Submission, submit } from '../submit.ts';
import { carriesAny } from '../write.ts';
import { namesRecord, type Owner, ownerOf } from './whose.ts';

export interface Trial extends Submission {
  /** The writes that were kept from the server. */
  held: string[];
  /** In words, the record that it made or changed. */
  left?: string;
}

/** Typing their text again would not bring these back as they were. */
const INEXACT: Field['kind'][] = ['password', 'file', 'richtext'];

export class TrialForm {
  readonly guard: Guard;

  private constructor(
    private readonly driver: Driver,
    readonly owner: Owner,
    /** As they were at the start. */
    readonly fields: Field[],
  ) {
    const names = fields.flatMap(({ name }) => name ?? []);
    // Some old apps save by GET.
    const carriesForm = ({ url }: Leaving) =>
      names.filter((name) => new URL(url).searchParams.has(name)).length > Math.floor(names.length / 2);
    this.guard = new Guard(driver, (request) => {
      if (owner.is === 'test' || !(request.isWrite || carriesForm(request))) return false;
      return owner.is === 'unproved' || namesRecord(request);
    });
  }

  static async open(driver: Driver): Promise<TrialForm> {
    const { fields } = await driver.page.snapshot(0);
    if (fields.length === 0) throw new Error('No form is open. Press the button that opens it first.');
    return new TrialForm(driver, await ownerOf(driver), fields);
  }

  get mayBeReal(): boolean {
    return this.owner.is === 'unproved' || this.guard.held.length > 0;
  }

  /** Why the server was not asked, and how to ask it. */
  get doubt(): string {
    const because = this.owner.is === 'unproved' ? this.owner.because : 'its request names a record';
    const prefix = testPrefixOf(this.driver);
    return `the server was not tried, since this may be a real record (${because}). Open the form afresh, for a new record or one named ${prefix}…, to try it.`;
  }

  /** Call it while the guard is up. */
  async submit(button?: string): Promise<Trial> {
    const { driver, guard, owner } = this;
    const texts = (await driver.page.snapshot(0)).fields.flatMap(({ kind, entry, value }) =>
      typeof value === 'string' && value && entry === 'typed' && kind !== 'password' ? value : [],
    );
    const marker = texts.find((text) => text.startsWith(testPrefixOf(driver)));
    const entry = owner.is === 'new' && marker ? new Ledger(driver).note(marker) : undefined;
    const heldBefore = guard.held.length;
    const intent = { does: 'trial', marker: marker ?? '' } as const;
    const result = await driver.wrapped({ intent }, () =>
      submit(driver, button ? [button] : undefined, (write) => !marker || carriesAny(texts, write)),
    );
    const held = [...new Set(guard.held.slice(heldBefore))];
    const { write, outcome } = result;
    // An error may come after the record was stored.
    if (!write || write.simulated || outcome === 'form' || outcome === 'server') {
      if (outcome !== 'unsent') entry?.strike();
      return { ...result, held };
    }
    const id = write.type === 'Document' ? undefined : idIn(await write.readReply());
    const record = owner.is === 'test' ? `the test record ${quote(owner.marker, 60)}, changed` : 'a new record';
    const left = [
      `${outcome === 'sent' && (id || owner.is === 'test') ? '' : 'perhaps '}${record}${id ? `, id ${id}` : ''}`,
      texts.length > 0
        ? `with ${listOf(
            texts.map((text) => quote(text, 40)),
            4,
          )}`
        : 'with no values',
      ...(result.effect?.url ? [`now at ${addressOf(driver, result.effect.url)}`] : []),
    ].join(', ');
    const remedy = marker
      ? 'purge on its list removes it'
      : `purge cannot tell it from a real one, so ${id ? 'delete it yourself' : 'look for a row that was not there before'}`;
    return { ...result, held, left: `${left}: ${remedy}` };
  }

  /** Gives these fields their first values again. Says what else it had to do, or could not. */
  async putBack(first: Record<string, Field>): Promise<string | undefined> {
    const { driver } = this;
    const entries = Object.entries(first);
    if (entries.length === 0) return undefined;
    const exact = entries.filter(([, { kind, value }]) => !value || !INEXACT.includes(kind));
    const misses = await fill(driver, Object.fromEntries(exact.map(([label, { value }]) => [label, value]))).then(
      ({ fields }) => fields.filter(({ problem }) => problem).map(({ label }) => label),
      () => exact.map(([label]) => label),
    );
    const lost = [...entries.filter((entry) => !exact.includes(entry)).map(([label]) => label), ...misses];
    if (lost.length === 0) return undefined;
    return goto(driver, driver.page.url).then(
      () => `the page was loaded again, since ${listOf(lost)} could not be put back`,
      (error) => `${listOf(lost)} could not be put back: leave the form without saving. ${messageOf(error)}`,
    );
  }
}
