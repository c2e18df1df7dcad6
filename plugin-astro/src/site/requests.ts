import { posix } from 'node:path';
import type { Location } from 'webscope/plugin';
import { isAbsent, type Value } from '../code/evaluator.ts';
import { exactText, textOf } from '../code/text.ts';
import { actionPath } from './actions.ts';
import type { Site } from './site.ts';

const CLIENT = /^(?:fetch|axios|ky|ofetch (?:ofetch|\$fetch))(?:[ .](get|post|put|patch|delete|head))?$/;
const ACTION = /^astro:actions actions\.(.+?)(?:\.orThrow)?$/;

export interface Request extends Location {
  method: string;
  /** Missing when the URL cannot be worked out. */
  path?: string;
  origin?: string;
  assumed?: string;
}

/** Where a request is written, and the page that it is relative to. */
export interface Setting {
  site: Site;
  page: string;
  place: Location;
}

/** The request that a call makes, if it is one to `fetch`, axios, ky, ofetch or an action. */
export function requestOfCall(callee: Value, args: Value[], setting: Setting): Request | undefined {
  const { evaluator } = setting.site;
  const name = evaluator.externalName(callee) ?? '';
  const [url, options] = args;
  if (name === 'Astro.callAction' && url) return requestOfAction(url, setting);
  if (name === 'navigator.sendBeacon' && url) return requestTo('POST', url, setting);
  if (name === 'EventSource' && url) return requestTo('GET', url, setting);
  const client = CLIENT.exec(name);
  if (!client || !url) return requestOfAction(callee, setting);

  const first = evaluator.evaluate(url);
  if (first.expr.kind === 'object') return requestTo(methodOf(first, setting), evaluator.member(first, 'url'), setting);
  // In `fetch(new Request(url, options))` the options are one level down.
  const inner =
    first.expr.kind === 'call' &&
    evaluator.externalName({ ...first, expr: first.expr.callee }) === 'Request' &&
    first.expr.args[1];
  return requestTo(
    client[1]?.toUpperCase() ?? methodOf(inner ? { ...first, expr: inner } : options, setting),
    url,
    setting,
  );
}

/** Nothing for a form that names neither a URL nor POST: a script handles it, or it reloads the page. */
export function requestOfForm(props: Value, setting: Setting): Request | undefined {
  const action = setting.site.evaluator.member(props, 'action');
  const method = methodOf(props, setting);
  if (method === 'DIALOG' || action.expr.kind === 'function') return undefined;
  if (!isAbsent(action)) return requestOfAction(action, setting) ?? requestTo(method, action, setting);
  return method === 'POST' ? { ...setting.place, method, path: setting.page } : undefined;
}

function requestOfAction(value: Value, { site, place }: Setting): Request | undefined {
  const name = ACTION.exec(site.evaluator.externalName(value) ?? '')?.[1];
  return name ? { ...place, method: 'POST', path: actionPath(site.config, name) } : undefined;
}

function methodOf(options: Value | undefined, { site: { evaluator } }: Setting): string {
  const method = options && evaluator.member(options, 'method');
  return !method || isAbsent(method) ? 'GET' : (exactText(evaluator, method)?.toUpperCase() ?? 'ANY');
}

function requestTo(method: string, url: Value, { site, page, place }: Setting): Request {
  const { text, assumed, place: named } = textOf(site.evaluator, url);
  const [, origin, rest = ''] = /^(https?:\/\/[^/?#]*)?([^?#]*)/.exec(text) ?? [];
  if (rest.startsWith('{') || (!origin && /^\w+:/.test(rest))) return { ...place, method };
  const absolute =
    origin || rest.startsWith('/') ? rest || '/' : rest === '' ? page : posix.join(page.replace(/[^/]*$/, ''), rest);
  return {
    ...(named ?? place),
    method,
    path: absolute.replace(/\/{2,}/g, '/'),
    ...(origin && { origin }),
    ...(assumed.length > 0 && { assumed: `${assumed.join(', ')} as in development` }),
  };
}
