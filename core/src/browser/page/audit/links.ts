// A page's links, with all that tells one that acts from one that opens a page.
import { isRed, isRedFilled, isShown } from '../looks.ts';
import { iconOf } from '../screen/controls.ts';
import { all, closest } from '../tree.ts';
import { clip, squeeze } from '../wording.ts';
import type { Link } from './findings.ts';

const SENDS = /(^|[-:])method$|^(data-)?hx-(post|put|patch|delete)$/;
const SCRIPTED = /^(on|@|[\w-]+:)(click|mousedown)|^(data-)?(ng-click|remote|action|ajax)$/;
const BUTTON = /(^|-)(btn|button)$/i;
const LANDMARK = 'nav, aside, [role=navigation], [role=banner], body > header';
const MENU = `${LANDMARK}, [role=menubar], [role=tablist], [class*=sidebar i], [class*=navbar i], [class*=menu i]:not(body, html)`;
const DANGER = /danger|destructive|negative/i;

export function links(): Link[] {
  const anchors = all('a[href]')
    .filter((link) => link instanceof HTMLAnchorElement)
    .filter(({ href }) => URL.canParse(href));
  const red = new Set(anchors.filter((link) => isRedFilled(link) || faceOf(link).some(isRed)));
  // Where most links are red, that is the site's colour.
  const warns = (link: HTMLAnchorElement) => red.has(link) && red.size * 2 <= anchors.length;
  return anchors.map((link) => {
    const parts = [link, ...all('*', link).slice(0, 8)];
    const said = (...names: string[]) =>
      parts.flatMap((part) => names.flatMap((name) => part.getAttribute(name) ?? []));
    const styling = [...said('class', 'id', 'data-icon', 'data-lucide'), iconOf(link) ?? ''].join(' ');
    return {
      url: link.href,
      words: clip(squeeze([link.textContent, ...said('aria-label', 'title', 'alt')].join(' ')), 200),
      styling,
      warning: warningOf(link),
      hint: isScripted(link) ? 'runs a script' : warns(link) ? 'is red' : undefined,
      isForm: [...link.attributes].some(({ name, value }) => SENDS.test(name) && !/^get$/i.test(value)),
      place: placeOf(link),
      isHidden: !isShown(link),
      isButton: link.matches('[role=button]') || [...link.classList].some((name) => BUTTON.test(name)),
    };
  });
}

function placeOf(link: Element): Link['place'] {
  // A row has menus of its own, and a side bar may be laid out as a table.
  const row = closest(link, 'tr, [role=row]');
  if (row) return closest(row, LANDMARK) ? 'menu' : 'row';
  const menu = closest(link, MENU);
  if (menu && !menu.querySelector('main, [role=main], h1 ~ table')) return 'menu';
  return closest(link, 'li, article, [role=listitem]') ? 'row' : undefined;
}

/** A red count beside a link's words is no warning; a red icon that stands alone is. */
const faceOf = (link: Element) => (link.textContent?.trim() ? [link] : [link, ...link.children]);

const isScripted = (link: Element) => [...link.attributes].some((one) => SCRIPTED.test(one.name) && !letsItOpen(one));

/** A handler that is never given the event, as one that folds a side bar, cannot keep the link from being followed. */
const letsItOpen = ({ name, value }: Attr) =>
  /^(x-on:|@)click$/.test(name) && value.includes('(') && !/event|=>/.test(value);

function warningOf(link: Element): string | undefined {
  const asks = ({ name, value }: Attr) =>
    /confirm/i.test(name) || (name !== 'href' && (name === 'class' ? /confirm/i : /confirm\w*\(|^modal$/i).test(value));
  if ([...link.attributes].some(asks)) return 'asks first';
  return faceOf(link).some(({ classList }) => DANGER.test(classList.value)) ? 'is styled as a danger' : undefined;
}
