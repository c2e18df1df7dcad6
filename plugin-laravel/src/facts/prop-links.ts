import { MOST_OTHERS } from '../tracer/either.ts';
import { SAME_ROUTE, type Shape } from '../tracer/shapes.ts';

/** The route that each field links to, by its dotted path. A path that may hold different routes is left out. */
export function linksIn(values: Shape[], sameRoute: string | undefined): Record<string, string> {
  const routes = new Map<string, Set<string | undefined>>();
  const collect = (shape: Shape, path: string[]): void => {
    if (shape?.kind === 'link') {
      const dotted = path.join('.');
      const names = shape.routes.map((name) => (name === SAME_ROUTE ? sameRoute : name));
      routes.set(dotted, new Set([...(routes.get(dotted) ?? []), ...names]));
    } else if (shape?.kind === 'list') collect(shape.of, [...path, '*']);
    else if (shape?.kind === 'data')
      for (const [key, first] of shape.entries) {
        const { others = [] } = first;
        // Some of its values were dropped, and those may hold other routes.
        if (others.length >= MOST_OTHERS) continue;
        const step = typeof key === 'number' ? '*' : key;
        for (const entry of [first, ...others]) {
          collect(entry.shape, [...path, step]);
          for (const { field, value, shape } of entry.variants ?? [])
            collect(shape, [...path, `[${field}=${value}]`, step]);
        }
      }
  };
  for (const shape of values) collect(shape, []);
  return Object.fromEntries(
    [...routes].flatMap(([path, [only, ...others]]) => (only && others.length === 0 ? [[path, only]] : [])),
  );
}
