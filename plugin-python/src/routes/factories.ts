import { invoke } from '../resolve/calls.ts';
import { isA } from '../resolve/classes.ts';
import { evaluateIn } from '../resolve/expressions.ts';
import { newFrame } from '../resolve/frame.ts';
import type { Resolver } from '../resolve/resolver.ts';
import type { Func, Made } from '../resolve/values.ts';
import type { Statement } from '../syntax/nodes.ts';

/** The application objects, those of factories that only the server would call included. */
export function findApps(resolver: Resolver, appClass: RegExp): Made[] {
  const apps = () =>
    resolver.made.filter((made) => made.by.kind !== 'member' && made.by.kind !== 'made' && isA(made, appClass));
  const known = apps();
  for (const [file, { body }] of resolver.sources.parsed) {
    for (const node of body) {
      if (node.kind !== 'def') continue;
      const func = resolver.moduleOfFile(file).scope.own(node.name);
      if (func?.kind !== 'function') continue;
      const line = lineThatCreates(func.node.body, func, appClass);
      const wasCalled = known.some((app) => app.file === file && app.line === line);
      if (line && !wasCalled) invoke(func, { args: [], kwargs: new Map() }, newFrame(func.scope));
    }
  }
  return apps();
}

function lineThatCreates(body: Statement[], func: Func, appClass: RegExp): number | undefined {
  for (const node of body) {
    if (node.kind !== 'assign' || node.value?.kind !== 'call') continue;
    const { callee, line } = node.value;
    const isName =
      callee.kind === 'name' ||
      (callee.kind === 'attribute' && callee.object.kind === 'name' && /^[A-Z]/.test(callee.name));
    if (isName && isA(evaluateIn(callee, func.scope), appClass)) return line;
  }
  return undefined;
}
