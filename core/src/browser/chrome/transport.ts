import type { Click, Point, Ref } from '../page/protocol.ts';
import type { Journal } from './journal.ts';
import type { Keystroke } from './keys.ts';
import { Setback } from './setback.ts';
import type { Traffic } from './traffic.ts';

export interface NativeDialog {
  type: 'confirm' | 'prompt';
  message: string;
  /** What OK will answer to a prompt. */
  reply?: string;
}

export interface Size {
  width: number;
  height: number;
}

export interface Frame {
  /** What its refs start with. */
  name: string;
  /** The element that holds it; the main frame has none. */
  owner?: Ref;
}

/** What `Page` needs of a document. The DevTools protocol is one way to provide it. */
export interface Transport {
  readonly url: string;
  /** The main frame is between documents. */
  readonly loading: boolean;
  /** While one is open, everything that needs the page throws `DialogOpen`. */
  readonly dialog: NativeDialog | undefined;
  /** It ends with its document, so `navigate` throws. */
  readonly lastsOneDocument?: boolean;
  readonly journal: Journal;
  readonly traffic: Traffic;
  /** The main frame first. */
  frames(): Promise<Frame[]>;
  /** Calls one of the page's `Primitives`. */
  ask(frame: string, primitive: string, args: unknown[]): Promise<unknown>;
  /** Runs a further script of `dist` beside the page script, where the transport can. */
  load?(frame: string, script: string): Promise<void>;
  pointer(action: 'move' | Click, point: Point): Promise<void>;
  /** The parts of a drag, where the transport has a real mouse. */
  carry?(action: 'grab' | 'move' | 'drop', point: Point): Promise<void>;
  /** With no size, it goes back to the window's own. */
  resize?(size?: Size): Promise<void>;
  keys(strokes: Keystroke[]): Promise<void>;
  insertText(text: string): Promise<void>;
  /** Among the app's own scripts. `extraMs` is added to the time that it may take. */
  evaluate(expression: string, extraMs?: number): Promise<unknown>;
  evaluateOn(ref: Ref, functionSource: string): Promise<unknown>;
  /** Tells the page script which elements have click listeners, where the transport can see them. */
  revealListeners?(): Promise<void>;
  /** Opens closed shadow roots to the page script, where the transport can. */
  revealClosedRoots?(): Promise<void>;
  /** Starts loading an address, or this one again. */
  navigate(url?: string): Promise<void>;
  /** Starts going back in history, if there is a web page before this one and `admit` does not throw. */
  back?(admit: (url: string) => Promise<void> | void): Promise<boolean>;
  answerDialog(accept: boolean): Promise<void>;
  /** Gives files to an input, or to the chooser that `open` brings up. */
  setFiles(paths: string[], to: Ref | { open: () => Promise<void> }): Promise<void>;
  /** Resolves at the next event, or after `ms`. Throws once the call is cancelled or the tab is lost. */
  pause(ms: number): Promise<void>;
}

/** The element or its whole document has been replaced; looking again may find its successor. */
export class Stale extends Error {
  constructor() {
    super('The page changed under the step. Call state, then try again.');
  }
}

/** For a `catch` where a replaced element or document only means that there is no answer. */
export const unlessStale = (error: unknown): Promise<never> | undefined =>
  error instanceof Stale ? undefined : Promise.reject(error);

/** Chrome could not load an address. `reason` says why with no advice, as in `ERR_CONNECTION_REFUSED`. */
export class NotLoaded extends Error {
  constructor(
    message: string,
    readonly reason: string,
  ) {
    super(message);
  }
}

export class DialogOpen extends Setback {
  constructor({ type, message }: NativeDialog) {
    super(`A native ${type} is open: ${JSON.stringify(message)}.`, 'answerDialog');
  }
}

export class TabClosed extends Setback {
  constructor() {
    super('The tab has closed.', 'listTabs');
  }
}
