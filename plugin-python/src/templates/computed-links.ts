import { createRouteMatcher, type Route } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { inApp } from '../sources.ts';

const BY_NAME = String.raw`\b(?:reverse(?:_lazy)?|url_for|url_path_for)\(\s*["']([^"']+)`;
const BY_PATH = String.raw`["'}](/[\w{%][^"'\s?#]*)`;
/** These addresses go to the browser or into a mail, and not to a template. */
const SENT_ELSEWHERE = /redirect|_external|success_url/i;
const DECLARES_A_ROUTE =
  /^\s*(@|#|["'][^"']*["'],?\s*$)|\b(\w*route|\w*path|url|add_url_rule|add_resource|mount)\(|prefix\s*=/i;
const SETS_A_VARIABLE = /\{%-?\s*(set|with)\s/;

/** Whether code builds the address of one of these routes, by its name or its path, so that a computed link may lead there. */
export async function isAnyHandedOut(context: PythonContext, acting: Route[]): Promise<boolean> {
  const routes = acting.filter(({ method }) => /GET|ANY/.test(method));
  if (routes.length === 0) return false;
  const sources = ['**/*.py', '**/*.{html,jinja,jinja2,j2}'].flatMap((pattern) => inApp(context, pattern));
  const glob = [...sources, '!**/{test,tests}/**', '!**/{test_*,tests,conftest}.py'];
  const hits = await context.files.search(`${BY_NAME}|${BY_PATH}`, { regex: true, glob });
  const built = (pattern: string, lines: string[]) =>
    lines.flatMap((line) => [...line.matchAll(new RegExp(pattern, 'g'))].map(([, found = '']) => found));
  const kept = hits.filter(({ text }) => !SENT_ELSEWHERE.test(text));
  const inCode = kept.flatMap(({ file, text }) => (file.endsWith('.py') ? text : []));
  const inTemplates = kept.flatMap(({ text }) => (SETS_A_VARIABLE.test(text) ? text : []));

  const hasName = (given: string) =>
    routes.some(({ name }) => (given.startsWith('.') ? name?.endsWith(given) : name === given));
  const match = createRouteMatcher(routes);
  // An id fills each hole, and may follow the text, as in `"/delete/" + id`.
  const hasPath = (given: string) => {
    const path = given.replace(/\{[^}]*\}?|%(\(\w+\))?[sd]/g, '1');
    return [path, ...(path.endsWith('/') ? [`${path}1`, `${path}1/`] : [])].some((one) => match('GET', one));
  };
  return (
    built(BY_NAME, inCode).some(hasName) ||
    built(BY_PATH, [...inCode.filter((line) => !DECLARES_A_ROUTE.test(line)), ...inTemplates]).some(hasPath)
  );
}
