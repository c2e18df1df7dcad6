import type { FactKind } from '../../api/facts/index.ts';
import type { Host } from '../host.ts';

/** The folders of the loaded plugins that answer for a dependency or a file extension. */
export const foldersReading = ({ plugins }: Host, name: string, kind: FactKind): string[] =>
  plugins
    .filter(({ plugin }) => (plugin.reads ? plugin.reads.includes(name) : plugin.name === name || plugin.facts?.[kind]))
    .map(({ dir }) => dir);
