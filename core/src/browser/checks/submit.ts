// Pressing a form's save button, and reading from the page whether the values were turned down.
import type { Driver } from '../actions/driver.ts';
import type { Effect } from '../actions/effect.ts';
import { noRequestIn } from '../actions/effect.ts';
import { errorPageIn } from '../actions/error-page.ts';
import { type Pressed, press } from '../actions/press.ts';
import { succeeded } from '../actions/report.ts';
import { listOf, quote } from '../actions/wording.ts';
import { fieldsOf, isTree, parseJson, textsIn } from '../chrome/bodies.ts';
import { Unreachable } from '../chrome/page.ts';
import type { Exchange } from '../chrome/traffic.ts';
import type { Control, Field, Snapshot } from '../page/protocol.ts';
import { meansOnly, mentions } from '../page/vocabulary/index.ts';
import { WAITS } from '../page/waits.ts';
import { buttonFor, nextStepIn, noButton } from './buttons.ts';
import { followAsOne, onlyButton, type Steps } from './hints.ts';
import { carriesAny, describeWrite, finished, lastOf, type Outcome, outcomeOf } from './write.ts';

export interface Submission {
  outcome: Outcome;
  /**
   * Whether the values were turned down. A `likely` refusal holds only if the list then lacks the record: errors on the
   * page that a save leads to may be about another form, and a notice in a form that stays open may be praise.
   */
  refusal?: 'sure' | 'likely';
  /** The request that carried the form. */
  write?: Exchange;
  /** Missing when the button could not be pressed. */
  effect?: Effect;
  fieldErrors: { label: string; message: string }[];
  disabled: boolean;
  /** The request, field errors and notices in words. */
  told: string;
}

/** Presses the save button. `isItsWrite` tells the form's request from others, such as a usage ping. */
export async function submit(
  driver: Driver,
  hint?: Steps,
  isItsWrite?: (write: Exchange) => boolean,
): Promise<Submission> {
  const { page } = driver;
  const [since, position] = [performance.now(), page.transport.journal.position];
  const isOwn = (request: Exchange) => request.isWrite && request.isAppRequest && (isItsWrite?.(request) ?? true);
  const hasWritten = async () => page.transport.traffic.since(since).some(isOwn);
  // A form may first ask the server, after a pause, whether its values are free.
  const followUp = async () => {
    if (!isItsWrite || (await hasWritten()) || page.transport.journal.position > position) return false;
    return (await page.glance()).errors.length === 0 && Boolean(await page.until(hasWritten, WAITS.lateWrite));
  };
  const standing = isItsWrite ? (await page.glance()).errors : [];
  const button = onlyButton(hint);
  const before = await page.snapshot(0);
  let pressed: Pick<Pressed, 'name' | 'effect'>;
  try {
    pressed =
      hint && !button
        ? await followAsOne(driver, hint)
        : await press(driver, button ?? saveButton(before), { followUp });
  } catch (error) {
    if (!(error instanceof Unreachable && error.isDisabled)) throw error;
    const { errors } = await page.glance();
    return { outcome: 'form', refusal: 'sure', fieldErrors: errors, disabled: true, told: error.message };
  }
  const { effect: seen } = pressed.effect.native ? await agree(driver, pressed.name, pressed.effect.native) : pressed;
  const writes = seen.requests.filter(isOwn);
  // A form that is sent as a page is the save, whatever becomes of an automatic one beside it.
  const asPage = writes.find(({ type }) => type === 'Document');
  const failed = writes.find(({ status = 0, errors }) => status >= 400 || errors.length > 0);
  const write = await finished(driver, asPage ?? failed ?? writes.find((one) => !onlyAsks(one)) ?? writes[0]);
  const effect = write ? await withErrorsOfReply(seen, write) : withPlainErrors(seen);
  const { listedErrors } = effect;
  // A hint in red is there before and after a good save.
  const isHint = ({ label, message }: { label: string; message: string }) =>
    write && succeeded(write) && standing.some((error) => error.label === label && error.message === message);
  // A form that empties itself after a good save may then ask for its required fields again.
  const mayHaveReset = write && write.type !== 'Document' && succeeded(write) && effect.fieldErrors.length > 0;
  const emptied = mayHaveReset && (await page.snapshot(0)).fields.every((field) => !isFilledWith(field, write));
  const fieldErrors = emptied ? [] : effect.fieldErrors.filter((error) => !isHint(error));
  const errorPage = write && errorPageIn(driver.page.transport.traffic.since(write.startedAt));
  const complaints = [
    ...fieldErrors.map(({ label, message }) => `${label}: ${quote(message)}`),
    ...listedErrors.filter((text) => !effect.notices.includes(text)).map((text) => quote(text)),
  ];
  const isEvident = hint || (write && meansOnly(pressed.name, 'save', 'submit', 'update', 'make'));
  const guessed = isEvident ? '' : `pressed ${quote(pressed.name)}, `;
  const told = [
    `${guessed}${write ? await describeWrite(driver, write, errorPage) : noRequestIn(effect)}`,
    ...(write && !succeeded(write) && effect.notices.length + complaints.length === 0 ? ['no notice shown'] : []),
    ...(complaints.length > 0 ? [listOf(complaints)] : []),
    ...noticesIn(effect)
      .slice(0, 2)
      .map((notice) => `notice ${quote(notice, 80)}`),
  ].join('; ');
  const outcome = outcomeOf(write, errorPage, fieldErrors.length + listedErrors.length > 0);
  const saved = { outcome, write, effect, fieldErrors, disabled: false, told };
  return { ...saved, refusal: refusalIn(saved, before) };
}

