/** By key, the items that have it, in order. */
export function indexBy<Item>(items: Item[], keysOf: (item: Item) => Iterable<string>): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items)
    for (const key of new Set(keysOf(item))) if (!index.get(key)?.push(item)) index.set(key, [item]);
  return index;
}
