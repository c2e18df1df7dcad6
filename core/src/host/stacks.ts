import { readFileSync } from 'node:fs';
import type { FactKind } from '../api/facts/index.ts';
import { packageFile } from '../config/package.ts';

interface Hiding {
  /** The kinds of fact that are missing while no loaded pack reads it. */
  hides: FactKind[];
}

/** All that the host knows of frameworks. */
interface Known {
  packs: Record<string, Hiding & { pack: string; markers: string[] }>;
  /** Files that list dependencies: under these keys of their JSON, or else anywhere in their text. */
  manifests: Record<string, { files: string[]; sections?: string[] }>;
  dependencies: (Hiding & { in: string; names: string[]; columns?: string[] })[];
  /** Folders into which a framework copies its own assets. */
  published: string[];
  /** Files, or those of them that match `containing`. With `byLine` each match is a gap, whoever reads its file. */
  sources: (Hiding & { extensions: string[]; name?: string; containing?: string; byLine?: boolean })[];
}

export const known: Known = JSON.parse(readFileSync(packageFile('stacks.json'), 'utf8'));

export const stacks = known.packs;
