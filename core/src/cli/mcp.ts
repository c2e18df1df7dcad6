#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../config/package.ts';
import { folderForBrowsing } from './browsing.ts';

const { manifest = process.env.WEBSCOPE_MANIFEST, tools } = new Command('webscope-mcp')
  .description('An MCP server on stdin and stdout that shows web pages as text grids.')
  .option('--manifest <file>', "serve this manifest's tool sets instead; also WEBSCOPE_MANIFEST")
  .option('--tools <sets>', 'serve these tool sets instead')
  .version(version, '--version')
  .parse(
    process.argv.slice(2).map((word) => word.replace(/^-(manifest|version)(?==|$)/, '--$1')),
    { from: 'user' },
  )
  .opts();

const cwd = manifest ? process.cwd() : folderForBrowsing();
const { serve } = await import('./serve.ts');
await serve(
  { cwd, env: process.env, manifest, tools: tools ?? (manifest ? undefined : 'grid') },
  { needsProject: false },
);
