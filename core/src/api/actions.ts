import type { Answer, Reply } from './answers.ts';
import type { Context } from './context.ts';
import type { ReadTrace } from './trace.ts';

/** An action of the `test` tool. */
export interface Action<Options = unknown> {
  description: string;
  usage?: string;
  /** Changes the app's data. */
  writes?: boolean;
  /** It answers with a verdict: see `conclude`. If it throws, the verdict is `UNSURE`. Flows record and replay it. */
  check?: boolean;
  /** Lets other plugins offer an action of this name. This one runs on pages where the expression is true. */
  appliesIf?: string;
  run(context: ActionContext<Options>, args: unknown[]): Promise<Reply> | Reply;
}

export interface ActionContext<Options = unknown> extends Context<Options> {
  page: ActionPage;
  /** Runs another action in the same tab. The hooks fire around each acting step, inside `steps` and `crud` too. */
  runAction(action: string, args: unknown[], hooks?: StepHooks): Promise<Answer>;
  /** Call it on the list, before making a record whose name is `marker`. The answer names the record unless it is struck. */
  testRecord(marker: string): Promise<TestRecord>;
}

export interface TestRecord {
  /** Runs an action that changes the record. A write that names another record is held, and the answer is an error. */
  runAction(does: Intent['does'], action: string, args: unknown[]): Promise<Answer>;
  /** Call it once the record is seen to be gone. */
  strike(): void;
}

export interface ActionPage {
  url(): Promise<string>;
  /** The tab's page loads and scripts' calls, oldest first. */
  requests(): Promise<SeenRequest[]>;
  /** The value of a JavaScript expression in the page, awaited and passed as JSON. */
  evaluate<Value = unknown>(expression: string): Promise<Value>;
  /** Calls a function in the page. It goes as text, so it sees only its arguments: JSON, or other such functions. */
  evaluate<Value, Args extends unknown[]>(work: (...args: Args) => Value, ...args: Args): Promise<Awaited<Value>>;
  /** Calls a function, given as source text, with the element that a target such as `"Save"` names. */
  evaluateOn<Value = unknown>(target: string, functionSource: string): Promise<Value>;
  evaluateOn<Value, Args extends unknown[]>(
    target: string,
    work: (element: never, ...args: Args) => Value,
    ...args: Args
  ): Promise<Awaited<Value>>;
}

export interface StepHooks {
  beforeStep?(step: Step): Promise<void> | void;
  afterStep?(step: FinishedStep): Promise<void> | void;
  /** A check that was given addresses has opened the next one. `check` runs it there, and the hook answers for that screen. */
  aroundScreen?(address: string, check: () => Promise<Answer>): Promise<Answer>;
  /** A check has reopened its record, and the form shows this field as it was entered. */
  onShown?(label: string): void;
  /** The form shows another value there. A later save may then enter that value, and show it. */
  onLost?(label: string): void;
  /** A check asks for the keys of the stored rows that hold its record's marker: none, once the record is gone. */
  keysOf?(marker: string): Promise<string[] | undefined>;
}

export interface FinishedStep extends Step {
  requests: SeenRequest[];
  /** The field errors and the list of errors that the page shows in answer. A form that shows any was refused. */
  complaints: string[];
  /** A check such as `crud` or `matrix` took this step, and judges what came of it. */
  byCheck?: boolean;
  /** Given for the steps by which a check changes its own record. */
  intent?: Intent;
  /** The fields on the screen when the step acted; for a `fill`, once it was done. */
  fields: FormField[];
  /** It opened a dialog or a menu, so the app may be waiting for an answer. */
  asks: boolean;
}

export interface FormField {
  label: string;
  /** The `name` attribute. */
  name?: string;
  /** Such as `text`, `date`, `select`, `checkbox` or `password`. */
  kind: string;
  /** As it is shown. A secret is masked. */
  value: string | boolean | string[];
  /** What the chosen options stand for, where the page says so. */
  ids?: string[];
  /** A `fill` put the value there, in this call or an earlier one. Otherwise it was there already. */
  isEntered: boolean;
  /** It looks like a field that is not stored: a search box, or one that repeats a value or asks for the current password. */
  purpose?: 'search' | 'confirmation';
  /** Equal for the fields of one form. */
  form: string;
}

export interface Intent {
  /** A `trial` saves values that the app may rightly refuse. The check judges the refusal itself. */
  does: 'create' | 'edit' | 'delete' | 'trial';
  /** Text that only this record holds. For an edit, the text that it holds afterwards. */
  marker: string;
  /** The labels of optional fields that the check filled unasked. The app may rightly make nothing of such a guess. */
  guessed?: string[];
}

export interface Step {
  action: string;
  args: unknown[];
}

export interface SeenRequest {
  /** `WS` for a WebSocket message, whose status is 101. */
  method: string;
  /** The method that the app takes it for: a POST may name another as `_method`, in its body or its query. */
  meantMethod: string;
  url: string;
  /** It loads a document, as a link or a plain form does. */
  isPage: boolean;
  /** It may change data. A GraphQL query does not, though it is a POST. */
  isWrite: boolean;
  /** What it stands for, where its address does not say: a GraphQL operation, a component's method, a message's event. */
  operation?: string;
  /** Why the reply refused it. With any, it has failed, even with a status of 200. */
  errors: string[];
  /** Missing while it is pending; 0 when the connection failed. */
  status?: number;
  /** The fields of a JSON or form body, with secrets masked; any other body as text. */
  sent?: unknown;
  /** The reply's text, while Chrome still holds it. */
  readReply(): Promise<string | undefined>;
  /** What the server did for it. Only a request that a tracer tagged has this. */
  trace?: ReadTrace;
}
