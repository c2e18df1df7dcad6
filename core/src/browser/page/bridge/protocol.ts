// What passes between a snippet's page and the loopback server.
import type { Click, PageEvent, Point } from '../protocol.ts';

export interface Stroke {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  modifiers: number;
}

/** Everything that Node can have the page do. */
export interface Commands {
  ask(frame: string, primitive: string, args: unknown[]): unknown;
  /** Runs the script at this address. */
  load(address: string): Promise<void>;
  pointer(action: 'move' | Click, point: Point): Promise<void>;
  keys(strokes: Stroke[]): Promise<void>;
  insertText(text: string): void;
  /** Calls a function, given as source, with the element if there is one. */
  apply(functionSource: string, ref: string | null): unknown;
  /** While on, each request asks whether it is to be simulated. */
  intercept(isOn: boolean): void;
  replyOf(request: number): string | undefined;
}

/** The lines of the server's stream. The first says where the page is to send its messages. */
export type Order = { channel: string } | { id: number; command: keyof Commands; args: unknown[] } | { text: string };

export interface Sent {
  method: string;
  address: string;
  headers: Record<string, string>;
  body?: string;
}

export type Message =
  | { kind: 'ready' }
  | { kind: 'result'; id: number; value?: unknown; error?: string }
  | { kind: 'event'; event: PageEvent | { kind: 'alert' | 'download' | 'chooser'; text: string } }
  | { kind: 'console'; level: 'error' | 'warning'; text: string }
  /** What the answer must mention, since it may be incomplete for it. */
  | { kind: 'caveat'; text: string }
  | ({ kind: 'request'; id: number; type: 'Fetch' | 'XHR' } & Sent)
  | { kind: 'response'; id: number; status: number; streams: boolean }
  | { kind: 'end'; id: number; failure?: string };

/** The page stands still until one of these is answered. */
export type Question =
  | { kind: 'mock'; id: number }
  | { kind: 'dialog'; type: 'confirm' | 'prompt'; message: string; reply?: string }
  | ({ kind: 'leaving' } & Sent);

export interface Answers {
  /** The address that gives the simulated reply. */
  mock: { address?: string };
  /** A blocked page reads no orders, so a simulation that began meanwhile is told here. */
  dialog: { accept: boolean; reply?: string; intercepts: boolean };
  leaving: { text: string; stay: boolean };
}

/** Numbered through the document's life, with the page's clock and address at that moment. */
export type Stamped<Content> = Content & { number: number; at: number; url: string };

export interface Batch {
  now: number;
  messages: Stamped<Message>[];
  question?: Question;
}

export const LARGEST_BATCH_BYTES = 8 * 1024 * 1024;
