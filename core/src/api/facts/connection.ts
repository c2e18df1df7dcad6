/** A database that the app uses. Asked for a `tenant`, a pack makes that tenant's connection the default one. */
export interface Connection {
  name: string;
  isDefault: boolean;
  engine: 'postgres' | 'mysql' | 'sqlite';
  /** For SQLite, the file: absolute, or relative to the project's root. */
  database: string;
  host?: string;
  port?: number;
  /** The port on this machine, tried when `host` is a container's name. */
  forwardedPort?: number;
  /** A Unix socket, in place of `host`. */
  socket?: string;
  user?: string;
  password?: string;
  /** `require` encrypts; `verify` also checks the server's certificate. */
  tls?: 'require' | 'verify';
  /** PostgreSQL's search path. */
  schemas?: string[];
  /**
   * The driver's other settings, as the app spells them: `sslmode`, `options`, `unix_socket`. They win over the fields
   * above. `null` is a value that only running the app would give. One that Webscope cannot honour refuses the connection.
   */
  parameters?: Record<string, string | null>;
  /**
   * The app's variables, with `undefined` for those that it asks for in vain. They tell whether it runs in production,
   * and whether a shell or a container could point it at another database.
   */
  variables?: Record<string, string | undefined>;
  /** Said under each answer, when this may not be the database that a person expects. */
  caveat?: string;
  tablePrefix?: string;
  /** The tenant that it belongs to. */
  tenant?: string;
  /** Set when the central database holds this one's name: `column` in the row of `table` with `tenant` in one of `keys`. */
  databaseIn?: { connection: string; table: string; keys: string[]; column: string };
  normal?: NormalChanges;
  /** The files that decide it, missing ones too. Given these, a query need not scan the project for changes first. */
  sources?: string[];
}

/** What the framework does to every write. `verify` does not count these as defects. Casts come from `model` facts. */
export interface NormalChanges {
  values?: ('trim' | 'emptyToNull' | 'hash')[];
  /** Request fields that are not data, such as a CSRF token. `*` stands for any text. */
  fields?: string[];
  /** The framework's own tables, such as its sessions. Without the table prefix; `*` stands for any text. */
  tables?: string[];
}
