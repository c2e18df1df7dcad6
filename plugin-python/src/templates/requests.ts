import type { Tag } from './read.ts';

/** A link, a form or an htmx attribute. With no route name, path or `unresolved`, it goes to the page's own address. */
export interface RequestInTemplate {
  method: string;
  line: number;
  link?: boolean;
  routeName?: string;
  path?: string;
  /** The tag that stands for the whole address, when it names no route. */
  unresolved?: string;
  /** A form that names no target: a script sends it, if anything does. */
  isUnaimed?: boolean;
}

// Stands in for template tags, so that their quotes and angle brackets do not end an attribute.
const FILLER = '\uE000';
const ELEMENT = /<([a-z][\w-]*)\s((?:"[^"]*"|'[^']*'|[^<>"'])*)>|<(form)>/gi;
const ATTRIBUTE = /([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/dg;
const NAMES_ROUTE = /(?:^\s*url\s+|\burl(?:_for|_path_for)?\(\s*)["']([^"']+)["']/;
const FILES = /^(\w*\.)?static$/;

export function readRequests(text: string, tags: Tag[], lineAt: (offset: number) => number): RequestInTemplate[] {
  const pieces = tags.map(
    (tag, index) => text.slice(tags[index - 1]?.end ?? 0, tag.start) + FILLER.repeat(tag.end - tag.start),
  );
  const html = (pieces.join('') + text.slice(tags.at(-1)?.end ?? 0)).replace(/<!--.*?(-->|$)/gs, (comment) =>
    ' '.repeat(comment.length),
  );
  const tagAt = new Map(tags.map((tag) => [tag.start, tag]));
  // `{% url 'cart' as cart_url %}` and `{% set cart_url = url_for('cart') %}`.
  const saved = new Map(
    tags.map((tag) => [/^\s*url\s.*\sas\s+(\w+)\s*$|^\s*set\s+(\w+)/.exec(tag.code)?.slice(1).join(''), tag]),
  );
  const used = new Set<Tag>();
  const requests: RequestInTemplate[] = [];

  function add(method: string, [start, end]: [number, number], link?: true): void {
    const inside: Tag[] = [];
    let address = '';
    for (let offset = start; offset < end; offset++) {
      const tag = tagAt.get(offset);
      if (tag) inside.push(saved.get(tag.code.trim()) ?? tag);
      if (tag) offset = tag.end - 1;
      address += tag ? (tag.isStatement ? '' : `{${/(\w+)\s*(\||$)/.exec(tag.code)?.[1] ?? 'value'}}`) : html[offset];
    }
    const base = { method, line: lineAt(start), link };
    const named = inside.filter(({ code }) => NAMES_ROUTE.test(code));
    const path = address.trim().replace(/[?#].*/s, '');
    for (const tag of named) addNamed(tag, base);
    if (named.length > 0) return;
    if (/^\/(?!\/)/.test(path)) requests.push({ ...base, path });
    else if (link) return;
    else if (/^(\.|\{(path|get_full_path)\}|)$/.test(path) && (path || !html.startsWith(FILLER, start)))
      requests.push(base);
    else if (!/^(\w+:|\/\/)/.test(path)) requests.push({ ...base, unresolved: text.slice(start, end) });
  }

  function addNamed(tag: Tag, base: RequestInTemplate): void {
    used.add(tag);
    const routeName = NAMES_ROUTE.exec(tag.code)?.[1];
    if (routeName && !FILES.test(routeName)) requests.push({ ...base, routeName });
  }

  let formMethod = 'GET';
  for (const { 1: name = 'form', 2: body = '', index } of html.matchAll(ELEMENT)) {
    const offset = index + name.length + 2;
    const attributes = new Map<string, [number, number]>();
    for (const { 1: key = '', indices = [] } of body.matchAll(ATTRIBUTE)) {
      const [start = 0, end = 0] = indices.slice(2).find(Boolean) ?? [];
      attributes.set(key.toLowerCase().replace(/^data-hx/, 'hx'), [offset + start, offset + end]);
    }
    const methodIn = (key: string) =>
      /^(get|post)$/i.exec(html.slice(...(attributes.get(key) ?? [0, 0])))?.[0].toUpperCase();
    const htmx = [...attributes].filter(([key]) => /^hx-(get|post|put|patch|delete)$/.test(key));
    for (const [key, span] of htmx) add(key.slice('hx-'.length).toUpperCase(), span);
    const [href, action, override] = ['href', 'action', 'formaction'].map((key) => attributes.get(key));
    if (name.toLowerCase() === 'a' && href) add('GET', href, true);
    if (override) add(methodIn('formmethod') ?? formMethod, override);
    if (name.toLowerCase() !== 'form') continue;
    formMethod = methodIn('method') ?? (attributes.has('method') ? 'ANY' : 'GET');
    if (/^dialog$/i.test(html.slice(...(attributes.get('method') ?? [0, 0])))) continue;
    const isScripted = /(@|-on:|\bon)submit\b/.test(body);
    if (action || (htmx.length === 0 && attributes.has('method') && !isScripted))
      add(formMethod, action ?? [index, index]);
    else if (htmx.length === 0) requests.push({ method: 'ANY', line: lineAt(index), isUnaimed: true });
  }
  // The rest are in scripts, data attributes and the like, where the method does not show.
  for (const tag of tags)
    if (!used.has(tag) && html[tag.start] === FILLER) addNamed(tag, { method: 'ANY', line: lineAt(tag.start) });
  return requests.sort((a, b) => a.line - b.line);
}
