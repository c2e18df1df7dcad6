import type { Context } from '../../api/context.ts';
import type { FactKind, Gap } from '../../api/facts/index.ts';
import type { Host } from '../host.ts';
import { unloadedApps } from './apps.ts';
import { unreadDependencies } from './dependencies.ts';
import { unreadSources } from './sources.ts';

/** What the project holds that could give facts of this kind, and that no loaded pack reads. */
export async function unreadParts(host: Host, { files }: Context, kind: FactKind, facts: object[]): Promise<Gap[]> {
  const parts = await host.project.acrossFiles(host, `unread ${kind}`, () =>
    Promise.all([
      unloadedApps(host, files, kind),
      unreadDependencies(host, files, kind),
      unreadSources(host, files, kind, facts),
    ]),
  );
  const closed = [...host.project.unreadable]
    .sort()
    .map((file) => ({ file, line: 1, reason: `${file} (cannot be opened)`, within: '.' }));
  return [...parts.flat(), ...closed].map((gap) => ({ ...gap, unread: true }));
}
