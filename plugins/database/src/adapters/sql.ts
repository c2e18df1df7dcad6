import { type Answer, type Context, count } from 'webscope/plugin';
import { connect } from '../connection/connect.ts';
import { showCell, showRow } from '../show/cells.ts';
import { readStatement } from '../statement/read-statement.ts';
import { readArguments } from './arguments.ts';

const DEFAULT_ROWS = 50;

export async function sql(context: Context, args: string[]): Promise<Answer> {
  const { text, limit = DEFAULT_ROWS, timeout, ...choice } = readArguments(args);
  const database = await connect(context, choice);
  const { columns, rows, isCut, secrets } = await readStatement(database, text, { rows: limit, seconds: timeout });
  // Asking for few values is how a long one is read.
  const width = Math.max(200, Math.floor(16_000 / Math.max(1, rows.length * columns.length)));
  const summary = isCut
    ? `First ${count(rows.length, 'row')}; there are more. Narrow the statement, or pass --limit N.`
    : count(rows.length, 'row');
  const lines = rows.map((row) =>
    showRow(row.map((cell, index) => showCell(cell, { isSecret: secrets[index], width }))),
  );
  return { text: [summary, showRow(columns), ...lines].join('\n'), more: 'Select fewer columns or rows.' };
}
