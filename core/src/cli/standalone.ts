import { pathToFileURL } from 'node:url';
import { packageFile } from '../config/package.ts';

/** Runs a bundled plugin's `NAME.command.ts`: a command that needs no project, and so loads none. */
export async function runStandalone(name: string, args: string[]): Promise<void> {
  await (await import(pathToFileURL(packageFile(`dist/commands/${name}.js`)).href)).default(args);
}
