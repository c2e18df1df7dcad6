import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../../../core/build/mcp-client.ts';
import { cli } from '../../../../core/test/support/cli.ts';

/** A busy machine's PHP may take many seconds. */
const PATIENT = { launch: true, settle_ms: 20_000, navigation_ms: 60_000 };

export const writeManifest = (root, project, rest = {}) =>
  writeFileSync(join(root, 'webscope.json'), JSON.stringify({ project, browser: PATIENT, ...rest }));

export const webscope = async (root, ...args) => (await cli(args, { cwd: root })).stdout;

/** On a busy machine any query may take long. */
export const NEVER_SLOW = { slow_ms: 1e9 };

/** An MCP client on the project. */
export async function openApp(cwd, root = cwd) {
  const server = await connect({ cwd });
  const test = async (action, ...args) => (await server.call('test', { action, args })).text;
  return {
    ...server,
    test,
    /** The lines of the first request whose heading starts so, without its time. */
    async trace(heading, ...args) {
      const options = typeof args[0] === 'object' ? args.shift() : {};
      const text = (await test('trace', { ...NEVER_SLOW, ...options }, ...args)).replace(/\b\d+ ms, /g, '');
      const lines = text.split('\n');
      const start = lines.findIndex((line) => line.startsWith(heading) && /quer(y|ies)( through .+)?$/.test(line));
      if (start < 0) throw new Error(`No ${heading} in:\n${text}`);
      const end = lines.findIndex((line, index) => index > start && !line.startsWith('  '));
      return lines.slice(start, end < 0 ? undefined : end).map((line) => line.trim());
    },
    /** `file:line` of the first line that holds the text. */
    at(file, text) {
      const lines = readFileSync(join(root, file), 'utf8').split('\n');
      return `${file}:${lines.findIndex((line) => line.includes(text)) + 1}`;
    },
    plant: (bug) => writeFileSync(join(root, 'planted'), bug),
  };
}

export const FINDINGS = /N\+1|repeated|threw|duplicate|pending migration|logged error|no trace/;
