export function addTo<Key, Item>(index: Map<Key, Item[]>, key: Key, item: Item): void {
  const sharing = index.get(key);
  if (sharing) sharing.push(item);
  else index.set(key, [item]);
}

/** By key, the items that have it, in order. */
export function indexBy<Item, Key>(items: Item[], keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const index = new Map<Key, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) if (index.get(key)?.at(-1) !== item) addTo(index, key, item);
  return index;
}
