import { readdir, readFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { type Context, createRouteMatcher, type Gap, type Route } from 'webscope/plugin';
import type { AppMap, MappedScreen } from './app-map.ts';

/** A saved flow, by what it visits. */
export interface Flow {
  name: string;
  routes: Set<Route>;
  screens: Set<MappedScreen>;
}

interface Visit {
  /** Missing for a page's address. */
  method?: string;
  url: string;
}

const VISIT = /^(?:([A-Z]{3,7}) )?((?:\/|https?:\/\/)\S*)/;

export async function loadFlows({ storage, root }: Context, map: AppMap): Promise<{ flows: Flow[]; gaps: Gap[] }> {
  const folder = join(storage, 'flows');
  const names = await readdir(folder).catch(() => []);
  const match = createRouteMatcher(map.routes);
  const flows: Flow[] = [];
  const gaps: Gap[] = [];
  for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
    const file = join(folder, name);
    try {
      const visits = visitsIn(JSON.parse(new TextDecoder().decode(await readFile(file))));
      flows.push({
        name: basename(name, '.json'),
        routes: new Set(visits.flatMap(({ method = 'GET', url }) => match(method, url) ?? [])),
        screens: new Set(visits.flatMap(({ method, url }) => (!method && map.screenAt(url)) || [])),
      });
    } catch (error) {
      gaps.push({
        file: relative(root, file).replaceAll('\\', '/'),
        line: 1,
        reason: `unreadable flow: ${(error as Error).message}`,
      });
    }
  }
  return { flows, gaps };
}

/** Finds requests and addresses wherever they sit, so that a flow's layout can grow. */
function visitsIn(value: unknown): Visit[] {
  if (typeof value === 'string') {
    const [, method, url] = VISIT.exec(value) ?? [];
    return url ? [{ method, url }] : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  const { method, path, url = path } = value as Record<string, unknown>;
  return typeof method === 'string' && typeof url === 'string'
    ? [{ method, url }]
    : Object.values(value).flatMap(visitsIn);
}
