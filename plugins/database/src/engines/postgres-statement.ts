import type { Connection, Submittable } from 'pg';
import { type Cell, type Result, RowCollector, UNLIMITED } from './session.ts';

/**
 * A statement over the extended protocol, which takes one statement only and stops at a row count.
 * The driver's own query would go on to fetch every row. The driver calls the `handle` methods.
 */
export class PostgresStatement implements Submittable {
  readonly finished: Promise<Result>;
  handleError!: (error: Error) => void;
  handleReadyForQuery!: () => void;
  readonly #collector: RowCollector;

  constructor(
    private readonly statement: string,
    private readonly mostRows: number,
  ) {
    this.#collector = new RowCollector(mostRows);
    this.finished = new Promise((resolve, reject) => {
      this.handleReadyForQuery = () => resolve(this.#collector.result);
      this.handleError = reject;
    });
  }

  submit(connection: Connection): void {
    connection.stream.cork();
    connection.parse({ name: '', text: this.statement, types: [] }, true);
    connection.bind({}, true);
    connection.describe({ type: 'P' }, true);
    connection.execute({ rows: String(this.mostRows === UNLIMITED ? 0 : this.mostRows + 1) }, true);
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: { name: string }[] }): void {
    this.#collector.result.columns = fields.map(({ name }) => name);
  }

  handleDataRow({ fields }: { fields: Cell[] }): void {
    this.#collector.add(fields);
  }

  handlePortalSuspended(): void {}
  handleCommandComplete(): void {}
  handleEmptyQuery(): void {}
}
