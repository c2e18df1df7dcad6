import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'webscope-test-'));
  // Database servers run as their own users.
  chmodSync(scratch, 0o755);
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
