import { addToClient, clientNamed } from './client.ts';
import { existingManifest, type InitFlags, init } from './init.ts';

/** `--init`, `--client`, or both. */
export async function setUp(cwd: string, flags: InitFlags & { init?: boolean; client?: string }): Promise<void> {
  const client = flags.client === undefined ? undefined : clientNamed(flags.client);
  const changesManifest = flags.force || flags.all || flags.adapters;
  // A teammate who clones the project has its manifest already, and only needs the client's file.
  const kept = flags.init && client && !changesManifest ? await existingManifest(cwd) : undefined;
  if (kept) console.log(`${kept} exists and was left as it is.`);
  else if (flags.init) console.log((await init(cwd, flags)).join('\n'));
  if (client) console.log(await addToClient(cwd, client, flags.force));
}
