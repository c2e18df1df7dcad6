import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerTrace } from 'webscope/plugin';
import { tracesFolder } from '../probe/paths.ts';
import { TraceBuilder } from '../spans/builder.ts';
import { spansOf } from '../spans/otlp.ts';

const POLL_MS = 10;
const MOST_EXPECTED = 2000;
const MOST_BYTES = 64 * 2 ** 20;
/** Files of this age are left over from a Webscope that was killed. */
const ABANDONED_MS = 3_600_000;

interface Expected {
  spanId: string;
  trace?: ServerTrace;
}

/** A probe makes `ID.part` when a request starts, and renames it to `ID.json` once the spans are in it. */
export class ProbeFiles {
  #dirs: string[] = [];
  readonly #unread = new Map<string, Expected>();

  constructor(private readonly root: string) {}

  /** The files hold bound values as they were, so those that nobody asked for are taken in too. */
  use(dirs: string[]): void {
    this.#dirs = [...new Set(dirs)];
    for (const { path, traceId } of this.#files()) {
      const expected = this.#unread.get(traceId);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age > ABANDONED_MS) rmSync(path, { force: true });
      else if (expected) this.#take(traceId, expected);
    }
  }

  expect(traceId: string, spanId: string): (ms: number) => Promise<ServerTrace | undefined> {
    const expected: Expected = { spanId };
    this.#unread.set(traceId, expected);
    if (this.#unread.size > MOST_EXPECTED) this.#unread.delete(this.#unread.keys().next().value as string);
    return async (ms) => {
      const giveUpAt = performance.now() + ms;
      while (this.#isRunning(traceId) && performance.now() < giveUpAt) await sleep(POLL_MS);
      this.#take(traceId, expected);
      return expected.trace;
    };
  }

  close(): void {
    for (const { path, traceId } of this.#files()) if (this.#unread.has(traceId)) rmSync(path, { force: true });
  }

  #files(): { path: string; traceId: string }[] {
    return this.#dirs
      .map((dir) => tracesFolder(this.root, dir))
      .filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      .flatMap((folder) =>
        readdirSync(folder).map((name) => ({ path: join(folder, name), traceId: name.slice(0, 32) })),
      );
  }

  #isRunning(traceId: string): boolean {
    return this.#dirs.some((dir) => existsSync(join(tracesFolder(this.root, dir), `${traceId}.part`)));
  }

  #take(traceId: string, expected: Expected): void {
    for (const dir of this.#dirs) {
      const path = join(tracesFolder(this.root, dir), `${traceId}.json`);
      if (!existsSync(path)) continue;
      const builder = new TraceBuilder({ root: this.root, dir, parentId: expected.spanId });
      try {
        if (statSync(path).size <= MOST_BYTES) builder.add(spansOf(JSON.parse(readFileSync(path, 'utf8'))));
      } catch {
        // A file that was cut short is no trace, and the answer says that there is none.
      }
      expected.trace = builder.result();
      this.#unread.delete(traceId);
      rmSync(path, { force: true });
    }
  }
}
