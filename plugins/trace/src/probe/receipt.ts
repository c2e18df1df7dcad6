import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Context, writeWhole, z } from 'webscope/plugin';
import { receiptFile } from './paths.ts';

const editShape = z.object({
  /** From the project's root. */
  file: z.string(),
  /** Exactly what was added. */
  text: z.string(),
  isNew: z.boolean(),
  /** The file's folder was made for it. */
  hasNewFolder: z.boolean(),
});

const receiptShape = z.object({
  format: z.literal(1),
  token: z.string().regex(/^\w+$/),
  probes: z.array(z.object({ stack: z.string(), dir: z.string(), ifSilent: z.string() })),
  edits: z.array(editShape),
});

export type Edit = z.output<typeof editShape>;

/** What `webscope probe` did, so that it can be undone. */
export type Receipt = z.output<typeof receiptShape>;

export function readReceipt(context: Context): Receipt | undefined {
  const file = receiptFile(context);
  if (!existsSync(file)) return undefined;
  try {
    return receiptShape.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw new Error(`${file} is damaged. Delete it, then run "webscope probe" again.`);
  }
}

export function writeReceipt(context: Context, receipt: Receipt): void {
  const file = receiptFile(context);
  mkdirSync(context.storage, { recursive: true });
  // It holds the token.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(join(dirname(file), '.gitignore'), '*\n');
  writeWhole(file, JSON.stringify(receipt, null, 2));
}
