import { join } from 'node:path';
import type { Context } from 'webscope/plugin';

/** It lies in the app's own folder, which is the one that a container mounts. */
export const PROBE_FOLDER = '.webscope-probe';

export const tracesFolder = (root: string, dir: string): string => join(root, dir, PROBE_FOLDER, 'traces');

export const receiptFile = ({ storage }: Context): string => join(storage, 'probe', 'receipt.json');
