import { type Context, type Gap, globsIn, type Route } from 'webscope/plugin';
import { readSource, walk } from 'webscope/script';
import { actionPath, readActions } from '../site/actions.ts';
import type { Config } from '../site/config.ts';
import { inModule } from '../site/project.ts';
import { type FileRoute, loadSite, type Site, withBase } from '../site/site.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
/** The exports that answer requests. Astro 2 and earlier spelled them in lower case. */
const HANDLERS = new Map([...METHODS.map((method) => [method, method] as const), ['ALL', 'ANY']]);
const OLD_HANDLERS = new Map([
  ...[...HANDLERS].map(([name, method]) => [name.toLowerCase(), method] as const),
  ['del', 'DELETE'],
]);
/** Any other integration may inject routes. */
const ADDS_NO_ROUTES =
  /^(@astrojs\/(?!starlight)|(astro-|@playform\/)(icon|compress\w*|expressive-code|auto-import|embed|pagefind|purgecss)\b|@?unocss\b|@swup\/|@sentry\/)/;

interface Found {
  facts: Route[];
  gaps: Gap[];
}

export async function routes(context: Context): Promise<Found> {
  const site = await loadSite(context);
  const { config } = site;
  const [pages, injected, { actions, gaps }] = await Promise.all([
    pageRoutes(context, site),
    injectedRoutes(context, config),
    readActions(context, site),
  ]);
  const endpoints: Found[] = [];
  for (const endpoint of site.endpoints) endpoints.push(await endpointRoutes(site, endpoint));

  const redirects = config.redirects.map(({ from, to, ...place }) => ({
    method: 'GET',
    path: withBase(config, from),
    handler: `redirect(${to})`,
    ...place,
  }));
  const facts: Route[] = [
    ...pages.filter(({ path }) => !redirects.some((redirect) => redirect.path === path)),
    ...endpoints.flatMap((found) => found.facts),
    ...actions.map(({ name, file, line }) => ({
      method: 'POST',
      path: actionPath(config, name),
      handler: `actions.${name}`,
      file,
      line,
    })),
    ...redirects,
  ];
  return {
    facts: facts.map((route) => {
      const assumed = [config.assumed, overlapOf(route, facts)].filter(Boolean).join('; ');
      return assumed ? { ...route, assumed } : route;
    }),
    gaps: [...config.gaps, ...injected, ...endpoints.flatMap((found) => found.gaps), ...gaps],
  };
}

/** `/[...blog]/[...page]` and `/[...blog]/[tag]` fit the same URLs. */
function overlapOf({ path, file }: Route, all: Route[]): string | undefined {
  const start = /^[^[]*\[\.\.\./.exec(path)?.[0];
  const isShared = start && all.some((other) => other.file !== file && other.path.startsWith(start));
  return isShared ? `getStaticPaths decides which of the routes under ${start}…] builds a URL` : undefined;
}

async function injectedRoutes(
  { files, dir }: Context,
  { file = '', integrations, hasFallbacks }: Config,
): Promise<Gap[]> {
  const own = await files.search('injectRoute(', { glob: globsIn(dir, '**/*.{js,mjs,ts,mts}') });
  return [
    ...[...integrations]
      .filter(([name]) => !ADDS_NO_ROUTES.test(name))
      .map(([name, line]) => ({ file, line, reason: name })),
    ...own.map(({ file, line }) => ({ file, line, reason: `the routes that ${file} injects` })),
    ...(hasFallbacks ? [{ file, line: 1, reason: 'i18n fallback routes' }] : []),
  ].map((gap) => ({ ...gap, unread: true, within: dir }));
}

/** Only the frontmatter is parsed, and only where it may matter: routes never wait for Astro's compiler. */
function readsRequestBody({ file, text }: { file: string; text: string }): boolean {
  const frontmatter = /^\s*---(.*?)^---/ms.exec(text)?.[1] ?? '';
  if (!frontmatter.includes('request')) return false;
  const { script } = readSource({ file: `${file}.ts`, text: frontmatter });
  let reads = false;
  walk(script.body, (node) => {
    if (node.type !== 'member' || !/^(method|formData|json)$/.test(`${node.key}`)) return;
    const { object } = node;
    reads ||= (object.type === 'name' ? object.name : object.type === 'member' && object.key) === 'request';
  });
  return reads;
}

async function pageRoutes(context: Context, { pages }: Site): Promise<Route[]> {
  const hits = await context.files.search('request', { glob: '**/*.astro', firstOnly: true });
  const mentioning = new Set(hits.map(({ file }) => file));
  const routeOf = async ({ file, path }: FileRoute): Promise<Route> => {
    const takesPosts = mentioning.has(file) && (await context.cachedFile(file, readsRequestBody).catch(() => false));
    return { method: takesPosts ? 'GET|POST' : 'GET', path, handler: file, file, line: 1 };
  };
  return Promise.all(pages.map(routeOf));
}

async function endpointRoutes({ project }: Site, { file, path }: FileRoute): Promise<Found> {
  const { result: facts = [], gaps } = await inModule(project, file, ({ exported, placeOf }) => {
    const routesBy = (handlers: Map<string, string>) =>
      [...handlers].flatMap(([name, method]): Route[] => {
        const handler = exported(name);
        if (!handler) return [];
        const declared = placeOf(name);
        const closure = handler.kind === 'thing' ? handler.closure : undefined;
        // What a wrapper returns is written in the wrapper, which many endpoints share.
        const defined = closure?.code.name ? { file: closure.file, line: closure.code.line } : declared;
        return [{ method, path, handler: name, ...defined, ...(defined.file !== file && { declared }) }];
      });
    return [HANDLERS, OLD_HANDLERS].map(routesBy).find(({ length }) => length > 0);
  });
  return { facts, gaps: facts.length + gaps.length > 0 ? gaps : [{ file, line: 1, reason: 'no method is exported' }] };
}
