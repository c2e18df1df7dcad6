import { at, type Context, type FactQuery, type Gap, type Reach } from 'webscope/plugin';
import { appOf } from '../analysis/app.ts';
import { allHandlersOf, analysisFor, endpointsAt, faultsBehindHandlers } from '../analysis/handlers.ts';
import type { Knowledge } from '../framework/knowledge.ts';
import type { Templates } from '../framework/templates.ts';
import { isRequest, isResource } from '../framework/types.ts';
import { shortName } from '../php/names.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import { listed, type Trace } from '../tracer/scope.ts';
import { middlewareFinder } from './middleware.ts';
import { linksIn } from './prop-links.ts';

export async function reachOf(context: Context, query: FactQuery<'reach'>): Promise<{ facts: Reach[]; gaps: Gap[] }> {
  const app = await appOf(context);
  const { knowledge } = app;
  const wanted = query.handlers;
  const keyOf = ({ route }: Endpoint) => `${at(route)} ${route.handler}`;
  const chosen = [...new Map(endpointsAt(app, wanted).map((endpoint) => [keyOf(endpoint), endpoint])).values()];
  const analysis = await (wanted ? analysisFor(context, chosen) : allHandlersOf(context));
  const middlewareOf = await context.cached(middlewareFinder);
  const gaps = new Map<string, Gap>();
  const files = new Set<string>();
  const facts = chosen.map((endpoint): Reach => {
    const trace = analysis.follow(endpoint);
    const { route, unread } = endpoint;
    const middleware = middlewareOf(endpoint);
    const traces = trace.closure();
    for (const { file, lists } of traces) {
      files.add(file);
      for (const { name, file: where, line } of lists?.missing ?? [])
        gaps.set(`${where} ${name}`, { file: where, line, reason: `class ${name} not found` });
    }
    const doubts = route.method === 'GET' ? [] : listed(traces, 'doubts');
    const writes = doubts.slice(0, 1).map((place) => `writes to an unknown table at ${at(place)}`);
    for (const reason of unread
      ? [unread]
      : [...writes, ...unfollowedIn(traces, analysis.tracer.templates), ...middleware.unread])
      gaps.set(`${at(route)} ${reason}`, { file: route.file, line: route.line, reason, unread: true });
    const pagesItself = /GET|ANY/.test(route.method) && !traces.some(({ setsPaginatorPath }) => setsPaginatorPath);
    const sameRoute = pagesItself ? route.name : undefined;
    const links = linksIn(listed(traces, 'props'), sameRoute);
    const replyLinks = linksIn([trace.callees[0]?.result, ...listed(traces, 'replies')], sameRoute);
    return {
      file: route.file,
      line: route.line,
      ...(endpoint.component && { handler: route.handler }),
      services: servicesOf(knowledge, trace),
      models: [...new Set(listed(traces, 'models'))].filter((model) => knowledge.isConcrete(model)),
      tables: [...new Set([...listed(traces, 'tables'), ...middleware.tables])],
      ...(!unread && {
        writes: [...new Set([...listed(traces, 'changes').map(({ table }) => table), ...middleware.tables])],
      }),
      ...(Object.keys(links).length > 0 && { links }),
      ...(Object.keys(replyLinks).length > 0 && { replyLinks }),
    };
  });
  return {
    facts,
    gaps: [...(wanted ? knowledge.codebase.faultsIn(files) : await faultsBehindHandlers(context)), ...gaps.values()],
  };
}

/** What may lead to a table that these traces do not name. */
function unfollowedIn(traces: Trace[], templates: Templates): string[] {
  const reached = new Set(listed(traces, 'models'));
  const untyped = listed(traces, 'untyped').find(({ models }) => !models.some((one) => reached.has(one)));
  const sql = traces.find(({ runsUnknownSql }) => runsUnknownSql);
  return [
    ...(untyped ? [`a record of unknown class at ${at(untyped)}`] : []),
    ...new Set(traces.flatMap((trace) => templates.unreadIn(trace)).map(({ what }) => what)),
    ...(sql ? [`computed SQL in ${sql.file}`] : []),
  ];
}

/** The calls that enter another class: all that the handler makes, the deeper ones that write or present, and what reacts. */
function servicesOf(knowledge: Knowledge, root: Trace): Reach['services'] {
  const [handler, ...others] = root.callees;
  const services = new Map<string, Reach['services'][number]>();
  for (const caller of new Set(root.callees.flatMap((trace) => trace.closure()))) {
    for (const callee of new Set(caller.callees)) {
      const { fn, owner } = callee;
      if (!fn?.name || owner === caller.owner || fn.name === '__construct') continue;
      const name = owner ? `${shortName(owner.name)}::${fn.name}` : fn.name;
      if (services.has(name) || (owner && isRequest(knowledge, owner.name))) continue;
      const isDirect = caller.owner === handler?.owner && owner !== undefined && !knowledge.model(owner.name);
      if (
        isDirect ||
        isResource(knowledge, owner) ||
        callee.closure().some(({ lists }) => lists?.written?.length || lists?.changes?.length)
      )
        services.set(name, { name, file: fn.file, line: fn.line });
    }
  }
  for (const { fn, owner } of others) {
    const name = `${shortName(owner?.name ?? '')}::${fn?.name}`;
    if (fn?.name) services.set(name, { name, file: fn.file, line: fn.line });
  }
  return [...services.values()];
}
