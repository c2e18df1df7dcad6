import { posix } from 'node:path';
import type { Connection, Gap, Location, NormalChanges } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import type { PythonContext } from '../options.ts';
import { findSettings, loadAppSources, loadSettingsSources } from '../program.ts';
import { FLASK_APP } from '../resolve/attributes.ts';
import { libraryName } from '../resolve/classes.ts';
import { Resolver } from '../resolve/resolver.ts';
import { argument, type Dict, locationOf, textOf, type Value } from '../resolve/values.ts';
import { unresolved } from '../routes/endpoint.ts';
import { findApps } from '../routes/factories.ts';
import { fromParts, fromSettings, fromUrl } from './targets.ts';

const DJANGO_NORMAL: NormalChanges = {
  values: ['trim', 'emptyToNull', 'hash'],
  fields: [
    'csrfmiddlewaretoken',
    '_save',
    '_continue',
    '_addanother',
    'post',
    'initial-*',
    '*-TOTAL_FORMS',
    '*-INITIAL_FORMS',
    '*-MIN_NUM_FORMS',
    '*-MAX_NUM_FORMS',
    '*-__prefix__-*',
  ],
  tables: ['django_session', 'django_admin_log'],
};

const SQLALCHEMY_NORMAL: NormalChanges = { values: ['hash'], fields: ['csrf_token', 'submit'] };

interface Declared {
  name: string;
  /** A URL, or one entry of Django's `DATABASES`. */
  value: Value;
  location: Location;
  /** What a relative SQLite path is relative to. */
  folder: string;
  normal: NormalChanges;
}

/** The databases that the settings name once `.env` is applied. */
export async function connectionFacts(context: PythonContext) {
  const { files, dir, root } = context;
  const settings = await context.cached(findSettings);
  const sources = await context.cached(settings ? loadSettingsSources : loadAppSources);
  const envFiles = [...new Set(['.env', posix.join(dir, '.env')])];
  const environment: Record<string, string> = Object.assign(
    {},
    ...(await Promise.all(envFiles.map((file) => files.dotenv(file)))),
  );
  for (const [name, value] of Object.entries(environment))
    environment[name] = value.replace(/\$\{(\w+)\}/g, (whole, other) => environment[other] ?? whole);
  const resolver = new Resolver(sources, { root, environment, settings });
  const facts: Connection[] = [];
  const gaps: Gap[] = [];
  const ofDjango = djangoDatabases(resolver, dir);
  for (const { name, value, location, folder, normal } of ofDjango.length > 0 ? ofDjango : engines(resolver, dir)) {
    const url = value.kind === 'dict' ? value.entries.get('URL') : value;
    const target =
      url?.kind === 'made' ? fromParts(url) : url ? fromUrl(textOf(url) ?? '') : fromSettings(value as Dict);
    if (!target) {
      gaps.push(
        textOf(url)
          ? { ...location, reason: `the database "${name}" is not PostgreSQL, MySQL or SQLite in a file` }
          : unresolved(`the database "${name}"`, url, location),
      );
      continue;
    }

    const isRelative = target.engine === 'sqlite' && !/^(\/|\w:)/.test(target.database);
    facts.push({
      ...target,
      database: isRelative ? posix.join(folder, target.database) : target.database,
      name,
      isDefault: name === 'default',
      normal,
      sources: [...envFiles, ...resolver.filesRead()],
    });
  }
  return { facts: distinct(facts, ({ name }) => name), gaps };
}

function djangoDatabases(resolver: Resolver, folder: string): Declared[] {
  const databases = resolver.setting('DATABASES');
  const settings = resolver.importModule(resolver.surroundings.settings ?? '');
  if (databases?.kind !== 'dict' || settings.kind !== 'module') return [];
  const location = { file: settings.scope.file, line: settings.scope.declarations.get('DATABASES')?.line ?? 1 };
  return [...databases.entries].map(([name, value]) => ({ name, value, location, folder, normal: DJANGO_NORMAL }));
}

function engines(resolver: Resolver, dir: string): Declared[] {
  for (const file of resolver.sources.parsed.keys()) resolver.moduleOfFile(file);
  const shared = { name: 'default', normal: SQLALCHEMY_NORMAL };
  const ofFlask = findApps(resolver, FLASK_APP).flatMap((app) => {
    const config = app.attributes.get('config');
    const value = config?.kind === 'dict' ? config.entries.get('SQLALCHEMY_DATABASE_URI') : undefined;
    // Flask-SQLAlchemy keeps a relative SQLite file in the instance folder.
    return value ? [{ ...shared, value, location: locationOf(app), folder: posix.join(dir, 'instance') }] : [];
  });
  const created = resolver.made.flatMap((call) => {
    const value =
      /^(sqlalchemy|sqlmodel)\b.*\.create_(async_)?engine$/.test(libraryName(call.by)) && call.by.kind === 'library'
        ? argument(call, 'url', 0)
        : undefined;
    return value ? [{ ...shared, value, location: locationOf(call), folder: dir }] : [];
  });
  return [...ofFlask, ...created];
}
