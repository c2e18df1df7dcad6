import type { Page } from '../chrome/page.ts';
import { click, locate, NotFound } from './target.ts';
import { quote } from './wording.ts';

/** What takes an upload: a file input, or the chooser that a button opens. */
export async function receiverOf(page: Page, label: string) {
  const input = await locate(page, label, { among: 'files', patienceMs: 0 }).catch((error) =>
    error instanceof NotFound ? undefined : Promise.reject(error),
  );
  if (input?.disabled) throw new Error(`${quote(label)} is disabled.`);
  if (input && !input.behindDialog) return input.ref;
  const button = await locate(page, label);
  return { open: () => click(page, button) };
}
