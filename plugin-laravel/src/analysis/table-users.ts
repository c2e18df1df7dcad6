import type { Context } from 'webscope/plugin';
import { codebaseOf, isAppCode } from '../php/codebase.ts';
import { inputUsesOf } from '../rules/inputs.ts';
import { appOf } from './app.ts';
import { type Carriers, carriersOf, namingOf } from './carriers.ts';
import { allHandlersOf } from './handlers.ts';
import { holdersOf } from './holders.ts';
import { Remainder } from './remainder.ts';

const remainderOf = async (context: Context, paths: string[], carriers?: Carriers) =>
  new Remainder(await allHandlersOf(context), (await inputUsesOf(context)).uses, paths, carriers);

export const wholeAppOf = (context: Context): Promise<Remainder> => context.cached(traceAll);

async function traceAll(context: Context): Promise<Remainder> {
  const code = await (await codebaseOf(context)).filesMatching(String.raw`->|::|\bclass\b`);
  return remainderOf(context, code.filter(isAppCode));
}

/** As `wholeAppOf`, without the code that can hold neither a row of these tables nor the name of the first one's column. */
export async function appAround(context: Context, tables: string[], column?: string): Promise<Remainder> {
  const app = await appOf(context);
  const { codebase } = app.knowledge;
  const code = codebase.phpFiles.filter((file) => isAppCode(file) && !file.endsWith('.blade.php')).sort();
  // The whole app is traced once for all questions, which pays when each would need most of it.
  const [holders, naming] = await Promise.all([
    holdersOf(app, tables, code.length / 2),
    column ? namingOf(codebase, column) : undefined,
    inputUsesOf(context),
  ]);
  if (!holders) return wholeAppOf(context);
  const carriers = naming && (await carriersOf(app, holders.naming, tables[0] ?? '', naming));
  for (const file of holders.inherited) carriers?.delete(file);
  const needed = code.filter((file) => holders.naming.has(file) || holders.inherited.has(file) || carriers?.has(file));
  return remainderOf(context, needed, carriers);
}
