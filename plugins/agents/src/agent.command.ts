import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

const packageRoot = dirname(createRequire(import.meta.url).resolve('webscope/package.json'));
const definitions = join(packageRoot, 'plugins/agents/definitions');

/** `webscope --agent [DIR] [--force]` */
export default function exportAgents(args: string[]): void {
  const { values, positionals } = parseArgs({ args, options: { force: { type: 'boolean' } }, allowPositionals: true });
  const [folder = existsSync('.agents') ? '.agents' : join('.claude', 'agents')] = positionals;
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(definitions)) {
    const target = join(folder, name);
    const text = readFileSync(join(definitions, name), 'utf8');
    const saved = existsSync(target)
      ? new TextDecoder().decode(readFileSync(target)).replaceAll('\r\n', '\n')
      : undefined;
    if (saved === text) console.log(`${target} is up to date.`);
    else if (saved !== undefined && !values.force) {
      console.log(`${target} differs and was left as it is. --force replaces it.`);
      process.exitCode = 1;
    } else {
      const copy = saved === undefined ? undefined : `${target}.${Date.now()}.bak`;
      if (copy) copyFileSync(target, copy);
      writeFileSync(target, text);
      console.log(`Wrote ${target}.${copy ? ` What it held is in ${copy}.` : ''}`);
    }
  }
}
