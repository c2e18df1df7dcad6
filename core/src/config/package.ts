import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package's own name resolves from the sources and from the bundle alike.
const packageJson = createRequire(import.meta.url).resolve('webscope/package.json');

export const packageRoot = dirname(packageJson);

export const packageFile = (path: string): string => join(packageRoot, path);

export const version: string = JSON.parse(readFileSync(packageJson, 'utf8')).version;
