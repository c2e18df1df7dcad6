import { at, type Gap, type Hit } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { listSources } from '../sources.ts';
import type { RouteTable } from './endpoint.ts';

/** The files that register routes, by any library's means, of which the table has neither a route nor a gap. */
export async function unaccountedRoutes(
  context: PythonContext,
  hits: Hit[],
  { endpoints, gaps }: RouteTable,
): Promise<Gap[]> {
  const sources = new Set((await context.cached(listSources)).files);
  const declared = endpoints.flatMap(({ route }) => route.declared ?? []);
  const [places, declaring] = [new Set(declared.map(at)), new Set(declared.map(({ file }) => file))];
  const explained = new Set(gaps.map(({ file }) => file));
  const unaccounted: Gap[] = [];
  for (const { file, line, text } of hits) {
    if (!sources.has(file) || explained.has(file) || places.has(at({ file, line }))) continue;
    // A module of patterns may only pass on others'.
    const passesOn = async () =>
      /\binclude\(|\.urls\b(?! import)|urlpatterns\s*=\s*\[\s*\]/.test(await context.files.read(file));
    if (text.startsWith('urlpatterns') && (declaring.has(file) || (await passesOn()))) continue;
    unaccounted.push({ file, line, reason: 'routes that no app is seen to register', unread: true });
  }
  return unaccounted;
}
