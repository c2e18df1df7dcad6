// Which record an address or a request names.
import { fold } from '../../page/wording.ts';

/** `items` and `7` in `/items/7/edit`, or in `/items?id=7`. */
interface Key {
  section: string;
  value: string;
  isParameter: boolean;
}

const SHAPES = [/^\d+$/, /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, /^(?=[a-z]*\d)[a-z\d]{16,}$/i];
const KEY_NAME = /^(ids?|pk|uuid|rowid)(\[\d*\])?$/i;
const ANYWHERE_KEY_NAME = /^record_?(id|key)$/i;
const WRAPPER = /^(data|variables|input|params|where)$/;
const REPLY_KEY_NAME = /^_?(id|pk|uuid|key|number)$/i;

const shapeOf = (value: string) => SHAPES.findIndex((shape) => shape.test(value));
const pairOf = ({ section, value }: Key) => `${section}/${value}`;
const isTree = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const slugOf = (text: string) => fold(text).replace(/[^\p{L}\p{N}]/gu, '');

function segmentsOf({ pathname, hash }: URL): string[] {
  const route = /^#!?(\/[^?]*)/.exec(hash)?.[1] ?? '';
  return `${pathname}${route}`.split('/').filter(Boolean);
}

/** `category: {id: 3}` points at another record without being about it, so only the outermost `id` counts. */
function keysInBody(sent: unknown, isOutermost = true): string[] {
  // JSON-RPC numbers its calls.
  if (!isTree(sent) || 'jsonrpc' in sent) return [];
  return Object.entries(sent).flatMap(([name, value]) =>
    (isOutermost && KEY_NAME.test(name)) || ANYWHERE_KEY_NAME.test(name)
      ? [value].flat().map(String)
      : keysInBody(value, isOutermost && WRAPPER.test(name)),
  );
}

function keysIn(address: string, sent?: unknown): Key[] {
  const url = new URL(address);
  const segments = segmentsOf(url);
  const inQuery = [...url.searchParams].flatMap(([name, value]) =>
    KEY_NAME.test(name) || /^where\[id\]$/i.test(name) ? value.split(',') : [],
  );
  return [
    ...segments.map((value, at) => ({
      section: segments[at - 1] ?? '',
      value: value.replace(/\.[a-z]+$/i, ''),
      isParameter: false,
    })),
    ...[...inQuery, ...keysInBody(sent)]
      .filter((value) => value !== '0')
      .map((value) => ({ section: segments.at(-1) ?? '', value, isParameter: true })),
  ].filter(({ value }) => shapeOf(value) >= 0);
}

/** The keys of the object in a JSON reply that has this text among its own values. */
export function keysBeside(text: string, reply: string | undefined): string[] {
  const search = (node: unknown): string[][] => {
    if (!isTree(node)) return [];
    const values = Object.values(isTree(node.attributes) ? node.attributes : node);
    const keys = Object.entries(node).flatMap(([name, value]) =>
      REPLY_KEY_NAME.test(name) && (typeof value === 'string' || Number.isSafeInteger(value)) ? String(value) : [],
    );
    return keys.length > 0 && values.includes(text) ? [keys] : Object.values(node).flatMap(search);
  };
  try {
    const [only, another] = reply?.includes('{') ? search(JSON.parse(reply)) : [];
    return another ? [] : (only ?? []);
  } catch {
    return [];
  }
}

/** What is known of the records that a check must leave alone. */
export class OtherRecords {
  readonly names = new Set<string>();
  readonly #pairs = new Set<string>();
  readonly #values = new Set<string>();
  /** The parents of the whole list, as `shops/4` is in `/shops/4/items`. */
  readonly #parents = new Set<string>();
  readonly #routeWords = new Set<string>();

  /** The list's own address, or the one that its records are created at. */
  noteSetting(address: string): void {
    for (const key of keysIn(address)) this.#parents.add(pairOf(key));
    for (const segment of segmentsOf(new URL(address))) this.#routeWords.add(slugOf(segment));
  }

  /** An address that was there before the check made its record. */
  noteAddress(address: string): void {
    for (const key of this.keysIn(address)) {
      this.#pairs.add(pairOf(key));
      this.#values.add(key.value);
    }
  }

