/** What a pack knows of the requests that its stack's pages send. */
export interface RequestHooks {
  /** What a request stands for, where its method and address do not say. Nothing for one that is not the stack's. */
  operationOf?(request: RawRequest): Operation | undefined;
  /** Where pages keep the token that the `request` action must send back. */
  csrf?: CsrfToken[];
  /** The part of a path that each installation has its own of. A flow holds whatever stands there. */
  perMachine?: RegExp;
}

/** Nothing in it is masked. The host masks whatever a hook gives back. */
export interface RawRequest {
  method: string;
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The fields of a JSON or form body; any other body as text. */
  sent: unknown;
}

export interface Operation {
  /** A word or two, such as `Cart.add`. */
  name: string;
  /** It changes nothing, whatever its method. No guard holds a read, so say this only when it is certain. */
  isRead?: boolean;
  /** What answers show in place of the body. Checks still see all of it. */
  shown?: unknown;
  /** What answers show in place of the reply. Here and below, a JSON reply comes parsed and any other as text. */
  shownReply?(reply: unknown): unknown;
  /** The reasons for which the reply refuses it, whatever its status. With any, the request has failed. */
  errorsIn?(reply: unknown): string[];
}

/** The cookie's value goes into the header, or else that of the hidden field or `<meta>` of this name. */
export interface CsrfToken {
  header: string;
  cookie?: string;
  field?: string;
}
