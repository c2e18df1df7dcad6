import { existsSync } from 'node:fs';
import { open, readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { type Context, unknownName } from 'webscope/plugin';

export interface Transcript {
  path: string;
  session: string;
  /** The subagent's type or id; missing for the main conversation. */
  agent?: string;
  modified: Date;
}

/** The fields of a transcript's line that the reports use. Any may be missing. */
export interface Entry {
  uuid?: string;
  isSidechain?: boolean;
  message?: {
    id?: string;
    model?: string;
    usage?: Record<string, unknown>;
    content?: string | ({ type?: string; id?: string; name?: string; input?: unknown } | null)[];
  };
}

/** This project's transcripts: main conversations, oldest first, and then the subagents'. */
export async function findTranscripts({ root, project }: Context, session?: string): Promise<Transcript[]> {
  const home = process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
  const folder =
    typeof project.transcripts === 'string'
      ? resolve(root, project.transcripts)
      : join(home, 'projects', root.replace(/[^A-Za-z0-9]/g, '-'));
  const files = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
  const all: Transcript[] = [];
  for (const file of files.filter((name) => name.endsWith('.jsonl'))) all.push(await describe(folder, file));
  if (all.length === 0) {
    throw new Error(`No Claude Code transcripts in ${folder}. If they are elsewhere, set project.transcripts.`);
  }
  all.sort((a, b) => Number(Boolean(a.agent)) - Number(Boolean(b.agent)) || +a.modified - +b.modified);
  if (session === undefined) return all;
  const wanted = session === 'latest' ? (all.findLast(({ agent }) => !agent)?.session ?? session) : session;
  const chosen = all.filter((transcript) => transcript.session.startsWith(wanted));
  if (chosen.length > 0) return chosen;
  throw new Error(unknownName('session', session, ['latest', ...all.map((known) => known.session.slice(0, 8))]));
}

async function describe(folder: string, file: string): Promise<Transcript> {
  const path = join(folder, file);
  const name = basename(file, '.jsonl');
  const { mtime: modified } = await stat(path);
  const parent = file.includes(sep) ? file.slice(0, file.indexOf(sep)) : undefined;
  if (!parent && !name.startsWith('agent-')) return { path, session: name, modified };
  const meta = await readFile(path.replace(/jsonl$/, 'meta.json'), 'utf8').then(fromJson, () => undefined);
  // Older releases keep a subagent's file beside its parent's, and name the session only inside it.
  const session = parent ?? (await sessionInside(path)) ?? name;
  return { path, session, agent: String(Object(meta).agentType ?? name), modified };
}

async function sessionInside(path: string): Promise<string | undefined> {
  for await (const entry of entriesIn(path, '"sessionId"')) return String(Object(entry).sessionId);
  return undefined;
}

/** Streams the lines that hold `marker`. A line that is cut short, as the last one of a live session is, is passed over. */
export async function* entriesIn(path: string, marker: string, signal?: AbortSignal): AsyncGenerator<Entry> {
  const file = await open(path);
  try {
    for await (const line of file.readLines()) {
      signal?.throwIfAborted();
      if (line.includes(marker)) yield Object(fromJson(line));
    }
  } finally {
    await file.close();
  }
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}
