/** A database that the app uses. */
export interface Connection {
  name: string;
  isDefault: boolean;
  engine: 'postgres' | 'mysql' | 'sqlite';
  /** For SQLite, the file: absolute, or relative to the project's root. */
  database: string;
  host?: string;
  port?: number;
  user?: string;
  password?: string;
  tablePrefix?: string;
}
