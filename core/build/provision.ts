import { readdirSync } from 'node:fs';
import { messageOf } from '../src/api/errors.ts';
import type { Need, Purpose } from './system.ts';

const purpose = process.argv[2] as Purpose;
const folder = new URL('needs/', import.meta.url);

// Every need is tried, so that one run names all that is missing.
for (const file of readdirSync(folder)) {
  const { default: need }: { default: Need } = await import(new URL(file, folder).href);
  try {
    if (need.purposes.includes(purpose)) await need.provide(purpose);
  } catch (error) {
    console.error(`Missing for ${purpose}: ${file.replace('.ts', '')}. ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
