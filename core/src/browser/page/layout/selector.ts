import { memo } from '../tree.ts';

type Root = Document | ShadowRoot;

const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replace(/\r?\n|\r/g, '\\a ')}"`;

const byAttribute = (element: Element, name: string, tag = '') => {
  const value = element.getAttribute(name);
  return value ? `${tag}[${name}=${quoted(value)}]` : undefined;
};

/** In order of preference. */
const candidatesOf = (element: Element): string[] =>
  [
    element.getAttribute('id') ? `#${CSS.escape(element.getAttribute('id') ?? '')}` : undefined,
    byAttribute(element, 'data-testid'),
    byAttribute(element, 'aria-label'),
    byAttribute(element, 'role'),
    byAttribute(element, 'name', CSS.escape(element.localName)),
    byAttribute(element, 'href', CSS.escape(element.localName)),
  ].filter((candidate) => candidate !== undefined);

// One pass counts them all, where a query for each control would take quadratic time.
const usesIn = memo((root: Root) => {
  const uses = new Map<string, number>();
  for (const element of root.querySelectorAll('[id], [data-testid], [aria-label], [role], [name], [href]')) {
    for (const candidate of candidatesOf(element)) uses.set(candidate, (uses.get(candidate) ?? 0) + 1);
  }
  return uses;
});

const positionsIn = memo(
  (parent: ParentNode) => new Map([...parent.children].map((child, index) => [child, index + 1])),
);

/** The first selector that is unique in the element's own tree. ` >>> ` enters a shadow root. */
export const selectorOf = memo((element: Element): string => {
  const root = element.getRootNode() as Root;
  const host = root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ` : '';
  const unique = candidatesOf(element).find((candidate) => usesIn(root).get(candidate) === 1);
  if (unique) return host + unique;
  if (element === document.body || element === document.documentElement) return element.localName;
  const step = `${CSS.escape(element.localName)}:nth-child(${positionsIn(element.parentNode as ParentNode).get(element)})`;
  return element.parentElement ? `${selectorOf(element.parentElement)} > ${step}` : host + step;
});
