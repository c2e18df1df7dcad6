import type { EngineName } from './engines.ts';

/** The numbers from 1 to `most`, as a table with the column `n`. */
export const numbers = (engine: EngineName, most: number, name = 'up'): string =>
  ({
    sqlite: `(WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ${most}) SELECT n FROM up) ${name}`,
    postgres: `generate_series(1, ${most}) AS ${name}(n)`,
    mysql: `(SELECT seq AS n FROM seq_1_to_${most}) ${name}`,
  })[engine];
