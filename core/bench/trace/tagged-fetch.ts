import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { timed } from '../measure.ts';

/** Times a request that wakes the probe, and throws unless it leaves a trace. */
export async function taggedFetch(root: string, url: string): Promise<number> {
  const { token } = JSON.parse(readFileSync(join(root, '.webscope/probe/receipt.json'), 'utf8'));
  const id = randomBytes(16).toString('hex');
  const headers = { traceparent: `00-${id}-${id.slice(16)}-01`, 'x-webscope-token': token };
  const ms = await timed(async () => (await fetch(url, { headers })).arrayBuffer());
  const file = join(root, '.webscope-probe/traces', id);
  while (existsSync(`${file}.part`)) await sleep(1);
  rmSync(`${file}.json`);
  return ms;
}
