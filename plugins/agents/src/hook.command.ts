import { createHash } from 'node:crypto';
import { appendFileSync, constants, fstatSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { hintFor } from './hook/hint.ts';
import { lookupOf } from './hook/lookup.ts';

const HINTS_A_SESSION = 3;
const PATIENCE_MS = 2000;

/** `webscope hook`: Claude Code's PostToolUse hook. Whatever it is given, it must not fail or hold up the agent. */
export default async function hook(): Promise<void> {
  setTimeout(() => process.exit(0), PATIENCE_MS).unref();
  process.stdout.on('error', () => {});
  try {
    const event = JSON.parse((await text(process.stdin)).trim());
    const lookup = lookupOf(event.tool_name, event.tool_input);
    const cwd = String(event.cwd ?? process.cwd());
    const hint = lookup && hintFor(lookup, { cwd, root: process.env.CLAUDE_PROJECT_DIR || cwd });
    if (!hint || hintsGiven(String(event.session_id)) > HINTS_A_SESSION) return;
    console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: hint } }));
  } catch {
    // A hint is never worth an error in the agent's conversation.
  }
}

/** Counts this hint too. Hooks run side by side, and appending a byte needs no lock. */
function hintsGiven(session: string): number {
  const file = join(tmpdir(), `webscope-hints-${createHash('sha256').update(session).digest('hex').slice(0, 24)}`);
  const { O_APPEND, O_CREAT, O_NOFOLLOW, O_WRONLY } = constants;
  const descriptor = openSync(file, O_APPEND | O_CREAT | O_NOFOLLOW | O_WRONLY);
  appendFileSync(descriptor, '.');
  return fstatSync(descriptor).size;
}
