import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const LIMITS = { bytes: 256 * 2 ** 20, entries: 2000 };
const CHECKSUM_BYTES = 32;
/** A user may name a folder that holds other files too. */
const ENTRY = /^[0-9a-f]{64}\.webscope$/;

const sha256 = (...parts: (string | Uint8Array)[]): Buffer =>
  parts.reduce((sum, part) => sum.update(part), process.getBuiltinModule('node:crypto').createHash('sha256')).digest();

/** `WEBSCOPE_CACHE`, or the system's place for caches. None when it is `off`, or there is no home. */
export function cachePath(env: NodeJS.ProcessEnv, platform = process.platform): string | undefined {
  const { WEBSCOPE_CACHE: chosen, XDG_CACHE_HOME, LOCALAPPDATA, HOME } = env;
  if (chosen) return /^(off|0|false|no)$/i.test(chosen) ? undefined : resolve(chosen);
  const inHome = HOME && join(HOME, platform === 'darwin' ? 'Library/Caches' : '.cache');
  const caches = platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME || inHome;
  return caches ? join(caches, 'webscope') : undefined;
}

/**
 * Values by key, each in a file that starts with its checksum. One that is damaged, half written or written by two
 * servers at once is simply missing, so no lock is needed. A folder that cannot be used costs only time.
 */
export class CacheFolder {
  constructor(
    private readonly path: string,
    private readonly limits = LIMITS,
  ) {}

  /** A value that holds the `unwanted` text may count as missing, which spares decoding it. */
  get(key: string, unwanted?: string): unknown {
    const file = this.#fileOf(key);
    try {
      const bytes = readFileSync(file);
      if (unwanted && bytes.includes(unwanted)) return undefined;
      const body = bytes.subarray(CHECKSUM_BYTES);
      if (!sha256(key, body).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
      utimesSync(file, new Date(), new Date());
      return process.getBuiltinModule('node:v8').deserialize(body);
    } catch {
      return undefined;
    }
  }

  set(key: string, value: unknown): void {
    try {
      const body = process.getBuiltinModule('node:v8').serialize(value);
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      writeFileSync(this.#fileOf(key), Buffer.concat([sha256(key, body), body]), { mode: 0o600 });
    } catch {
      // It is computed again next time.
    }
  }

  /** Removes the entries that were used longest ago, until the rest are within the limits. */
  trim(): void {
    try {
      const entries = readdirSync(this.path).flatMap((name) => {
        const file = join(this.path, name);
        const stats = ENTRY.test(name) ? statSync(file, { throwIfNoEntry: false }) : undefined;
        return stats ? { file, size: stats.size, usedAt: stats.mtimeMs } : [];
      });
      let bytes = 0;
      for (const [index, { file, size }] of entries.sort((a, b) => b.usedAt - a.usedAt).entries()) {
        bytes += size;
        if (bytes > this.limits.bytes || index >= this.limits.entries) rmSync(file, { force: true });
      }
    } catch {
      // Nothing could be written there either.
    }
  }

  #fileOf(key: string): string {
    return join(this.path, `${sha256(key).toString('hex')}.webscope`);
  }
}
