/** By key, the items that have it, in order. */
export function indexBy<Item, Key>(items: Item[], keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const index = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const sharing = index.get(key) ?? [];
      sharing.push(item);
      index.set(key, sharing);
    }
  }
  return index;
}
