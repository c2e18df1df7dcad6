/** Runs in the page. A plain serializer gives `{}` for elements, errors and maps. */
export const AS_JSON = `(value) => JSON.stringify(value, (_, item) =>
  typeof item === 'bigint' || item instanceof Error ? String(item)
  : item instanceof Element ? item.cloneNode(false).outerHTML
  : item instanceof Map || item instanceof Set || item instanceof NodeList || item instanceof HTMLCollection ? [...item]
  : item)`;
