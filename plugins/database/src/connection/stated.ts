import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection, Context, FactList, ProjectSettings } from 'webscope/plugin';

const lastStated = new WeakMap<ProjectSettings, { tenant?: string; stamp: string; facts: FactList<Connection> }>();
const scanning = new WeakMap<ProjectSettings, Promise<unknown>>();

/** The packs' connections. Asking for facts scans the project, which takes far longer than a query. */
export async function statedConnections(context: Context, tenant?: string): Promise<FactList<Connection>> {
  // A burst of calls waits for the first one's scan.
  const earlier = scanning.get(context.project);
  if (earlier) await earlier;
  const last = lastStated.get(context.project);
  if (last && last.tenant === tenant && last.stamp === stampOf(context.root, last.facts)) return last.facts;
  const stated = scan(context, tenant);
  scanning.set(
    context.project,
    stated.catch(() => undefined).finally(() => scanning.delete(context.project)),
  );
  return stated;
}

async function scan(context: Context, tenant?: string): Promise<FactList<Connection>> {
  const facts = await context.facts('connection', tenant === undefined ? {} : { tenant });
  if (facts.length > 0 && facts.every(({ sources }) => sources)) {
    lastStated.set(context.project, { tenant, stamp: stampOf(context.root, facts), facts });
  }
  return facts;
}

function stampOf(root: string, connections: Connection[]): string {
  const files = [...new Set(connections.flatMap(({ sources = [] }) => sources))];
  const stats = files.map((file) => statSync(join(root, file), { throwIfNoEntry: false }));
  return stats.map((file) => `${file?.size} ${file?.ctimeMs}`).join();
}
