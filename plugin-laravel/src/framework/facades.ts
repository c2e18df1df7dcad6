import { shortName } from '../php/names.ts';
import { exactText, FOREIGN, namesIn, type Shape } from '../tracer/shapes.ts';
import { runCallbacks, type Site } from '../tracer/site.ts';
import { noteChange, notify } from './changes.ts';
import { nameColumnsInSql } from './columns.ts';
import { announce, callFunction, handle, resolve, VALIDATOR } from './functions.ts';
import { handOver } from './hand-over.ts';
import { readProperty } from './properties.ts';
import { fromTable } from './queries.ts';
import { callRequest, noteAbility, signedInUser, validate } from './requests.ts';
import { addRender, give } from './templates.ts';
import { queryOf } from './types.ts';

const PACKAGE_CODE = /^(?!Illuminate\\).*\\(Models|Contracts|Actions)\\(?!\w*Action$)/;
const CONNECTION = 'DB:';
const RUNS_SQL = /^(select\w*|insert|update|delete|(affectingS|s)tatement|unprepared|scalar|cursor)$/;

const hidesItsTable = (sql: Shape): boolean =>
  sql?.kind === 'text'
    ? sql.values.some((value) => /(^|\b(from|join|update|into))[\s`"]*\0/i.test(value))
    : sql?.kind !== 'instance' || hidesItsTable(sql.wraps);

/** A call on a class that the project does not hold. The framework's facades and their contracts are understood. */
export function callForeign(site: Site, className: string): Shape {
  const { scope, name, args, nodes } = site;
  const [first, second] = args;
  if (className.startsWith(CONNECTION)) return callDatabase(site, className.slice(CONNECTION.length));
  switch (shortName(className)) {
    case 'DB':
    case 'DatabaseManager':
    case 'ConnectionInterface':
      return callDatabase(site, undefined);
    case 'Auth':
    case 'Guard':
    case 'StatefulGuard':
    case 'AuthManager':
      return callGuard(site, '');
    case 'Request':
      return callRequest(site);
    case 'Validator':
      return name === 'make'
        ? { kind: 'instance', class: VALIDATOR, wraps: validate(site, first, nodes[1]) }
        : name === 'validate'
          ? validate(site, first, nodes[1])
          : FOREIGN;
    case 'Arr':
      return callFunction({ ...site, name: `array_${name}` });
    case 'Collection':
      return callFunction({ ...site, name: 'collect' });
    case 'App':
    case 'Application':
    case 'Container':
      if (name === 'tagged' || (name === 'call' && first?.kind !== 'callback'))
        scope.trace.unread.push({ ...site.at, what: `what the container's ${name}() leads to` });
      return name.startsWith('make') || name === 'get' ? resolve(site) : undefined;
    case 'Cache':
      if (/^(store|driver|memo|tags)$/.test(name)) return { kind: 'foreign', class: className };
      return /^(remember|flexible)/.test(name) ? runCallbacks(site, []) : undefined;
    case 'Event':
      return name === 'dispatch' ? announce(site, first) : undefined;
    case 'Notification':
      if (!className.startsWith('Filament')) return name === 'route' ? FOREIGN : notify(site, second);
      if (name === 'sendToDatabase') noteChange(site, { tables: ['notifications'] }, 'create');
      return { kind: 'foreign', class: className };
    case 'Gate':
      return name === 'forUser'
        ? { kind: 'foreign', class: className }
        : name === 'define'
          ? FOREIGN
          : noteAbility(site);
    case 'Bus':
    case 'Queue':
      if (first?.kind !== 'data' && first?.kind !== 'list') return handle(site, first);
      for (const job of first.kind === 'list' ? [first.of] : [...first.entries.values()].map(({ shape }) => shape))
        handle(site, job);
      return undefined;
    case 'URL':
      return callFunction({ ...site, name: name === 'to' ? 'url' : name.replace(/^signedR/, 'r') });
    case 'Attribute':
      return runCallbacks(site, [undefined, scope.this]);
    case 'Inertia':
      if (name === 'render') scope.trace.props.push(second);
      return runCallbacks(site, []) ?? FOREIGN;
    case 'View':
    case 'Response':
      if (name === 'json') scope.trace.replies.push(first);
      if (name === 'share') {
        scope.trace.shared ??= new Map();
        give(scope.trace.shared.set(exactText(first) ?? '', second), first);
      }
      return name === 'view' || (name === 'make' && className.endsWith('View'))
        ? addRender(site, first, second)
        : FOREIGN;
    default:
      handOver(site, className, first);
      // A library that is handed a model's class queries it.
      if (
        first?.kind === 'class' &&
        !className.startsWith('Illuminate\\') &&
        className.includes('\\') &&
        site.tracer.knowledge.model(first.name)
      ) {
        scope.trace.models.push(first.name);
        if (/QueryBuilder$/.test(className)) return queryOf(site.tracer.knowledge, first.name);
      }
      if (first?.kind === 'query' && /QueryBuilder$/.test(className)) return first;
      if (PACKAGE_CODE.test(className) && /^(save|update|create|delete|reset|__invoke|\w+OrCreate)$/.test(name))
        scope.trace.unread.push({ ...site.at, what: `what ${className} writes` });
      // A builder that no screen was seen to use, such as an exporter's column.
      if (name === 'make' && /^Filament\\(?!.*Action$)|(Column|Filter|Field)$/.test(className))
        for (const named of namesIn(first))
          site.tracer.log.suspect(scope, site.at, named.slice(named.lastIndexOf('.') + 1));
      // PDFs and mails render templates too.
      if (/^(loadView|markdown)$/.test(name)) addRender(site, first, second);
      if (/^(Carbon\w*|Str|Hash|Log|Storage|Redirect|Crypt)$/.test(shortName(className))) return FOREIGN;
      return /^remember/.test(name) ? runCallbacks(site, []) : undefined;
  }
}

export function callGuard(site: Site, guard: string): Shape {
  if (site.name === 'guard') return { kind: 'guard', name: exactText(site.args[0]) ?? '' };
  const user = signedInUser(site, guard);
  const [credentials] = site.args;
  if (/^(attempt\w*|validate|once)$/.test(site.name)) {
    const fields =
      credentials?.kind === 'input'
        ? (credentials.only ?? [])
        : credentials?.kind === 'data'
          ? credentials.entries.keys()
          : [];
    for (const field of fields) readProperty(site.tracer, site.scope, user, String(field), site.at);
  }
  return site.name === 'user' ? user : FOREIGN;
}

function callDatabase(site: Site, connection: string | undefined): Shape {
  const { tracer, name, args } = site;
  const [first] = args;
  const query = { ...queryOf(tracer.knowledge, undefined), connection };
  switch (name) {
    case 'connection':
      return { kind: 'foreign', class: args.length > 0 ? `${CONNECTION}${exactText(first) ?? '?'}` : 'DB' };
    case 'table':
      return fromTable(site, query);
    case 'query':
      return query;
    case 'transaction':
      return runCallbacks(site, []);
    case 'getTablePrefix':
      return { kind: 'text', values: [''] };
    default:
      if (first?.kind === 'text') nameColumnsInSql(site, query, first);
      if (RUNS_SQL.test(name) && hidesItsTable(first)) site.scope.trace.runsUnknownSql = true;
      // The query that receives an expression reads it again, knowing its table.
      return name === 'raw' ? { kind: 'instance', class: 'Expression', wraps: first } : undefined;
  }
}
