import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Database } from '../../src/database.ts';
import { guardStatement } from '../../src/statement/guard.ts';
import { ENGINES } from '../support/engines.ts';

const PIECES = ["'", '"', '`', '\\', ';', '--', '/*', '*/', '/*!', '#', '$$', '\n', ' INTO OUTFILE ', 'x', ' '];
const trickyText = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(''));

test.for(ENGINES)('on %s, quoted text is never taken for code, and never hides a second statement', (engine) => {
  const database = new Database({ engine });
  fc.assert(
    fc.property(trickyText, (text) => {
      const read = `SELECT ${database.literal(text)} AS ${database.quote(text)}`;
      expect(guardStatement(`${read};`, engine)[0]).toEqual({ kind: 'word', text: 'select' });
      expect(() => guardStatement(`${read}; DELETE FROM t`, engine)).toThrow('one statement at a time');
    }),
    { seed: 5, numRuns: 300 },
  );
});
