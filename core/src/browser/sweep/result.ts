// What a sweep has found, and the files in which `webscope report` looks for it.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Verdict } from '../../api/answers.ts';
import type { Host } from '../../host/host.ts';
import { writeWhole } from '../../project/write-whole.ts';
import { mapTexts } from '../flows/references.ts';

export interface Swept {
  address: string;
  /** Its list was put through `crud`; any other screen was only opened. */
  isList: boolean;
  verdict: Verdict;
  seconds: number;
  /** Its defects and doubts. */
  lines: string[];
  /** All that the checks said. */
  answer?: string;
  trace?: string;
  /** What `access` saw other callers do, such as `clerk can read, delete`. */
  access?: string;
  /** The test rows that a delete only marked, such as `orders #7`. */
  softDeleted?: string[];
  /** The real rows that the test record changed for good, such as `products #3 (stock)`. */
  stillChanged?: string;
  /** The optional choices that `crud` left empty. */
  unfilled?: string;
  /** What `audit` and the console have against it. It decides no verdict. */
  flaws?: string;
  /** Why nothing was created on it, though it has a button for that. */
  spared?: string;
  /** A PNG in base64. */
  picture?: string;
  flow?: string;
}

export interface SweepResult {
  format: 1;
  /** When it ended, in ISO 8601. */
  at: string;
  /** How it was narrowed or cut short, if it was. */
  part?: string;
  screens: Swept[];
  /** The screens that were not opened. */
  skipped: { address: string; reason: string }[];
  requests: { method: string; path: string; operation?: string }[];
  /** The paths of the pages that its steps have arrived at, forms too. */
  shown: string[];
  leftBehind: string[];
}

/** The command takes a JUnit report's cases from here, since the file may be another shard's by then. */
export const latestResult = new WeakMap<Host, SweepResult>();

const PICTURE = /^\d+\.png$/;

/** Replaces the last sweep's files, unless this one had no screen, and gives their folder as the user knows it. */
export function saveResult(host: Host, unmasked: SweepResult): string {
  const { storage, root } = host.settings;
  const folder = join(storage, 'sweep');
  const result = mapTexts(unmasked, (text, key) =>
    key === 'picture' ? text : host.secrets.mask(host.secrets.maskEchoes(text)),
  );
  latestResult.set(host, result);
  if (result.screens.length > 0) write(folder, result);
  return relative(root, folder).replaceAll('\\', '/');
}

function write(folder: string, result: SweepResult): void {
  if (!existsSync(join(folder, '.gitignore'))) writeWhole(join(folder, '.gitignore'), '*\n');
  for (const file of readdirSync(folder)) if (PICTURE.test(file)) rmSync(join(folder, file), { force: true });
  const screens = result.screens.map(({ picture, ...screen }, index) => {
    if (picture) writeWhole(join(folder, `${index}.png`), Buffer.from(picture, 'base64'));
    return { ...screen, picture: picture && `${index}.png` };
  });
  writeWhole(join(folder, 'last.json'), `${JSON.stringify({ ...result, screens }, null, 2)}\n`);
}
