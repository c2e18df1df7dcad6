import { count } from 'webscope/plugin';
import type { LiveTable } from '../catalog/catalog.ts';
import type { Database } from '../database.ts';
import { matchesAny } from '../names.ts';
import { onClose } from '../on-close.ts';
import { showSome } from '../show/cells.ts';
import { changedColumns, type RowChange } from './rows.ts';
import { TableCopy } from './table-copy.ts';

const MOST_MEGABYTES = 256;
const MOST_COPYING_SECONDS = 30;
const KEPT_MS = 600_000;
const MOST_PAIRED = 100;

export interface TableRow extends RowChange {
  table: LiveTable;
}

/** The copies of the large tables that were watched last, so that the next action need not read them again. */
let kept = new Map<string, TableCopy>();
let expiry: NodeJS.Timeout | undefined;
onClose.add(() => kept.clear());

/** The app's tables, watched whole for the length of one action. */
export class Watch {
  /** The tables that could not be watched, and why. */
  readonly lost = new Map<LiveTable, string>();
  readonly #copies = new Map<LiveTable, TableCopy>();
  #stamp?: string;

  private constructor(private readonly database: Database) {}

  static async open(database: Database): Promise<Watch> {
    const watch = new Watch(database);
    const earlier = kept;
    kept = new Map();
    await watch.#mayHaveChanged();
    const giveUpAt = performance.now() + MOST_COPYING_SECONDS * 1000;
    const checkLimits = () => {
      const bytes = [...watch.#copies.values()].reduce((sum, copy) => sum + copy.bytes, 0);
      if (bytes > MOST_MEGABYTES * 2 ** 20) throw new Error(`the copies passed ${MOST_MEGABYTES} MB`);
      if (performance.now() > giveUpAt)
        throw new Error(`not copied in ${MOST_COPYING_SECONDS} s; the next call goes on`);
    };
    const tables = (await database.tables()).filter(
      ({ isView, appName }) => !isView && !matchesAny(appName, database.connection.normal?.tables),
    );
    for (const table of tables.toSorted((a, b) => (a.estimate ?? 0) - (b.estimate ?? 0))) {
      try {
        const copy = earlier.get(watch.#nameOf(table)) ?? (await TableCopy.of(database, table));
        watch.#copies.set(table, copy);
        await copy.catchUp(database, checkLimits);
      } catch (error) {
        watch.lost.set(table, (error as Error).message);
      }
    }
    return watch;
  }

  get tables(): LiveTable[] {
    const watched = [...this.#copies.keys()].filter((table) => !this.lost.has(table));
    return watched.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The rows that changed since the last call. */
  async changes(): Promise<TableRow[]> {
    if (!(await this.#mayHaveChanged())) return [];
    const changed: TableRow[] = [];
    for (const table of this.tables) {
      try {
        const changes = (await this.#copies.get(table)?.changes(this.database)) ?? [];
        const isPaired = table.key.length > 0 || changes.length > MOST_PAIRED;
        for (const change of isPaired ? changes : pairLookalikes(changes)) changed.push({ ...change, table });
      } catch (error) {
        this.lost.set(table, (error as Error).message);
      }
    }
    return changed;
  }

  close(): void {
    const large = [...this.#copies].filter(([, copy]) => copy.isLarge);
    kept = new Map(large.map(([table, copy]) => [this.#nameOf(table), copy]));
    clearTimeout(expiry);
    expiry = setTimeout(() => kept.clear(), KEPT_MS).unref();
  }

  /** What was compared, and what was not. */
  describe(): string {
    const lost = [...this.lost].map(([{ name }, reason]) => `${name} (${reason})`);
    return `Compared ${count(this.tables.length, 'table')} whole${lost.length > 0 ? `; not ${showSome(lost, 4)}` : ''}.`;
  }

  #nameOf({ sql, columns, key }: LiveTable): string {
    return JSON.stringify([this.database.connection, sql, columns, key]);
  }

  /** PostgreSQL's snapshot stays the same until some transaction that wrote has ended. */
  async #mayHaveChanged(): Promise<boolean> {
    if (this.database.connection.engine !== 'postgres') return true;
    const earlier = this.#stamp;
    this.#stamp = String((await this.database.read('SELECT txid_current_snapshot()')).rows);
    return this.#stamp !== earlier;
  }
}

/** With no key, an update shows as one row that went and one that came. They share at least half of their cells. */
function pairLookalikes(changes: RowChange[]): RowChange[] {
  const gone = changes.filter(({ after }) => !after);
  const came = changes.flatMap(({ after }) => {
    if (!after) return [];
    const distance = ({ before }: RowChange) => changedColumns({ before, after }).length;
    const [nearest] = gone.sort((a, b) => distance(a) - distance(b));
    return { before: nearest && distance(nearest) * 2 <= after.size ? gone.shift()?.before : undefined, after };
  });
  return [...came, ...gone];
}
