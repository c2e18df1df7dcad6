import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import which from 'which';
import { messageOf } from '../api/errors.ts';
import { unknownName } from '../api/nearest.ts';
import { parseJsonc } from '../config/jsonc.ts';
import { packageFile } from '../config/package.ts';
import { existingManifest } from './init.ts';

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
  const entry = { type: 'stdio', command, args };

  const path = join(cwd, file);
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const saved = bytes.toString();
  const text = saved.replace(/^\uFEFF/, '').trim() ? saved.replace(/^\uFEFF/, '') : '{}\n';
  let merged: string;
  try {
    const present = Object(Object(parseJsonc(text))[key]).webscope;
    if (!isUtf8(bytes)) throw new Error('it is not saved as UTF-8. Save it as UTF-8');
    if (present && isDeepStrictEqual({ ...present }, entry)) return `${file} already has this server.`;
    if (present && !force) return `${file} has another "webscope" server, which was kept. --force replaces it.`;
    const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +/m.exec(text)?.[0].length ?? 2 };
    merged = applyEdits(text, modify(text, [key, 'webscope'], entry, { formattingOptions }));
  } catch (error) {
    throw new Error(`${file} was left as it is: ${messageOf(error)}.`);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, saved.startsWith('\uFEFF') ? `\uFEFF${merged}` : merged);
  return `Added the server to ${file}. Restart the client to load it.`;
}

/** The bare name, which teammates can share, when it is this very installation wherever the client starts. */
function launchCommand(): string[] {
  const script = packageFile('dist/cli.js');
  const onPath = which.sync('webscope', { nothrow: true });
  // npx and npm scripts put node_modules/.bin on PATH only while they run.
  const lasting = onPath && !onPath.includes('node_modules') && realpathSync(onPath) === realpathSync(script);
  return lasting ? ['webscope'] : [process.execPath, script];
}
