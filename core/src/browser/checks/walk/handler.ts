// What the code behind a screen says about a plain visit to it.
import type { Location, Route, Screen } from '../../../api/facts/index.ts';
import { symbolsOf } from '../../../project/symbols/of-file.ts';
import type { Driver } from '../../actions/driver.ts';
import { harmIn, isStoring, wordsIn } from './vocabulary.ts';

/** Neither is set when the code was not found, or leaves it open. */
export interface Reading {
  objection?: string;
  isHarmless?: boolean;
}

const CALLED = /[\p{L}_][\p{L}\p{N}_]*(?=\s*\()/gu;
const WRITING_SQL = /\b(?:delete\s+from|insert\s+into|update\s+\S+\s+set)\b/gi;
const BRANCHES_ON_METHOD = /POST|[mM]ethod\b|submit|valid|def post\b/;
/** A page's own scripts run in the browser, where their writes are held. */
const PAGE_SCRIPTS = /<script\b.*?<\/script>/gs;

export async function readHandler(driver: Driver, screen: Screen, path: string): Promise<Reading> {
  const context = driver.call.contextFor();
  const matched = await context.matchRoute('GET', path);
  // A catch-all that only serves the front end's shell says nothing of this screen.
  const route =
    matched && wordsIn(matched.path).every((word) => wordsIn(screen.path).includes(word)) ? matched : undefined;
  const names = [screen.name, screen.file.split('/').at(-1), route?.name, route?.handler.split('/').at(-1)];
  const harm = names.map((name) => harmIn(name ?? '')).find(Boolean);
  if (harm) return { objection: `by its name in the code, it ${harm}` };
  const own = route && (await sourceAt(driver, route, route.file === screen.file));
  if (!route || !own) return {};
  if (route.file === screen.file && /redirect\s*\(/i.test(own) && !/<\w/.test(own))
    return { objection: 'it only redirects' };

  const reach = (await context.facts('reach', { handlers: [route] })).find(
    ({ file, line }) => file === route.file && line === route.line,
  );
  const services = await Promise.all(reach?.services.map((service) => sourceAt(driver, service)) ?? []);
  const write = writeIn([own, ...services].join('\n'));
  if (!write) return { isHarmless: reach !== undefined && services.every(Boolean) };
  return mayBeForPosts(route, own) ? {} : { objection: `its handler calls ${write}` };
}

const mayBeForPosts = ({ method }: Route, source: string) => method !== 'GET' && BRANCHES_ON_METHOD.test(source);

function writeIn(source: string): string | undefined {
  // `function create()` is the page with the empty form, and calls nothing by that name.
  const calls = source.replace(/\b(?:function|def|class)\s+\w+/g, '').match(CALLED) ?? [];
  const writes = (name: string) => harmIn(name) !== undefined || wordsIn(name).some(isStoring);
  return calls.find(writes) ?? source.match(WRITING_SQL)?.[0];
}

/** The innermost declaration at a place; or the whole file, for a page that is its own handler. */
async function sourceAt({ call }: Driver, { file, line }: Location, isWhole = false): Promise<string | undefined> {
  const text = await call
    .contextFor()
    .files.read(file)
    .catch(() => undefined);
  if (text === undefined || isWhole) return text?.replace(PAGE_SCRIPTS, '<script>');
  const symbols = await symbolsOf(call.host.project, file);
  const symbol = symbols?.findLast(({ first, last }) => first <= line && line <= last);
  return (
    symbol &&
    text
      .split('\n')
      .slice(symbol.first - 1, symbol.last)
      .join('\n')
  );
}
