import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import which from 'which';
import { messageOf } from '../api/errors.ts';
import { unknownName } from '../api/nearest.ts';
import { packageFile } from '../config/package.ts';
import { existingManifest } from './init.ts';
import { JsonFile } from './json-file.ts';

interface Client {
  file: string;
  key: string;
  /** Set for a client that may start servers outside the project's folder. */
  projectFolder?: string;
}

const CLIENTS = new Map<string, Client>([
  ['claude', { file: '.mcp.json', key: 'mcpServers' }],
  ['cursor', { file: '.cursor/mcp.json', key: 'mcpServers', projectFolder: '${workspaceFolder}' }],
  ['vscode', { file: '.vscode/mcp.json', key: 'servers', projectFolder: '${workspaceFolder}' }],
]);

export function clientNamed(name: string): Client {
  const client = CLIENTS.get(name.toLowerCase());
  if (!client) throw new Error(unknownName('client', name, CLIENTS.keys()));
  return client;
}

/** Adds the server to a client's project file, keeping the rest of the file as it was written. */
export async function addToClient(cwd: string, { file, key, projectFolder }: Client, force = false): Promise<string> {
  const manifest = await existingManifest(cwd);
  if (!manifest) throw new Error('There is no manifest here. Add --init to write one.');
  const [command, ...args] = launchCommand();
  if (projectFolder) args.push('--manifest', `${projectFolder}/${manifest}`);

  const path = join(cwd, file);
  try {
    const saved = new JsonFile(path);
    const present = saved.at([key, 'webscope']);
    const launch = { type: 'stdio', command, args: withOwnFlags(args, Object(present).args) };
    const changed = Object.entries(launch).filter(([name, value]) => !isDeepStrictEqual(Object(present)[name], value));
    if (changed.length === 0) return `${file} already has this server.`;
    if (present && !force)
      return `${file} has another "webscope" server, which was kept. --force points it at this installation.`;
    for (const [name, value] of changed) saved.set([key, 'webscope', name], value);
    saved.save();
    return `${present ? 'Updated the server in' : 'Added the server to'} ${file}. Restart the client to load it.`;
  } catch (error) {
    throw new Error(`${file} was left as it is: ${messageOf(error)}.`);
  }
}

/** The flags that the user gave Webscope stay, and their `--manifest` beats ours. */
function withOwnFlags(ours: string[], present: unknown): string[] {
  const words = Array.isArray(present) ? present.map(String) : [];
  const first = words.findIndex((word) => /^--?(manifest|tools)\b/.test(word));
  const own = first < 0 ? [] : words.slice(first);
  const manifestAt = ours.indexOf('--manifest');
  const isNamed = manifestAt >= 0 && own.some((word) => /^--?manifest\b/.test(word));
  return [...(isNamed ? ours.slice(0, manifestAt) : ours), ...own];
}

/** The bare name, which teammates can share, when it is this very installation wherever the client starts. */
function launchCommand(): string[] {
  const script = packageFile('dist/cli.js');
  const onPath = which.sync('webscope', { nothrow: true });
  // npx and npm scripts put node_modules/.bin on PATH only while they run.
  const lasting = onPath && !onPath.includes('node_modules') && realpathSync(onPath) === realpathSync(script);
  return lasting ? ['webscope'] : [process.execPath, script];
}
