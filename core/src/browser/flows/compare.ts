// What may vary from run to run, and what may not. Exported specs use this too.
import type { Answer } from '../../api/answers.ts';
import type { RequestHooks } from '../../api/requests.ts';
import { maskText } from '../../api/secrets/mask.ts';
import { MASK } from '../../api/secrets/names.ts';
import type { Caused, Move } from '../../host/flow-files/format.ts';
import { TOKEN } from '../checks/invent/token.ts';

/** A number, a UUID, or a long run of letters and digits such as a ULID or a hash. */
const ID = /^(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?=\w*\d)[a-z\d]{16,})(?=$|\.\w+$)/i;
const VARYING: Record<string, string> = { '{id}': '[\\w-]+', '{time}': '\\d[\\d:/.T-]*( ?[AaPp][Mm])?', [MASK]: '.+' };
/** Stands for what a pack says that each machine has its own of. */
const KEY = '{key}';

export const idsIn = (url: string): string[] => url.split(/[/?#]/).flatMap((part) => ID.exec(part)?.[0] ?? []);

const withoutIds = (path: string) =>
  maskText(path, 'code')
    .replace(/•+|(%E2%80%A2)+/g, '{id}')
    .replace(/[^/]+/g, (segment) => (TOKEN.test(segment) ? '{id}' : segment.replace(ID, '{id}')));

/** An address without its origin, query and ids. */
export function placeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  return withoutIds(pathname + (/^#!?\/[^?]*/.exec(hash)?.[0] ?? ''));
}

export const requestLine = (method: string, url: string, status: number): string =>
  `${method} ${withoutIds(new URL(url).pathname)} ${status}`;

export const isRead = (request: string): boolean => /^(GET|HEAD) /.test(request);

/** A page may poll, cache or prefetch, so one more read that went well is no difference. */
const isPlainRead = (request: string): boolean => isRead(request) && / [23]\d\d$/.test(request);

/** A message with placeholders for secrets, for times, and for the ids that the step is known to be about. */
export const generalised = (message: string, ids: string[]): string =>
  maskText(message, 'code')
    .replace(/\b(\d{4}-\d\d-\d\d|\d\d?\/\d\d?\/\d{2,4}|\d\d?:\d\d(:\d\d)?( ?[ap]m\b)?)/gi, '{time}')
    .replace(/#\d+\b/g, '#{id}')
    .replace(/\w[\w-]*/g, (word) => (ids.includes(word) || TOKEN.test(word) ? '{id}' : word));

const escaped = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

function fits(recorded: string, message: string): boolean {
  const parts = recorded.split(/(\{id\}|\{time\}|••••)/);
  const pattern = parts.map((part, index) => (index % 2 ? VARYING[part] : escaped(part)));
  return recorded === message || new RegExp(`^${pattern.join('')}$`).test(message);
}

/** "Showing 1 to 10 of 12" and "Loading…" go by the data and the timing. */
const STATUS_LINE = /\b\d|\{id\}.*\{id\}|(…|\.\.\.)$/;

/** It has judged the app by itself. A script only passes on the verdicts of what it calls. */
export const wasCheck = (action: string, { verdict }: Answer): boolean =>
  verdict !== undefined && action !== 'evaluate';

/** What a step must cause when it runs again. */
export interface Expected extends Caused {
  /** It shows whatever a list holds, so status lines do not count. */
  showsList?: boolean;
  /** It is a check, or one of its moves. */
  isCheck?: boolean;
}

/** For `replay` and for an exported spec alike. `isCheck` also holds for each move of a check. */
export function expectedOf({ action, caused }: Move, isCheck: boolean, packs: RequestHooks[]): Expected {
  const kept = isCheck ? withoutPlainReads(caused) : caused;
  const onAnyMachine = (request: string) =>
    request.replace(/\/\S*/, (path) =>
      packs.reduce((text, { perMachine }) => (perMachine ? text.replace(perMachine, KEY) : text), path),
    );
  return {
    ...kept,
    requests: kept.requests?.map(onAnyMachine),
    showsList: isCheck || action === 'newtab' || undefined,
    isCheck: isCheck || undefined,
  };
}

/** Each way in which a step's effect is not the recorded one, in words. The `optional` requests may be new. */
export function differences(recorded: Expected, seen: Caused, optional: string[] = []): string[] {
  const messages = (kind: 'refusals' | 'notices' | 'errors' | 'dialogs', name: string) => {
    const [before, now] = [recorded[kind] ?? [], seen[kind] ?? []];
    const counts = (text: string) => !(recorded.showsList && kind === 'notices' && STATUS_LINE.test(text));
    const missing = before.filter((one) => counts(one) && !now.some((other) => fits(one, other)));
    const surplus = now.filter((other) => counts(other) && !before.some((one) => fits(one, other)));
    const told = (texts: string[]) => texts.map((text) => `${name} ${JSON.stringify(text)}`);
    // Whether a form is a dialog is a matter of markup, unless a recorded one fails to open.
    return contrast(told(missing), kind === 'dialogs' && missing.length === 0 ? [] : told(surplus));
  };
  return [
    ...requestDifferences(recorded.requests ?? [], seen.requests ?? [], optional),
    ...messages('refusals', 'refusal'),
    ...messages('notices', 'notice'),
    ...messages('errors', 'field error'),
    ...messages('dialogs', 'dialog'),
    ...(recorded.url && recorded.url !== seen.url ? [`expected to be at ${recorded.url}, but at ${seen.url}`] : []),
  ];
}

function isSameRequest(recorded: string, seen: string): boolean {
  return new RegExp(`^${recorded.split(KEY).map(escaped).join('[^/ ]+')}$`).test(seen);
}

function requestDifferences(recorded: string[], seen: string[], optional: string[]): string[] {
  const unmatched = [...seen];
  const missing = recorded.filter((request) => {
    const index = unmatched.findIndex((other) => isSameRequest(request, other));
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
  return contrast(
    missing,
    unmatched.filter((request) => !isPlainRead(request) && !optional.includes(request)),
  );
}

function contrast(missing: string[], surplus: string[]): string[] {
  if (missing.length > 0) return [`expected ${missing.join(', ')}, got ${surplus.join(', ') || 'none'}`];
  return surplus.length > 0 ? [`unexpected ${surplus.join(', ')}`] : [];
}

/** How often a check reloads and turns pages depends on the data, and it judges what it reads by itself. */
export const withoutPlainReads = (caused: Caused): Caused => ({
  ...caused,
  requests: caused.requests?.filter((request) => !isPlainRead(request)),
});
