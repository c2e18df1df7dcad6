import type { Context } from 'webscope/plugin';
import { isMigration } from '../tables/migrations.ts';
import { type App, appOf } from './app.ts';
import { holdersOf } from './holders.ts';
import { Remainder } from './remainder.ts';

const NOT_CODE = /(^|\/)(lang|config)\//;

export const isAppCode = (path: string): boolean => !isMigration(path) && !NOT_CODE.test(path);

export const isComment = (line: string): boolean => /^(<\?php)?\s*(\/\/|#(?!\[)|\/?\*|\{\{--)/.test(line);

const codeOf = async ({ knowledge }: App): Promise<string[]> =>
  (await knowledge.codebase.filesMatching(String.raw`->|::|\bclass\b`)).filter(isAppCode);

export const wholeAppOf = (context: Context): Promise<Remainder> => context.cached(traceAll);

async function traceAll(context: Context): Promise<Remainder> {
  const [remainder, code] = await Promise.all([Remainder.open(context), appOf(context).then(codeOf)]);
  remainder.addFiles(code);
  remainder.addTemplates();
  return remainder;
}

/** As `wholeAppOf`, without the code that neither holds a row of these tables nor names the column, a plain word. */
export async function appAround(context: Context, tables: string[], column?: string): Promise<Remainder> {
  const app = await appOf(context);
  const naming = column && String.raw`(^|[^$\w])${column}($|[^\w(])|(?i:where\w*${column.replaceAll('_', '')})`;
  const [code, hits] = await Promise.all([codeOf(app), naming ? app.knowledge.codebase.linesMatching(naming) : []]);
  // The whole app is traced once for all questions, which pays when each would need most of it.
  const holders = await holdersOf(app, tables, code.length / 2);
  if (!holders) return wholeAppOf(context);

  const remainder = await Remainder.open(context);
  remainder.addFiles(code.filter((file) => holders.has(file)));
  const lines = hits.filter(({ text }) => !isComment(text));
  const others = code.filter((file) => !holders.has(file) && lines.some((line) => line.file === file));
  remainder.addFiles(others, lines);
  // Another method of the class may show what such a use is of.
  const uses = tables.flatMap((table) => remainder.tracer.log.usesOf(table, column ?? ''));
  remainder.addFiles(others.filter((file) => uses.some((use) => use.file === file)));
  remainder.addTemplates();
  return remainder;
}
