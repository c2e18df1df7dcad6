import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, connect } from '../build/mcp-client.ts';
import { type Benchmark, residentMegabytes, sideBySide, timed } from './measure.ts';

/** A turn as Claude Code writes it: the message once for each of its two blocks, then the tool's 8 KB result. */
function turn(number: number): string {
  const usage = { input_tokens: 3, output_tokens: 80, cache_read_input_tokens: 40_000 };
  const said = JSON.stringify({ message: { id: `msg_${String(number).padStart(24, '0')}`, model: 'large', usage } });
  return `${said}\n${said}\n${JSON.stringify({ message: { content: 'a line of a file\n'.repeat(450) } })}\n`;
}

export default (async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'webscope-bench-'));
  let session = 0;
  const event = () =>
    JSON.stringify({ session_id: session++, cwd, tool_name: 'Bash', tool_input: { command: 'rg a' } });
  const start = (args: string[]) => () =>
    timed(() => execFileSync(process.execPath, args, { input: event(), env: { ...process.env, TMPDIR: cwd } }));
  const time = await sideBySide(21, { node: start(['-e', '']), hook: start([CLI, 'hook']) });

  const transcript = join(cwd, 'session.jsonl');
  writeFileSync(transcript, '');
  writeFileSync(join(cwd, 'webscope.json'), JSON.stringify({ project: { transcripts: '.' } }));
  let turns = 0;
  async function peakAt(megabytes: number): Promise<number> {
    while (statSync(transcript).size < megabytes * 2 ** 20) {
      appendFileSync(transcript, Array.from({ length: 500 }, () => turn(turns++)).join(''));
    }
    const server = await connect({ cwd });
    const { text } = await server.call('run', { script: 'session_cost' });
    const peak = residentMegabytes(server.pid);
    await server.close();
    if (!text.startsWith(`1 session: ${turns} messages`)) throw new Error(`Wrong answer: ${text}`);
    return peak;
  }
  const [small, large] = [await peakAt(100), await peakAt(1024)];
  rmSync(cwd, { recursive: true });

  return [
    { name: "The hook, beyond bare Node's start", value: time.hook - time.node, unit: 'ms', atMost: 100 },
    { name: '`session_cost`, peak on a 100 MB transcript', value: small, unit: 'MB' },
    { name: 'The same on 1 GB', value: large, unit: 'MB' },
    { name: 'Memory at ten times the transcript', value: large / small, unit: 'ratio', atMost: 1.5 },
  ];
}) satisfies Benchmark;
