import { posix } from 'node:path';
import type { Connection, Gap, Location, NormalChanges } from 'webscope/plugin';
import { distinct } from '../distinct.ts';
import type { PythonContext } from '../options.ts';
import { findSettings, loadAppSources, loadSettingsSources } from '../program.ts';
import { FLASK_APP } from '../resolve/attributes.ts';
import { libraryName } from '../resolve/classes.ts';
import { Resolver } from '../resolve/resolver.ts';
import { argument, locationOf, type Made, type Value } from '../resolve/values.ts';
import { unresolved } from '../routes/endpoint.ts';
import { findApps } from '../routes/factories.ts';
import { applyLaterSettings, instanceFolder } from './flask-settings.ts';
import { addressOf, withParameters } from './targets.ts';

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
  /** SQLAlchemy's `connect_args`. */
  options?: Value;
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
  const written: Record<string, string> = {};
  for (const file of envFiles) {
    try {
      Object.assign(written, await files.dotenv(file, 'python'));
    } catch (error) {
      return {
        facts: [],
        gaps: [{ file, line: 1, reason: `is not read: ${(error as Error).message.replace(/\.$/, '')}` }],
      };
    }
  }
  const rival = written.DJANGO_SETTINGS_MODULE;
  if (settings && rival && rival !== settings && !context.options.settings) {
    const reason = `names the settings ${rival}, and the code ${settings}: set the pack's option settings`;
    return { facts: [], gaps: [{ file: envFiles.at(-1) ?? '', line: 1, reason }] };
  }

  // libpq reads its own variables, which the code never names.
  const isTelling = (name: string) => /^PG[A-Z]+$|ENV(IRONMENT)?$|CONFIG(URATION)?$/.test(name);
  const variables: Connection['variables'] = Object.fromEntries(
    Object.entries(written).filter(([name]) => isTelling(name)),
  );
  const environment = new Proxy(written, {
    get(_all, name: string) {
      variables[name] = written[name];
      return written[name];
    },
  });
  const resolver = new Resolver(sources, { root, environment, settings });
  const ofDjango = djangoDatabases(resolver, dir);
  const apps = ofDjango.length > 0 ? [] : flaskApps(resolver);
  const loaded: string[] = [];
  for (const app of apps) {
    const { files: read, gap } = await applyLaterSettings(context, resolver, app);
    const usesSetting = entryOf(app.attributes.get('config'), 'SQLALCHEMY_DATABASE_URI');
    if (gap && (usesSetting || engines(resolver, apps, dir).length === 0)) return { facts: [], gaps: [gap] };
    loaded.push(...read);
  }
  const declared = ofDjango.length > 0 ? ofDjango : engines(resolver, apps, dir);
  if (ofDjango.length > 0) variables.DJANGO_SETTINGS_MODULE = settings;

  const facts: Connection[] = [];
  const gaps: Gap[] = [];
  for (const { name, value, options, location, folder, normal } of declared) {
    const url = value.kind === 'dict' ? entryOf(value, 'URL') : value;
    try {
      const address = addressOf(value);
      if (!address) {
        gaps.push(unresolved(`the database "${name}"`, url, location));
        continue;
      }
      const isFile = address.engine === 'sqlite';
      if (isFile && /^(:memory:)?$/.test(address.database)) throw new Error("lives in the app's memory");
      const isRelative = isFile && !/^(\/|\w:)/.test(address.database);
      facts.push({
        ...withParameters(address, options),
        database: isRelative ? posix.join(folder, address.database) : address.database,
        name,
        isDefault: name === 'default',
        variables,
        caveat: caveatOf(url ?? entryOf(value, 'NAME')),
        normal,
        sources: [...envFiles, ...resolver.filesRead(), ...loaded],
      });
    } catch (error) {
      gaps.push({ ...location, reason: `the database "${name}" ${(error as Error).message}` });
    }
  }
  return withOneDefault(facts, gaps, declared[0]?.location);
}

const entryOf = (value: Value | undefined, key: string) =>
  value?.kind === 'dict' ? value.entries.get(key) : undefined;

function caveatOf(value?: Value): string | undefined {
  const assumed = value?.kind === 'constant' ? value.assumed : undefined;
  return assumed && `That is the code's fallback, with ${assumed}.`;
}

/** A sync and an async engine are one database. Among several, the first in the source need not be the app's. */
function withOneDefault(all: Connection[], gaps: Gap[], location = { file: '', line: 1 }) {
  const facts = distinct(all, ({ name, engine, host, port, database }) => [name, engine, host, port, database].join());
  if (facts.filter(({ isDefault }) => isDefault).length < 2) return { facts, gaps };
  const named = facts.map((fact) => ({ ...fact, name: posix.basename(fact.database), isDefault: false }));
  const reason = `the code opens several databases: pass --connection ${named.map(({ name }) => name).join(' or ')}`;
  return { facts: named, gaps: [...gaps, { ...location, reason }] };
}

function djangoDatabases(resolver: Resolver, folder: string): Declared[] {
  const databases = resolver.setting('DATABASES');
  const settings = resolver.importModule(resolver.surroundings.settings ?? '');
  if (databases?.kind !== 'dict' || settings.kind !== 'module') return [];
  const location = { file: settings.scope.file, line: settings.scope.declarations.get('DATABASES')?.line ?? 1 };
  return [...databases.entries].map(([name, value]) => ({ name, value, location, folder, normal: DJANGO_NORMAL }));
}

function flaskApps(resolver: Resolver): Made[] {
  for (const file of resolver.sources.parsed.keys()) resolver.moduleOfFile(file);
  return findApps(resolver, FLASK_APP);
}

function engines(resolver: Resolver, apps: Made[], dir: string): Declared[] {
  const shared = { name: 'default', normal: SQLALCHEMY_NORMAL };
  const ofFlask = apps.flatMap((app) => {
    const config = app.attributes.get('config');
    const value = entryOf(config, 'SQLALCHEMY_DATABASE_URI');
    const options = entryOf(entryOf(config, 'SQLALCHEMY_ENGINE_OPTIONS'), 'connect_args');
    // Flask-SQLAlchemy keeps a relative SQLite file in the instance folder.
    return value ? [{ ...shared, value, options, location: locationOf(app), folder: instanceFolder(app, dir) }] : [];
  });
  const created = resolver.made.flatMap((call) => {
    const value =
      /^(sqlalchemy|sqlmodel)\b.*\.create_(async_)?engine$/.test(libraryName(call.by)) && call.by.kind === 'library'
        ? argument(call, 'url', 0)
        : undefined;
    return value
      ? [{ ...shared, value, options: call.kwargs.get('connect_args'), location: locationOf(call), folder: dir }]
      : [];
  });
  return ofFlask.length > 0 ? ofFlask : created;
}
