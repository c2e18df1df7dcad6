import { MOST_OTHERS, type Shape } from '../flow/shapes.ts';

/** The route that each prop links to, by its dotted path. A path that may hold different routes is left out. */
export function linksIn(props: Shape[]): Record<string, string> {
  const routes = new Map<string, Set<string>>();
  const collect = (shape: Shape, path: string): void => {
    const below = (key: string | number) => [path, typeof key === 'number' ? '*' : key].filter(Boolean).join('.');
    if (shape?.kind === 'link') routes.set(path, new Set([...(routes.get(path) ?? []), ...shape.routes]));
    else if (shape?.kind === 'list') collect(shape.of, below(0));
    else if (shape?.kind === 'data')
      for (const [key, { shape: first, others = [] }] of shape.entries) {
        // Some of its values were dropped, and those may hold other routes.
        if (others.length >= MOST_OTHERS) continue;
        collect(first, below(key));
        for (const other of others) collect(other.shape, below(key));
      }
  };
  for (const shape of props) collect(shape, '');
  return Object.fromEntries([...routes].flatMap(([path, [only, other]]) => (only && !other ? [[path, only]] : [])));
}
