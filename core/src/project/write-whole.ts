import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A reader finds the old file or the new one, never a part. A link stays a link, and a private file private. */
export function writeWhole(given: string, text: string | Uint8Array, mode?: number): void {
  const before = statSync(given, { throwIfNoEntry: false });
  const path = before ? realpathSync(given) : given;
  const draft = join(dirname(path), `.${crypto.randomUUID()}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, text, { flush: true, mode: mode ?? before?.mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
