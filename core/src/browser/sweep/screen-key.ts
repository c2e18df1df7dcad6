// Which screen an address shows.
import { segmentsOf, shapeOf } from '../checks/record/keys.ts';

/** Parameters by which some apps choose the screen, as in `/?controller=Task`. */
const ROUTING = /^(controller|module|option|page|p|r|route|view|section|post_type|taxonomy|action)$/i;
const DATE = /\d{4}-\d\d-\d\d/;
export const SCRIPT = /\.(php|html?|aspx?|jsp|cgi|do)$/i;

/** The parts of a path as words, so `/cache_clear.php` ends in "clear" and `/users.php` in a plural. */
export const namesIn = (url: URL): string[] => segmentsOf(url).map((segment) => segment.replace(SCRIPT, ''));

export const isId = (segment: string): boolean => shapeOf(segment) >= 0 || DATE.exec(segment)?.[0] === segment;

export const routingOf = ({ searchParams }: URL): [string, string][] =>
  [...searchParams].filter(([name, value]) => ROUTING.test(name) && !isId(value));

/** Equal for addresses that show one screen, whatever their ids, sorting and filters. */
export function screenKey(address: string): string {
  const url = new URL(address);
  const path = segmentsOf(url).map((segment) => (isId(segment) ? '{id}' : segment));
  const query = new URLSearchParams(routingOf(url)).toString();
  return `/${path.join('/')}${query && `?${query}`}`;
}

/** The address without a fragment that only scrolls. */
export const withoutAnchor = (address: string): string => address.replace(/#(?!!?\/).*/, '');

/** An app may send a visitor on to today's page, which a flow should not ask for tomorrow. */
export function withoutDates(address: string): string {
  const url = new URL(address);
  for (const [name, value] of [...url.searchParams]) if (DATE.test(value)) url.searchParams.delete(name);
  return url.href;
}

export const pathOf = (address: string): string => `/${segmentsOf(new URL(address)).join('/')}`;

export const isBelow = (address: string, list: string): boolean =>
  pathOf(address).startsWith(`${pathOf(list).replace(/\/$/, '')}/`);

export const isListWord = (segment: string): boolean => /^(list|index|overview)$/.test(segment);

/** Where a list's records are: `/orders` for `/orders/list` too. */
export function homeOf(list: string): string {
  const url = new URL(list);
  const segments = segmentsOf(url);
  if (segments.length > 1 && isListWord(namesIn(url).at(-1) ?? '')) segments.pop();
  return `${url.origin}/${segments.join('/')}`;
}
