import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../package.ts';

const fileOf = (name: string) => packageFile(`dist/commands/${name}.js`);

/** Whether a bundled plugin has this command as a `NAME.command.ts`: one that needs no project, and so loads none. */
export const isStandalone = (name: string): boolean => /^[a-z-]+$/.test(name) && existsSync(fileOf(name));

export async function runStandalone(name: string, args: string[]): Promise<void> {
  await (await import(pathToFileURL(fileOf(name)).href)).default(args);
}