  keysIn(address: string, sent?: unknown): Key[] {
    return keysIn(address, sent).filter((key) => !this.#parents.has(pairOf(key)));
  }

  has(key: Key): boolean {
    return this.#pairs.has(pairOf(key));
  }

  hasValue({ value }: Key): boolean {
    return this.#values.has(value);
  }

  /** An id under a word that the list's own addresses lack, as in `/sessions/release/2`, may be no record's. */
  isSurelyAboutOne(address: string, sent: unknown): boolean {
    const isSure = (key: Key) => key.isParameter || this.has(key) || this.#routeWords.has(slugOf(key.section));
    return this.keysIn(address, sent).some(isSure) || this.hasSlugIn(address);
  }

  /** As `/items/blue-anvil` names "Blue Anvil". */
  hasSlugIn(address: string): boolean {
    const slugs = new Set([...this.names].map(slugOf));
    return segmentsOf(new URL(address))
      .map(slugOf)
      .some((slug) => slug.length > 2 && slugs.has(slug) && !this.#routeWords.has(slug));
  }

  /** A request that would change one of them, where a new record was expected. Children of one may be created. */
  isChangedBy(method: string, address: string, sent: unknown): boolean {
    const path = segmentsOf(new URL(address));
    const ends = ({ value, isParameter }: Key) =>
      isParameter ||
      path.at(-1) === value ||
      (path.at(-2) === value && /^(edit|update|change|delete)$/.test(path.at(-1) ?? ''));
    return this.keysIn(address, sent).some(
      (key) => ends(key) && (this.has(key) || (method !== 'POST' && this.hasValue(key))),
    );
  }
}

/** The keys of a check's own record. One record may have several: a row id, a UUID, a number within its parent. */
export class OwnKeys {
  readonly #values = new Set<string>();
  /** Those that were seen beside the record's own text. No other key of their shape is the record's. */
  readonly #proved = new Set<string>();
  readonly #valueBySection = new Map<string, string>();

  constructor(private readonly others: OtherRecords) {}

  /** From the database, or from where the app went after saving. The screen may use other keys. */
  allow(values: string[]): void {
    for (const value of values) this.#values.add(value);
  }

  allowIn(address: string): void {
    this.allow(this.others.keysIn(address).flatMap((key) => (this.others.has(key) ? [] : key.value)));
  }

  prove(values: string[]): void {
    this.allow(values);
    for (const value of values) this.#proved.add(value);
  }

  /** The address of a page that shows the record. */
  proveIn(address: string): void {
    const key = this.others.keysIn(address).at(-1);
    if (key && !this.others.has(key)) this.prove([key.value]);
  }

  /** Takes an address in the record's own row for the record's, unless what is known says otherwise. */
  adopt(address: string): boolean {
    const key = this.others.keysIn(address).at(-1);
    if (!key) return !this.others.hasSlugIn(address);
    const isRuledOut =
      (this.#valueBySection.get(key.section) ?? key.value) !== key.value ||
      (!this.#values.has(key.value) && hasShapeOf(key, this.#proved));
    if (this.others.has(key) || isRuledOut) return !this.namesAnother(address) && this.areNamedBy(address);
    this.#values.add(key.value);
    this.#valueBySection.set(key.section, key.value);
    return true;
  }

  areNamedBy(address: string, sent?: unknown): boolean {
    return this.others.keysIn(address, sent).some((key) => this.#isOwn(key));
  }

  namesAnother(address: string, sent?: unknown): boolean {
    const keys = this.others.keysIn(address, sent);
    const isSuspect = (key: Key) => !this.#isOwn(key) && (this.others.hasValue(key) || hasShapeOf(key, this.#values));
    if (keys.some((key) => key.isParameter && isSuspect(key))) return true;
    // In `/owners/1/jobs/7` the last says which record is meant.
    const known = keys.findLast((key) => this.#isOwn(key) || this.others.has(key));
    return known ? !this.#isOwn(known) : keys.some(isSuspect) || this.others.hasSlugIn(address);
  }

  #isOwn(key: Key): boolean {
    return this.#values.has(key.value) && !this.others.has(key);
  }
}

const hasShapeOf = ({ value }: Key, values: Set<string>) => [...values].some((one) => shapeOf(one) === shapeOf(value));

/** The id in a JSON reply, at its top or one level down, as in `{"data": {"id": 7}}`. */
export function idIn(reply: string | undefined): string | undefined {
  try {
    const top = JSON.parse(reply ?? '');
    const id = [top, ...Object.values(top)].find((part) => part?.id !== undefined)?.id;
    return typeof id === 'string' || Number.isSafeInteger(id) ? String(id) : undefined;
  } catch {
    return undefined;
  }
}
