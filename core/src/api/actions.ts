import type { Answer, Reply } from './answers.ts';
import type { Context } from './context.ts';

/** An action of the `test` tool. */
export interface Action<Options = unknown> {
  description: string;
  usage?: string;
  /** Changes the app's data. */
  writes?: boolean;
  /** It answers with a verdict: see `conclude`. If it throws, the verdict is `UNSURE`. */
  check?: boolean;
  run(context: ActionContext<Options>, args: unknown[]): Promise<Reply> | Reply;
}

export interface ActionContext<Options = unknown> extends Context<Options> {
  page: ActionPage;
  /** Runs another action in the same tab. The hooks fire around each acting step, inside `steps` and `crud` too. */
  runAction(action: string, args: unknown[], hooks?: StepHooks): Promise<Answer>;
}

export interface ActionPage {
  url(): Promise<string>;
  /** The value of a JavaScript expression in the page, awaited and passed as JSON. */
  evaluate<Value = unknown>(expression: string): Promise<Value>;
  /** Calls a function, given as source text, with the element that a target such as `"Save"` names. */
  evaluateOn<Value = unknown>(target: string, functionSource: string): Promise<Value>;
}

export interface StepHooks {
  beforeStep?(step: Step): Promise<void> | void;
  afterStep?(step: FinishedStep): Promise<void> | void;
  /** A check has reopened its record, and the form shows this field as it was entered. */
  onShown?(label: string): void;
  /** A check asks for the keys of the stored rows that hold its record's marker: none, once the record is gone. */
  keysOf?(marker: string): Promise<string[] | undefined>;
}

export interface FinishedStep extends Step {
  requests: SeenRequest[];
  /** The field errors and the list of errors that the page shows in answer. A form that shows any was refused. */
  complaints: string[];
  /** Given for the steps by which a check changes its own record. */
  intent?: Intent;
}

export interface Intent {
  /** A `trial` saves values that the app may rightly refuse. The check judges the refusal itself. */
  does: 'create' | 'edit' | 'delete' | 'trial';
  /** Text that only this record holds. For an edit, the text that it holds afterwards. */
  marker: string;
}

export interface Step {
  action: string;
  args: unknown[];
}

export interface SeenRequest {
  method: string;
  url: string;
  /** Missing while it is pending; 0 when the connection failed. */
  status?: number;
  /** The fields of a JSON or form body, with secrets masked; any other body as text. */
  sent?: unknown;
  /** The reply's text, while Chrome still holds it. */
  readReply(): Promise<string | undefined>;
}
