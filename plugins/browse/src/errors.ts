import {
  type Advice,
  ChromeGone,
  DialogOpen,
  FileRefused,
  messageOf,
  Setback,
  Stale,
  StaleRef,
  UnknownRef,
  Unreachable,
} from '../../../core/src/entries/for-browse.ts';

/** Each code with its HTTP status. */
export const STATUSES = {
  MISSING_PARAM: 400,
  INVALID_PARAM: 400,
  INVALID_URL: 400,
  INVALID_URL_SCHEME: 400,
  INVALID_JSON: 400,
  BROWSER_NOT_READY: 400,
  UNAUTHORIZED: 401,
  URL_BLOCKED: 403,
  PATH_REFUSED: 403,
  CALLER_REFUSED: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  UNKNOWN_REF: 409,
  STALE_REF: 409,
  DIALOG_OPEN: 409,
  BODY_TOO_LARGE: 413,
  NOT_ACTIONABLE: 422,
  WAIT_TIMEOUT: 422,
  SCRIPT_ERROR: 422,
  NO_SUCH_PART: 422,
  SESSION_LIMIT: 429,
  INTERNAL_ERROR: 500,
  NAVIGATION_FAILED: 502,
  BROWSER_GONE: 503,
} as const;

export type Code = keyof typeof STATUSES;

export class BrowseError extends Error {
  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}

export const CHROME_GONE = 'Chrome has gone, and this session’s page and cookies with it. Navigate starts afresh.';

const ADVICE: Advice = {
  loadAgain: 'Navigate loads it again.',
  openTab: 'Use navigate.',
  listTabs: 'Take a snapshot.',
  answerDialog: 'Press Enter to accept it, or Escape to dismiss it.',
  enterText: 'To enter text, use type.',
};

/** Any failure with its code, and in this plugin's words where the engine's name `test` actions. */
export function asBrowseError(error: unknown): BrowseError {
  if (error instanceof BrowseError) return error;
  if (error instanceof ChromeGone) return new BrowseError('BROWSER_GONE', CHROME_GONE);
  if (error instanceof Stale) return new BrowseError('STALE_REF', 'The page changed under the step. Take a snapshot.');
  const message = error instanceof Setback ? error.messageWith(ADVICE) : messageOf(error);
  if (error instanceof DialogOpen) return new BrowseError('DIALOG_OPEN', message);
  if (error instanceof StaleRef) return new BrowseError('STALE_REF', message);
  if (error instanceof UnknownRef) return new BrowseError('UNKNOWN_REF', message);
  if (error instanceof Unreachable) return new BrowseError('NOT_ACTIONABLE', message);
  if (error instanceof FileRefused) return new BrowseError('PATH_REFUSED', message);
  return new BrowseError('INTERNAL_ERROR', message);
}
