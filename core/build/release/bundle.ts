import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packExtension } from '@anthropic-ai/mcpb/cli';
import { version } from '../../src/config/package.ts';
import { runVisibly } from '../system.ts';
import { SUMMARY } from './registry-entry.ts';

const ENTRY = 'node_modules/webscope/dist/cli.js';

/** An .mcpb for desktop clients. ripgrep and SQLite are binaries, so it is for one platform, such as `darwin-arm64`. */
export async function buildBundle({ tarball, platform, output }: Record<'tarball' | 'platform' | 'output', string>) {
  const [, os, cpu] = /^(darwin|linux|win32)-(x64|arm64)$/.exec(platform) ?? [];
  if (!os) throw new Error(`${platform} is no platform. Give darwin, linux or win32, then -x64 or -arm64.`);
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-bundle-'));
  const target = [`--os=${os}`, `--cpu=${cpu}`, '--libc=glibc'];
  runVisibly(['npm', 'install', '--prefix', cwd, '--no-save', '--ignore-scripts', '--no-audit', ...target, tarball]);
  writeFileSync(join(cwd, 'manifest.json'), JSON.stringify(manifestFor(os), null, 2));
  const packed = await packExtension({ extensionPath: cwd, outputPath: output, silent: true });
  rmSync(cwd, { recursive: true });
  if (!packed) throw new Error(`${output} could not be packed.`);
}

const manifestFor = (os: string) => ({
  manifest_version: '0.3',
  name: 'webscope',
  display_name: 'Webscope',
  version,
  description: SUMMARY,
  author: { name: 'The Webscope authors' },
  license: 'MIT',
  server: {
    type: 'node',
    entry_point: ENTRY,
    mcp_config: { command: 'node', args: [`\${__dirname}/${ENTRY}`, '--manifest', '${user_config.manifest}'] },
  },
  tools_generated: true,
  user_config: {
    manifest: {
      type: 'file',
      title: 'Manifest',
      description: "The project's webscope.json. A file that holds only {} will do.",
      required: true,
    },
  },
  compatibility: { platforms: [os], runtimes: { node: '>=20.19' } },
});