/** "Are you sure?" gets a yes, and "A rate for this day exists. Overwrite it?" does not. */
async function agree(driver: Driver, button: string, { message }: NonNullable<Effect['native']>): Promise<Pressed> {
  if (!mentions(message, 'overwrite')) return press(driver, 'OK');
  await press(driver, 'Cancel');
  const steps = JSON.stringify([button, 'OK']);
  throw new Error(
    `${quote(message, 120)} may be about another record, so it was not confirmed. "save": ${steps} does so`,
  );
}

/** A form may send its values to be checked before it sends them to be stored. */
const onlyAsks = ({ url }: Exchange) => /\b(validat\w+|check|exists|preview)\W*$/i.test(new URL(url).pathname);

/** Where a save sends nothing, words such as "must" that come with it are its errors, however they are drawn. */
function withPlainErrors(effect: Effect): Effect {
  const { fieldErrors, listedErrors, notices, opened, closed, url, came } = effect;
  const isTold = url || [fieldErrors, listedErrors, notices, opened, closed].some(({ length }) => length > 0);
  return isTold ? effect : { ...effect, listedErrors: came.filter((line) => mentions(line, 'refused')) };
}

/** A reply that is sent on to the form's data, as Inertia's is, may hold errors that the page never draws. */
async function withErrorsOfReply(effect: Effect, write: Exchange): Promise<Effect> {
  const last = lastOf(write);
  const isTold = effect.url || effect.fieldErrors.length + effect.listedErrors.length > 0;
  if (isTold || last === write || last.type === 'Document' || !succeeded(last)) return effect;
  const reply = parseJson((await last.readReply()) ?? '');
  const holder = [reply, ...Object.values(fieldsOf(reply))].filter(isTree).find(({ errors }) => isTree(errors));
  return { ...effect, listedErrors: textsIn(holder?.errors).map((text) => `${text} (not shown on the page)`) };
}

/** What the page said after a save, in a box of its own or of the browser's. */
export const noticesIn = ({ notices, events }: Effect): string[] => [
  ...notices,
  ...events.flatMap((event) => (event.kind === 'alert' ? event.text : [])),
];

function refusalIn(
  { outcome, write, effect, fieldErrors }: Submission & { effect: Effect },
  before: Snapshot,
): Submission['refusal'] {
  const cameBack = !write?.redirectedTo || (!effect.url && fieldErrors.length > 0);
  if (outcome === 'form' || (outcome === 'server' && cameBack)) return 'sure';
  if (outcome === 'broken' || outcome === 'denied' || write?.status === 201) return undefined;
  const said = noticesIn(effect).filter((notice) => !before.notices.includes(notice));
  const isStill = !write && !effect.url && effect.closed.length === 0;
  const objects = said.some((notice) => isStill || mentions(notice, 'refused'));
  return objects || (outcome === 'server' && !effect.url) ? 'likely' : undefined;
}

const isFilledWith = ({ entry, value }: Field, write: Exchange) =>
  entry === 'typed' && value !== '' && carriesAny([value], write);

function saveButton({ controls }: Snapshot): Control {
  // Where "Next" did not lead on, pressing it again brings up that step's errors.
  const button = buttonFor('save', controls) ?? nextStepIn(controls);
  if (!button) throw noButton('save', '"save"', controls);
  return button;
}
