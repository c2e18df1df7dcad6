import type { Context } from 'webscope/plugin';
import { codebaseOf, isAppCode } from '../php/codebase.ts';
import { inputUsesOf } from '../rules/inputs.ts';
import { appOf } from './app.ts';
import { type Carriers, carriersOf } from './carriers.ts';
import { allHandlersOf } from './handlers.ts';
import { holdersOf } from './holders.ts';
import { Remainder } from './remainder.ts';

const codeOf = async (context: Context): Promise<string[]> =>
  (await (await codebaseOf(context)).filesMatching(String.raw`->|::|\bclass\b`)).filter(isAppCode);

const remainderOf = async (context: Context, paths: string[], carriers?: Carriers) =>
  new Remainder(await allHandlersOf(context), (await inputUsesOf(context)).uses, paths, carriers);

export const wholeAppOf = (context: Context): Promise<Remainder> => context.cached(traceAll);

const traceAll = async (context: Context) => remainderOf(context, await codeOf(context));

/** As `wholeAppOf`, without the code that can hold neither a row of these tables nor the name of the first one's column. */
export async function appAround(context: Context, tables: string[], column?: string): Promise<Remainder> {
  const [app, code] = await Promise.all([appOf(context), codeOf(context)]);
  // The whole app is traced once for all questions, which pays when each would need most of it.
  const [holders] = await Promise.all([holdersOf(app, tables, code.length / 2), inputUsesOf(context)]);
  if (!holders) return wholeAppOf(context);
  const carriers = column ? await carriersOf(app, holders, tables[0] ?? '', column) : undefined;
  const needed = code.filter((file) => holders.has(file) || carriers?.has(file));
  return remainderOf(context, needed, carriers);
}
