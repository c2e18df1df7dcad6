import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';

/** Writes `{path: text, bytes or a value to save as JSON}` under `root`. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(root, path), isRaw ? content : JSON.stringify(content, null, 2));
  }
}

/** A folder with these files, removed when the run ends. */
export function tempProject(files = {}) {
  const root = realpathSync(mkdtempSync(join(inject('scratch'), 'project-')));
  writeFiles(root, files);
  return root;
}
