// Which of a page's links only lead to another screen. Following a link cannot be undone, so doubt rules it out.
import { segmentsOf } from '../checks/record/keys.ts';
import { harmAt, harmIn, isViewing, ordersIn } from '../checks/walk/harm.ts';
import { warningOf } from '../checks/walk/itinerary.ts';
import type { Link } from '../page/audit/findings.ts';
import { means, mentions, wordsIn } from '../page/vocabulary/index.ts';
import { isId, isListWord, namesIn, routingOf, SCRIPT, screenKey, withoutAnchor } from './screen-key.ts';
import { endsInPlural, isNoScreen, isOrder, mayBeOrder } from './words.ts';

const SIGNED = /token|nonce|csrf|signature|sesskey|^(_method|sig|key|hash)$/i;
const FILE = /\.[a-z][a-z\d]{1,4}$/i;

/** "Run cron" and "Block" give orders. "Leave requests" and "Block types" name things. */
export function soundsHarmless(words: string): boolean {
  const [first = ''] = wordsIn(words);
  const isCommand = isOrder(first) || (mayBeOrder(first) && !endsInPlural(words));
  return !isCommand && !harmIn(words) && !mentions(words, 'signIn', 'signUp', 'transfer');
}

const namesList = (name: string) => endsInPlural(name) || isListWord(name);

const partsOf = (url: URL) => [...segmentsOf(url), ...[...url.searchParams].flat()];

const verbsIn = (part: string) =>
  wordsIn(part.replace(SCRIPT, '')).filter((_, at, all) => at === 0 || at === all.length - 1);

/** It has a verb that is no noun, as `/cache/clear` has. */
export const givesOrder = (address: string): boolean =>
  address
    .split(/[/?&=#]/)
    .flatMap(verbsIn)
    .some(isOrder);

/** By its words or its address. A link called "Updates" shows that its `/update` is a noun. */
function mayAct({ words, url: address }: Link): boolean {
  const url = new URL(address);
  const parts = partsOf(url);
  const namesThings = endsInPlural(words) && !parts.some(isId);
  const acts = (verb: string) =>
    isOrder(verb) ? !wordsIn(words).includes(`${verb}s`) : mayBeOrder(verb) && !namesThings;
  // `?id=7&do=finish` has a verb that no list of words holds.
  const ordersRecord =
    parts.some(isId) && ordersIn(url.searchParams).some((order) => order && !isViewing(order) && !namesList(order));
  return (
    ordersRecord ||
    !soundsHarmless(words) ||
    harmAt([url.pathname, url.search, url.hash].join(' ')) !== undefined ||
    [...url.searchParams.keys()].some((name) => SIGNED.test(name)) ||
    parts.flatMap(verbsIn).some(acts)
  );
}

/** Forms are opened by `crud`, and opening the one of a real record may lock it. */
function isBesideThePoint({ words, url: address }: Link): boolean {
  const url = new URL(address);
  const segments = namesIn(url);
  return (
    FILE.test(url.pathname.replace(SCRIPT, '')) ||
    segments.slice(0, -1).some((segment) => /^(help|docs|documentation)$/i.test(segment)) ||
    [words, ...segments].some((part) => mentions(part, 'signIn', 'signUp', 'signOut', 'transfer')) ||
    segments.some((segment) => isNoScreen(segment.toLowerCase())) ||
    [words, ...segments.slice(-2)].some(
      (part) => means(part, 'create') || (means(part, 'edit', 'change') && !endsInPlural(part)),
    )
  );
}

/** Something about the link speaks against opening its address, by this link or any other. */
export const isSuspect = (link: Link): boolean => Boolean(warningOf(link) || link.isForm);

export const isDoubted = (link: Link): boolean => isSuspect(link) || mayAct(link);

/**
 * The links to follow from a page, and the menu's entries that are too doubtful for that. On a record list, rows lead
 * only to the lists below the first record.
 */
export function sortLinks(links: Link[], isList: boolean): { followed: Link[]; doubted: Link[] } {
  const all = links.map((link) => ({ ...link, url: withoutAnchor(link.url) }));
  const addressesWith = (alike: (link: Link) => boolean) => new Set(all.filter(alike).map(({ url }) => url)).size;

  function leadsToScreen(link: Link): boolean {
    const { words, place, isButton, isHidden, hint } = link;
    const url = new URL(link.url);
    const segments = namesIn(url);
    const last = segments.at(-1) ?? '';
    // `/orders/7/wrap` and `/orders/7/recalculate-totals` have verbs that no list of words holds.
    const idAt = segments.findLastIndex(isId);
    const isToList = namesList(last) && (idAt < 0 || wordsIn(last).length === 1);
    if (idAt >= 0 && !isToList && !(isId(last) && endsInPlural(segments[idAt - 1] ?? ''))) return false;
    const isAlike = (other: Link) => screenKey(other.url) === screenKey(link.url);
    // Each card may have a menu of its own.
    const isOfRecord = partsOf(url).some(isId) && addressesWith((other) => other.words === words && isAlike(other)) > 1;
    if (place === 'menu' && !isOfRecord) return !hint || idAt < 0;
    // What shows only once rows are ticked, say, is no way to a screen.
    if (hint || isHidden || url.searchParams.size > routingOf(url).length) return false;
    // Opening a real record may count a view, or mark it as read.
    if (isId(last)) return !place && !isList && addressesWith(isAlike) === 1;
    const isRepeated = addressesWith((other) => other.words === words) > 1;
    if (isRepeated) return isToList && all.find((other) => other.words === words) === link;
    return isToList || !(isButton || isList);
  }

  const wanted = all.filter(leadsToScreen);
  // "Importers" and "New hires" sound like a transfer and a form, and may be lists all the same.
  const mayBeList = (link: Link) => (isBesideThePoint(link) ? endsInPlural(link.words) : isDoubted(link));
  return {
    followed: wanted.filter((link) => !isBesideThePoint(link) && !isDoubted(link)),
    doubted: wanted.filter((link) => link.place === 'menu' && mayBeList(link)),
  };
}
