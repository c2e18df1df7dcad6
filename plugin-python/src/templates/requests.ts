import { type MarkupElement, type MarkupRequest, markupReader, type Span } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import type { Tag } from './read.ts';
import { addressesInMarkup } from './scripts.ts';

/** A link, a form or an htmx attribute. With no route name, path or `unresolved`, it goes to the page's own address. */
export interface RequestInTemplate extends Target {
  method: string;
  line: number;
  link?: boolean;
  /** A form that names no target: a script sends it, if anything does. */
  isUnaimed?: boolean;
  /** A library writes the form's tag, so its method and its target are only the usual ones. */
  isAssumed?: boolean;
  /** It is only known to be an address, so it counts where it fits a route that writes. */
  ifWriting?: boolean;
  /** It is a gap only in a script that gave a call too. The host names one that gave none. */
  ifPartlyRead?: boolean;
  /** The tag that stands for its method. */
  methodCode?: string;
}

export interface Target {
  routeName?: string;
  /** Relative to its page's, unless it starts with `/`. */
  path?: string;
  /** The tag that stands for the whole address, when it names no route. */
  unresolved?: string;
}

const NAMES_ROUTE = /(?:^\s*url\s+|\burl(?:_for|_path_for)?\(\s*)["']([^"']+)["']/;
/** `next=url_for(…)` only says where to go afterwards. */
const NEXT_ADDRESS = /,\s*(next|redirect|return)\w*\s*=\s*url_for\(/g;
const FILES = /^(\w*\.)?static$/;
const PRINTS_NOTHING = /^\s*(if|elif|else|for|empty|with|block|set|end\w+)\b/;
const SITE_ADDRESS = /^\{(\w+_)?(base|site|root)_?(url|path|root)\}(?=\/)/i;
const OWN_ADDRESS = /^(\.\/?|\{(path|path_info|get_full_path|url|full_path|build_absolute_uri)\})$/;

export async function readRequests(
  text: string,
  tags: Tag[],
  lineAt: (offset: number) => number,
): Promise<RequestInTemplate[]> {
  const readMarkup = await markupReader();
  const elements = readMarkup(
    text,
    tags.map(({ start, end, code, isStatement }) => ({
      start,
      end,
      prints: !isStatement || !PRINTS_NOTHING.test(code),
    })),
  );
  // `{% url 'cart' as cart_url %}` and `{% set cart_url = url_for('cart') %}`, perhaps one in each branch.
  const saved = tags.map((tag) => ({
    tag,
    name: /^\s*url\s.*\sas\s+(\w+)\s*$|^\s*set\s+(\w+)/s.exec(tag.code)?.slice(1).join(''),
  }));
  const tagsIn = ({ start, end }: Span) => tags.filter((tag) => tag.start >= start && tag.end <= end);
  const used = new Set<Tag>();

  function targetsAt(span: Span): Target[] {
    const inside = tagsIn(span);
    const named = inside
      .flatMap((tag) => [tag, ...saved.flatMap((one) => (one.name === tag.code.trim() ? one.tag : []))])
      .filter(({ code }) => NAMES_ROUTE.test(code));
    for (const tag of named) used.add(tag);
    if (named.length > 0) return named.flatMap(({ code }) => routesIn(code));
    let [address, position] = ['', span.start];
    for (const { start, end, code, isStatement } of inside) {
      const name = /(\w+)\s*(\||$)/.exec(code)?.[1] ?? 'value';
      const isOwn = /^\s*request\./.test(code) || !OWN_ADDRESS.test(`{${name}}`);
      address +=
        text.slice(position, start) + (PRINTS_NOTHING.test(code) && isStatement ? '' : `{${isOwn ? name : 'value'}}`);
      position = end;
    }
    return targetOfAddress(address + text.slice(position, span.end), text.slice(span.start, span.end));
  }

  function resolve({ method, target, link }: MarkupRequest, { start, attributes }: MarkupElement): RequestInTemplate[] {
    if (target === 'unknown') return [{ method, line: lineAt(start), isUnaimed: true }];
    const methodAt = method === 'ANY' ? attributes.get('method') : undefined;
    const base = { method, link, methodCode: methodAt && tagsIn(methodAt)[0]?.code.trim() };
    if (target === 'page') return [{ ...base, line: lineAt(start) }];
    return targetsAt(target)
      .filter(({ path, routeName, unresolved }) => !link || path || routeName || unresolved)
      .map((found) => {
        const isRelative = link && found.path && !found.path.startsWith('/');
        return { ...base, ...found, ...(isRelative && { ifWriting: true }), line: lineAt(target.start) };
      });
  }

  const requests = elements.flatMap((element) =>
    // A form often names its target twice, for htmx and for a browser with no script.
    distinct(
      element.requests.flatMap((request) => resolve(request, element)),
      ({ line, ...rest }) => JSON.stringify(rest),
    ),
  );
  const comments = [...text.matchAll(/<!--.*?(-->|$)/gs)].map(({ 0: all, index }) => ({
    start: index,
    end: index + all.length,
  }));
  for (const tag of tags.filter((one) => !used.has(one) && /\burl|^\s*crispy\s/.test(one.code))) {
    const holds = ({ start, end }: Span) => start <= tag.start && tag.end <= end;
    if (comments.some(holds)) continue;
    const line = lineAt(tag.start);
    if (/^\s*crispy\s/.test(tag.code) && !elements.some(({ form }) => form && holds(form)))
      requests.push({ method: 'POST', line, isAssumed: true });
    // The rest are in scripts, data attributes and the like, where the method does not show, or in a tag's other branch.
    const element = elements.find(holds);
    // As in a hidden `next` field, which only says where to go afterwards.
    const value = element?.attributes.get('name') && element.attributes.get('value');
    if (value && holds(value)) continue;
    const isAction = /\saction\s*=\s*["']?$/.test(text.slice(element?.start ?? tag.start, tag.start));
    const method = (isAction && element?.form?.method) || 'ANY';
    requests.push(...routesIn(tag.code).map((found) => ({ method, line, ...found })));
  }
  requests.push(...addressesInMarkup(text, lineAt));
  return requests.sort((a, b) => a.line - b.line);
}

export const routesIn = (code: string): Target[] =>
  [...code.replace(NEXT_ADDRESS, '').matchAll(new RegExp(NAMES_ROUTE, 'g'))].flatMap(([, routeName = '']) =>
    FILES.test(routeName) ? [] : { routeName },
  );

/** None for another site. */
export function targetOfAddress(address: string, written: string): Target[] {
  const path = address
    .trim()
    .replace(/[?#].*/s, '')
    .replace(SITE_ADDRESS, '');
  if (/^\/(?!\/)/.test(path)) return [{ path }];
  if (path === '' || OWN_ADDRESS.test(path)) return [{}];
  if (/^[\w.][^:]*$/.test(path)) return [{ path }];
  return /^(\w+:|\/\/)/.test(path) ? [] : [{ unresolved: written }];
}
