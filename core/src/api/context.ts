import type { Node } from 'web-tree-sitter';
import type { SeenRequest } from './actions.ts';
import type { FactKind, FactList, FactQuery, Facts, Route } from './facts/index.ts';
import type { SavedFlows } from './flows.ts';

/** What a handler gets. Every path is relative to `root`, with `/` between folders, whatever `dir` is. */
export interface Context<Options = unknown> {
  root: string;
  /** The app's folder, from the `dir` option; `.` by default. */
  dir: string;
  options: Options;
  /** `project` in the manifest. */
  project: ProjectSettings;
  testPrefix: string;
  /** The absolute path of the folder for saved flows and reports. It may not exist yet. */
  storage: string;
  files: Files;
  /**
   * Parses a file, or a piece of text, with tree-sitter. The tree lives only during `read`, so return plain data.
   * For a file the result is kept until the file changes, provided that `read` is the same function each time.
   */
  parse<Result>(source: string | Snippet, read: (syntax: Syntax) => Result): Promise<Result>;
  /** Keeps what `compute` makes of one file until that file changes. Pass the same function each time. */
  cachedFile<Result>(file: string, compute: FileReader<Result>): Promise<Result>;
  /** A `cachedFile` that needs no `await`, for analysis that learns on its way which files it needs. */
  reader(): Promise<<Result>(file: string, compute: (source: SourceFile) => Result) => Result>;
  /** Keeps what `compute` makes of the project until anything that the plugin has read changes. Pass the same function each time. */
  cached<Result>(compute: (context: Context<Options>) => Promise<Result> | Result): Promise<Result>;
  /** The result of one of the plugin's `analyses`, computed where providers run, so that other calls do not wait for it. */
  analyse<Result>(name: string, input?: unknown): Promise<Result>;
  /** Runs a program with no shell and a bare environment. Refused where there is no manifest. */
  exec(command: string[], options?: ExecOptions): Promise<ExecResult>;
  /** The facts of one kind from every plugin. The host tells the agent when a provider failed. */
  facts<Kind extends FactKind>(kind: Kind, query?: FactQuery<Kind>): Promise<FactList<Facts[Kind]>>;
  /** The route that serves a URL or a path. The path may hold parameters, such as `/api/invoices/{id}`. */
  matchRoute(method: string, url: string): Promise<Route | undefined>;
  /** The requests that this server's browser tabs have made. */
  traffic(): SeenRequest[];
  /** The flows that `record` has saved, sorted by name. */
  flows(): Promise<SavedFlows>;
  /** In a `pure` pack: this result also rests on something that the context did not give, so it stays off the disk. */
  impure(): void;
  /** Hides this value in every later answer. A plain word only in this one, and in what pages and programs put out. */
  mask(secret: string): void;
  /** The text as an answer would show it, known secrets hidden too. For what a plugin writes to a file. */
  masked(text: string): string;
  /** Adds a line under this call's answer, once. */
  note(line: string): void;
  progress(message: string): void;
  signal: AbortSignal;
}

/** Either may be `env:NAME`. */
export interface Credentials {
  user: string;
  password: string;
}

export interface ProjectSettings {
  base_url?: string;
  origins: string[];
  allow_remote: boolean;
  /** A person has allowed the app to be booted. */
  live?: boolean;
  /** A role's user and password, or its sign-in steps, each `[action, ...args]`. */
  logins: Record<string, Credentials | unknown[][]>;
  database?: string | Record<string, string>;
  /** What a person has allowed to be shown unmasked: paths, and `table.column`. */
  reveal: { files: string[]; columns: string[] };
  container?: string;
  workdir?: string;
  [declaredByPlugin: string]: unknown;
}

/** The project's files, through the sandbox: nothing outside `root` and no secret file. */
export interface Files {
  exists(path: string): Promise<boolean>;
  /** The text, without a BOM and with `\n` line ends. Throws on a missing, binary or huge file. */
  read(path: string): Promise<string>;
  /** Sorted paths of the files that match, following ignore files. A pattern that starts with `!` excludes. */
  glob(patterns: string | string[]): Promise<string[]>;
  /** Matching lines, through ripgrep. Literal and case-sensitive unless told otherwise. */
  search(query: string, options?: SearchOptions): Promise<Hit[]>;
  /** The files right inside a folder, ignored ones too, by name; none when it is missing. */
  list(folder: string): Promise<ListedFile[]>;
  /** The end of a file of any size: at most `bytes` (a million), and only what follows byte `from`. */
  tail(path: string, range?: { bytes?: number; from?: number }): Promise<Tail>;
  /** The variables of a `.env` file, the one secret file that a plugin may open; none when it is missing. */
  dotenv(path: string, dialect?: DotenvDialect): Promise<Record<string, string>>;
}

export interface ListedFile {
  file: string;
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

export interface Tail {
  text: string;
  /** The file's size, to pass as `from` the next time. */
  size: number;
  /** There was more than `bytes`. The text then starts at a line's start. */
  isCut: boolean;
}

/** Reads as phpdotenv or python-dotenv does, references included. With none, as npm's dotenv, which expands nothing. */
export type DotenvDialect = 'php' | 'python' | 'django-environ' | 'python-decouple';

export interface SearchOptions {
  regex?: boolean;
  word?: boolean;
  ignoreCase?: boolean;
  /** Only files that match, as in `glob`. */
  glob?: string | string[];
  /** Only the first hit in each file: enough to choose what to parse. */
  firstOnly?: boolean;
}

export interface Hit {
  file: string;
  line: number;
  text: string;
}

export type Language =
  'php' | 'typescript' | 'tsx' | 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'c-sharp' | 'ruby';

export interface Snippet {
  text: string;
  language: Language;
}

export type SyntaxNode = Node;

export interface Syntax {
  /** Empty for a snippet. */
  file: string;
  text: string;
  root: SyntaxNode;
}

export interface SourceFile {
  file: string;
  text: string;
}

export type FileReader<Result> = (source: SourceFile, context: Pick<Context, 'parse'>) => Promise<Result> | Result;

export interface ExecOptions {
  /** Relative to `root`; `dir` by default. */
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
  /** Seconds; 120 by default. The whole process tree ends then. */
  timeout?: number;
}

export interface ExecResult {
  /** Missing when the program was killed. */
  exitCode?: number;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}
