import type { Context, Model, NormalChanges, Rule, Table } from 'webscope/plugin';
import { type Link, readLinks } from '../catalog/links.ts';
import { Watch } from '../changes/watch.ts';
import type { Database } from '../database.ts';
import { matchesAny } from '../names.ts';

/** What is known of the app while a write is judged. */
export interface App {
  database: Database;
  watch: Watch;
  links: Link[];
  models: Model[];
  rules: Rule[];
  /** The tables as the code declares them. */
  declared: Table[];
  normal: NormalChanges;
}

export async function studyApp(context: Context, database: Database): Promise<App> {
  const [watch, models, rules, declared] = await Promise.all([
    Watch.open(database),
    context.facts('model'),
    context.facts('rule'),
    context.facts('table'),
  ]);
  const links = (await readLinks(context, database)).filter(
    ({ child }) => !matchesAny(child.appName, database.connection.normal?.tables),
  );
  return { database, watch, links, models, rules, declared, normal: database.connection.normal ?? {} };
}
