import type { Adapter } from '../../api/definition.ts';
import type { Host } from '../../host/host.ts';

export type Runnable = { name: string } & Omit<Adapter, 'run' | 'live'>;

/** What `run` offers here: the manifest's scripts, then the plugins' adapters. */
export function catalogue(host: Host): Runnable[] {
  const scripts = Object.entries(host.settings.manifest.scripts).map(
    ([name, { description, usage, rejects, writes, cmd }]) => ({
      name,
      description: description ?? cmd.join(' '),
      usage,
      rejects,
      writes,
    }),
  );
  const adapters = [...host.adapters]
    .filter(([, { definition }]) => host.trusted || !definition.live)
    .map(([name, { definition }]) => ({ name, ...definition }));
  return [...scripts, ...adapters];
}

export const declaresWrites = ({ writes }: Runnable): boolean => (Array.isArray(writes) ? writes.length > 0 : !!writes);
