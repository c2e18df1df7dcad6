import { fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Connection } from 'webscope/plugin';
import type { Result, Session } from './session.ts';
import type { SqliteReply, SqliteRequest } from './sqlite.worker.ts';

const WORKER = new URL('../workers/sqlite.worker.js', import.meta.url);

/** SQLite runs in a process of its own: a thread that is inside a native call cannot be stopped. */
export async function openSqlite({ database: file }: Connection): Promise<Session> {
  if (!existsSync(file)) throw new Error('the file does not exist');
  const worker = fork(WORKER, { execArgv: ['--expose-gc'], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  let lastWords = '';
  let pending: { resolve(result: Result): void; reject(error: Error): void } | undefined;
  worker.stderr?.on('data', (chunk) => {
    lastWords = (lastWords + chunk).slice(0, 400);
  });
  worker.on('message', (reply: SqliteReply) =>
    'error' in reply ? pending?.reject(new Error(reply.error)) : pending?.resolve(reply),
  );
  worker.on('error', (error) => pending?.reject(error));
  worker.on('close', () => pending?.reject(new Error(explainExit(lastWords))));

  return {
    read: (statement, { rows }) =>
      new Promise((resolve, reject) => {
        pending = { resolve, reject };
        worker.send({ file, statement, rows } satisfies SqliteRequest);
      }),
    // Closing is enough.
    cancel: async () => {},
    isOpen: () => worker.connected && !worker.killed,
    close: () => void worker.kill('SIGKILL'),
  };
}

const explainExit = (lastWords: string): string =>
  lastWords.includes('Utf8Error')
    ? 'A text value is not valid UTF-8. Read it as hex(column).'
    : `The SQLite process ended. ${lastWords}`.trim();
