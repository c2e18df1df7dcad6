import type { Hit } from 'webscope/plugin';
import type { PythonContext } from './options.ts';
import { inApp } from './sources.ts';

// JavaScript's `\w` is ASCII alone, and ripgrep's is not.
const DOTTED = String.raw`[\p{L}\w.]+`;
const OF_ROUTE = [
  String.raw`^\s*@${DOTTED}\.((api_)?route\(|(get|post|put|delete)\(\s*($|[rf]?["'])|patch\(\s*[rf]?["'][/"'])`,
  String.raw`^\s*${DOTTED}\.(add_url_rule|add_resource|add_api_route)\(`,
  String.raw`^urlpatterns\b`,
].join('|');
const OF_RECEIVER = String.raw`\b(pre|post)_(save|delete)\b.*\bsender\b|\b(pre|post)_(save|delete)\.connect\(|^\s*sender\s*=|\blistens?(_for)?\(`;

/** The lines that register a route or a model's receiver, by any library's means. One search finds both, since each opens every file. */
export async function findRegistrations(context: PythonContext): Promise<{ routes: Hit[]; receivers: Hit[] }> {
  const hits = await context.files.search(`${OF_ROUTE}|${OF_RECEIVER}`, {
    regex: true,
    glob: inApp(context, '**/*.py'),
  });
  const matching = (pattern: RegExp) => hits.filter(({ text }) => pattern.test(text));
  return { routes: matching(new RegExp(OF_ROUTE, 'u')), receivers: matching(new RegExp(OF_RECEIVER)) };
}
