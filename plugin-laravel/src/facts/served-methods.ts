import type { Call, Context } from 'webscope/plugin';

/**
 * Of a form's possible methods, as in `POST|PUT`, nothing proves which goes with which URL, so the routes decide.
 * A URL that takes none of them stays, since it is wrong with any.
 */
export async function withServedMethods(context: Context, calls: Call[]): Promise<Call[]> {
  if (!calls.some(({ method }) => method.includes('|'))) return calls;
  const routes = await context.facts('route');
  // A name stands for a URL, whose other methods may have no name.
  const serves = ({ method, path, routeName }: Call) => {
    if (path) return context.matchRoute(method, path);
    const named = routes.find(({ name }) => name === routeName);
    return routes.some(
      (route) =>
        route.path === named?.path &&
        route.domain === named.domain &&
        (route.method === 'ANY' || route.method.includes(method)),
    );
  };
  const split: Call[] = [];
  for (const call of calls) {
    const options = call.method.split('|').map((method) => ({ ...call, method }));
    const answers = options.length > 1 ? await Promise.all(options.map(serves)) : [];
    const served = options.filter((_, index) => answers[index]);
    split.push(...(served.length > 0 ? served : options.slice(0, 1)));
  }
  return split;
}
