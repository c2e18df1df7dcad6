// The requests by which the owner sees the record, and what their replies show to others.
import type { Driver } from '../../actions/driver.ts';
import { addressOf } from '../../actions/report.ts';
import { leavesOf, parseJson } from '../../chrome/bodies.ts';
import type { Exchange } from '../../chrome/traffic.ts';
import type { Loan } from '../crud/cycle.ts';
import { TOKEN } from '../invent/token.ts';
import { type Key, keysIn } from '../record/keys.ts';
import { NoWayIn } from '../record/open-record.ts';
import type { OwnRecord } from '../record/own-record.ts';
import { type Captured, capture } from './credentials.ts';
import { isError } from './refusals.ts';
import { holdingsOf, type Reply, send } from './send.ts';

const MOST_TRIED = 12;
const MOST_KEPT = 4;
const SMALLEST_PAGE = 5;

export interface Read {
  request: Captured;
  isList: boolean;
  /** Texts of the record that the reply has and the request has not, so that they are no echo. */
  signs: string[];
  owners: Reply;
}

/** Opens the record from its list, and keeps the reads whose replies show it. Its own come before the list's. */
export async function readsOf(driver: Driver, { list, record, entered, open }: Loan): Promise<Read[]> {
  const { page, tabs } = driver;
  const since = performance.now();
  await list.screen.reload();
  await open().catch((error) => (error instanceof NoWayIn ? undefined : Promise.reject(error)));
  const seen = page.transport.traffic
    .since(since)
    .filter(({ type, status }) => status === 200 && ['Document', 'XHR', 'Fetch'].includes(type))
    .filter(({ url }) => tabs.scope.includesOriginOf(url));
  const isOwn = (one: Exchange) =>
    record.keys.areNamedBy(one.url, one.sent) || (one.url === page.url && one.url !== list.url);
  const distinct = new Map(seen.map((one) => [JSON.stringify([one.url, one.sent]), one]));
  const ordered = [...distinct.values()].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  const values = Object.values(entered).map(({ value }) => String(value));
  const texts = [record.marker, ...values.filter((value) => TOKEN.test(value))];
  const holdings = await holdingsOf(driver);
  const reads: Read[] = [];
  for (const exchange of ordered.slice(0, MOST_TRIED)) {
    // A page may search or open a record by POST. Any other write that it makes on the way is not repeated.
    const first = exchange.isWrite ? ((await exchange.readReply()) ?? '') : undefined;
    if (first !== undefined && (exchange.method !== 'POST' || !texts.some((text) => first.includes(text)))) continue;
    const { url, headers, body } = exchange.unmasked();
    const told = [exchange.method, addressOf(driver, url), exchange.name].filter(Boolean).join(' ');
    const sending = { method: exchange.method, url, body, referrer: isOwn(exchange) ? page.url : list.url };
    const accept = exchange.isPage ? 'text/html,*/*;q=0.8' : '*/*';
    const request = capture({ ...sending, headers: { accept, ...headers } }, told, holdings);
    const owners = await send(driver, request);
    const asked = [url, ...new URL(url).searchParams.values(), body].join(' ');
    const signs = texts.filter((text) => owners.text.includes(text) && !asked.includes(text));
    if (signs.length > 0) reads.push({ request, isList: !isOwn(exchange), signs, owners });
    if (reads.length === MOST_KEPT) break;
  }
  return reads;
}

export const showsRecord = ({ signs }: Read, { text }: Reply): boolean => signs.some((sign) => text.includes(sign));

/** Where each tenant numbers its own records, the same request means another record to this caller. */
export function showsNamesake(read: Read, reply: Reply, { keys, others }: OwnRecord): boolean {
  if (reply.status !== 200 || showsRecord(read, reply)) return false;
  if (read.isList) {
    const leaves = leavesOf(parseJson(read.owners.text));
    const places = leaves.flatMap(([path, value]) =>
      read.signs.some((sign) => String(value).includes(sign)) ? path : [],
    );
    // The owner's own user, at /users/1 or `.author.id`, may have the record's number by chance.
    const isItsKey = (key: Key) =>
      leaves.length > 0 ? places.some((path) => path.startsWith(key.section.replace(/\w+$/, ''))) : !others.has(key);
    const owners = keysShownBy(read.owners).filter((key) => keys.known.includes(key.value) && isItsKey(key));
    // The record is the newest of its kind, so a higher number comes from another count.
    return keysShownBy(reply).some(({ section, value }) =>
      owners.some((own) => own.section === section && (own.value === value || Number(value) > Number(own.value))),
    );
  }
  const [owners, callers] = [partsOf(read.owners), partsOf(reply)];
  return owners.size > 1 && [...owners].filter((part) => callers.has(part)).length >= owners.size * 0.8;
}

/** Whether a namesake would have shown in this reply. A page with no named fields has nothing to compare. */
export const wouldShowNamesake = ({ isList, owners }: Read, { status }: Reply): boolean =>
  !isError(status) && (isList || status !== 200 || partsOf(owners).size > 1);

/** A list of the caller's own records that is long enough to have a next page, where a namesake could be. */
export function mayHideNamesake({ owners }: Read, reply: Reply, { keys }: OwnRecord): boolean {
  const known = keysShownBy(owners);
  const sections = new Set(known.flatMap(({ section, value }) => (keys.known.includes(value) ? section : [])));
  const shown = keysShownBy(reply).flatMap(({ section, value }) => (sections.has(section) ? value : []));
  return reply.status === 200 && new Set(shown).size >= SMALLEST_PAGE;
}

/** A page's form fields, or the paths of the values in JSON. */
const partsOf = ({ text, fields }: Reply) => new Set([...fields, ...leavesOf(parseJson(text)).map(([path]) => path)]);

/** `items` and `7` for a link to /items/7/edit, `.data.id` and `7` for JSON. */
function keysShownBy({ text }: Reply): Key[] {
  const links = [...text.matchAll(/(?:href|action)="([^"]+)"/g)].flatMap(([, address = '']) =>
    URL.canParse(address, 'http://app') ? keysIn(new URL(address, 'http://app').href) : [],
  );
  const ids = leavesOf(parseJson(text)).filter(([path]) => /\b_?(id|pk)$/.test(path));
  return [...links, ...ids.map(([section, id]) => ({ section, value: String(id), isParameter: false }))];
}
