import { memoize } from '../memoize.ts';
import { FASTAPI_APP, FLASK_APP } from '../resolve/attributes.ts';
import { invoke } from '../resolve/calls.ts';
import { isA } from '../resolve/classes.ts';
import { evaluateIn } from '../resolve/expressions.ts';
import { newFrame } from '../resolve/frame.ts';
import type { Resolver } from '../resolve/resolver.ts';
import type { Func, Made } from '../resolve/values.ts';
import type { Statement } from '../syntax/nodes.ts';

const ANY_APP = new RegExp(`${FASTAPI_APP.source}|${FLASK_APP.source}`);

const appsIn = ({ made }: Resolver): Made[] =>
  made.filter((call) => call.by.kind !== 'member' && call.by.kind !== 'made' && isA(call, ANY_APP));

/** The application objects of one framework. */
export const findApps = (resolver: Resolver, appClass: RegExp): Made[] =>
  makeApps(resolver).filter((app) => isA(app, appClass));

/** Calls the factories that only the server would call, and gives every application object. */
export const makeApps = memoize((resolver: Resolver): Made[] => {
  const known = appsIn(resolver);
  for (const [file, { body }] of resolver.sources.parsed) {
    for (const node of body) {
      if (node.kind !== 'def') continue;
      const func = resolver.moduleOfFile(file).scope.own(node.name);
      if (func?.kind !== 'function') continue;
      const line = lineThatCreates(func.node.body, func);
      const wasCalled = known.some((app) => app.file === file && app.line === line);
      if (line && !wasCalled) invoke(func, { args: [], kwargs: new Map() }, newFrame(func.scope));
    }
  }
  return appsIn(resolver);
});

function lineThatCreates(body: Statement[], func: Func): number | undefined {
  for (const node of body) {
    if (node.kind !== 'assign' || node.value?.kind !== 'call') continue;
    const { callee, line } = node.value;
    const isName =
      callee.kind === 'name' ||
      (callee.kind === 'attribute' && callee.object.kind === 'name' && /^[A-Z]/.test(callee.name));
    if (isName && isA(evaluateIn(callee, func.scope), ANY_APP)) return line;
  }
  return undefined;
}
