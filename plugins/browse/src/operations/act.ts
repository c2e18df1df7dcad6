import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import {
  type Effect,
  fillOne,
  keystroke,
  type Page,
  press as pressTarget,
  readableFile,
  receiverOf,
  type StepOptions,
  type Stepper,
  showsText,
  step,
  TabClosed,
  typeText,
} from '../../../../core/src/entries/for-browse.ts';
import { asBrowseError, BrowseError } from '../errors.ts';
import type { Session } from '../session/session.ts';
import { hasFailed, notesOn, stepperOn } from '../session/stepping.ts';
import type { PageResult } from '../shapes.ts';
import { missing } from './arguments.ts';
import { retrying } from './retry.ts';
import type { Input } from './table.ts';

/** Takes a step as `test` does, and shows the page after it. The step may close its own tab. */
async function stepping(
  session: Session,
  take: (stepper: Stepper) => Promise<Effect>,
  link?: string | null,
): Promise<PageResult> {
  const page = await session.page();
  const from = page.transport.journal.redactor.text(page.url);
  if (page.url.startsWith('http')) session.bindHeaders(page.url);
  const stepper = stepperOn(page);
  try {
    // The grid shows what a good read brought, but not a write or a failure.
    session.notes.push(...(await notesOn(stepper, await take(stepper), (one) => one.isWrite || hasFailed(one))));
  } catch (error) {
    if (!(error instanceof TabClosed)) throw error;
  }
  // A click on a link to the fragment that the address already has leads there again.
  return session.look({ hasLedTo: (url) => url !== from || url === link });
}

const acting = (session: Session, action: string, act: (page: Page) => Promise<unknown>, options?: StepOptions) =>
  stepping(session, (stepper) => step(stepper, { action, args: [] }, () => act(stepper.page), options));

const refused = (ref: number, why: string) =>
  new BrowseError('NOT_ACTIONABLE', `Ref ${ref}: ${why.replace(/\.$/, '')}.`);

/** The engine's plain errors here are about the element. */
const about =
  (ref: number) =>
  (error: unknown): never => {
    throw asBrowseError(error).code === 'INTERNAL_ERROR' && !(error instanceof TabClosed)
      ? refused(ref, asBrowseError(error).message)
      : error;
  };

export const click = (session: Session, input: Input<'click'>): Promise<PageResult> =>
  stepping(
    session,
    (stepper) =>
      retrying(session, input, async () => {
        await session.book.resolve(stepper.page, input.ref);
        return (await pressTarget(stepper, `[${input.ref}]`)).effect;
      }),
    session.sight?.grid.controls.get(input.ref)?.href,
  );

async function fieldAt(session: Session, page: Page, number: number) {
  const { ref, semantic } = await session.book.resolve(page, number);
  if (semantic === 'link' || semantic === 'button') throw refused(number, `it is a ${semantic}, not a field: click it`);
  const field = await page.on('field', ref);
  if (field.locked) throw refused(number, 'it is locked');
  return field;
}

async function choose(page: Page, number: number, values: string[]): Promise<void> {
  const problem = await fillOne(page, `[${number}]`, values.filter(Boolean));
  if (problem) throw refused(number, problem);
}

/** The field keeps the focus, so that a key can follow, and a list of suggestions stays open. */
export const type = (session: Session, input: Input<'type'>): Promise<PageResult> =>
  acting(session, 'type', (page) =>
    retrying(session, input, async () => {
      const { ref: number, text } = input;
      const { dialog } = page.transport;
      if (dialog?.type === 'prompt') return Object.assign(dialog, { reply: text });
      const field = await fieldAt(session, page, number);
      if (field.entry !== 'typed' && field.entry !== 'searchable') return choose(page, number, [text]);
      const isPassword = field.kind === 'password';
      if (isPassword) page.transport.journal.redactor.add(text);
      let shown = '';
      for (const way of ['quick', 'keys'] as const) {
        await typeText(page, field, text, way).catch(about(number));
        // A field that submits as it fills is gone by now.
        const now = await page.on('field', field.ref).catch(() => undefined);
        shown = String(now?.value);
        if (!now || showsText(shown, text) || (await page.on('holds', field.ref, text))) return undefined;
      }
      throw refused(
        number,
        isPassword ? 'it did not keep the text' : `it shows ${JSON.stringify(shown.slice(0, 200))}`,
      );
    }),
  );

export function select(session: Session, input: Input<'select'>): Promise<PageResult> {
  const values = input.values ?? (input.value === undefined ? undefined : [input.value]);
  if (!values) throw missing('select', 'value');
  return acting(session, 'select', (page) =>
    retrying(session, input, async () => {
      await fieldAt(session, page, input.ref);
      await choose(page, input.ref, values);
    }),
  );
}

export async function upload(session: Session, input: Input<'upload'>): Promise<PageResult> {
  const paths = [...(input.files ?? []), ...(input.path ? [input.path] : [])];
  if (paths.length === 0) throw missing('upload', 'path or files');
  const files = await Promise.all(paths.map((path) => existingFile(session, path)));
  return acting(session, 'upload', async (page) => {
    const receiver = await retrying(session, input, () => receiverOf(page, `[${input.ref}]`).catch(about(input.ref)));
    await page.transport.setFiles(files, receiver).catch(about(input.ref));
  });
}

export async function existingFile({ options: { root } }: Session, path: string): Promise<string> {
  if (root) return readableFile(root, path);
  if ((await stat(path).catch(() => undefined))?.isFile()) return resolve(path);
  throw new BrowseError('PATH_REFUSED', `There is no file ${JSON.stringify(path)}.`);
}

const DIALOG_ANSWERS = new Map([
  ['Enter', true],
  ['Escape', false],
]);

export function press(session: Session, { key }: Input<'press'>): Promise<PageResult> {
  const stroke = readKey(key);
  const accepts = DIALOG_ANSWERS.get(stroke.key);
  const strike = (page: Page) =>
    page.transport.dialog && accepts !== undefined ? page.transport.answerDialog(accepts) : page.keys(stroke);
  return acting(session, 'key', strike, { expects: 'anything' });
}

function readKey(key: string) {
  try {
    return keystroke(key);
  } catch (error) {
    throw new BrowseError('INVALID_PARAM', asBrowseError(error).message);
  }
}
