import { spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

/** A child that leads its own process group, with all that it starts. */
export class ProcessTree {
  /** Descendants seen so far. One that has left the group is out of sight once its parent is gone. */
  readonly #descendants = new Set<number>();
  readonly #watchdog;

  constructor(private readonly leader: number) {
    if (!HAS_PROCESS_GROUPS) return;
    // The pipe closes however this process dies, by SIGKILL too. Until then it may bring more pids to kill.
    const script = `read others; read _; kill -s KILL -- -${leader} $others`;
    this.#watchdog = spawn('/bin/sh', ['-c', script], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      env: {},
    }).on('error', () => {});
    this.#watchdog.stdin.on('error', () => {});
  }

  /** Asks every process in the tree to stop. */
  terminate(): void {
    if (!HAS_PROCESS_GROUPS) {
      spawnSync('taskkill', ['/pid', String(this.leader), '/t', '/f'], { windowsHide: true });
      return;
    }
    const table = processTable();
    this.#descendants.add(this.leader);
    for (const known of this.#descendants) {
      for (const [pid, parent] of table) if (parent === known) this.#descendants.add(pid);
    }
    this.#watchdog?.stdin.write(`${[...this.#descendants].join(' ')}\n`);
    this.#signal('SIGTERM');
  }

  /** Kills whatever is left. */
  dispose(): void {
    if (!this.#watchdog) return;
    this.#signal('SIGKILL');
    this.#watchdog.kill('SIGKILL');
  }

  #signal(signal: NodeJS.Signals): void {
    for (const target of [-this.leader, ...this.#descendants]) {
      try {
        process.kill(target, signal);
      } catch {
        // It has ended already.
      }
    }
  }
}

/** Each process as [pid, parent's pid]. Slim Linux images have no `ps`. */
function processTable(): [number, number][] {
  if (process.platform !== 'linux') {
    const listing = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
    return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid): [number, number][] => {
      try {
        return [[Number(pid), Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])]];
      } catch {
        return [];
      }
    });
}
