import { memoize } from '../memoize.ts';
import type { PythonContext } from '../options.ts';
import { Scope } from '../resolve/scope.ts';
import { loadHandlers } from '../tracer/handlers.ts';
import { memberOf } from '../tracer/members.ts';
import {
  entityIn,
  itemOf,
  keyOf,
  type Mapping,
  rowOf,
  type Shape,
  type Site,
  UNKNOWN_SHAPE,
} from '../tracer/shapes.ts';
import type { Trace } from '../tracer/trace.ts';
import { loadTracer } from '../tracer/tracer.ts';
import { Walk } from '../tracer/walk.ts';
import { loadTemplates, type TemplateFile } from './library.ts';
import { pagesOf } from './pages.ts';
import type { Path } from './read.ts';

/** Names that Django, Flask or Jinja give every template, and that are never rows. */
const NEVER_A_ROW = /^(form|\w+_form|field|forloop|loop|perms|block|view|widget|config|settings|request|csrf_token)$/;

/** Notes the columns that templates read, knowing each one's variables from the code that renders it. */
export async function noteTemplateUses(context: PythonContext, notes: Trace): Promise<void> {
  const tracer = await context.cached(loadTracer);
  const templates = await context.cached(loadTemplates);
  const walk = new Walk(tracer, new Scope(tracer.resolver, ''), notes);
  const user = rowOf(tracer.schema.user);
  const seen = new Set<string>();
  const read = new Set<TemplateFile>();
  const stepsOf = memoize((template: TemplateFile) => template.readSteps());

  function follow([root = '', ...rest]: Path, variables: Map<string, Shape>, site: Site): Shape {
    const isSignedIn = root === 'request' && rest[0] === 'user';
    let shape = isSignedIn ? user : (variables.get(root) ?? (/^(current_)?user$/.test(root) ? user : UNKNOWN_SHAPE));
    if (!entityIn(shape) && NEVER_A_ROW.test(root)) return UNKNOWN_SHAPE;
    for (const name of rest.slice(Number(isSignedIn))) {
      const displayed = /^get_(\w+)_display$/.exec(name)?.[1];
      if (shape.kind === 'rows' || shape.kind === 'list')
        shape = /^(first|last|get|\d+)$/.test(name) ? itemOf(shape) : shape;
      else if (shape.kind === 'mapping') shape = shape.entries.get(name)?.shape ?? UNKNOWN_SHAPE;
      else shape = memberOf(shape, displayed ?? name, site, walk);
      // A template calls whatever can be called.
      if (shape.kind === 'function') shape = tracer.trace(shape.func, shape.self).returns;
    }
    return shape;
  }

  function visit(template: TemplateFile | undefined, given: Map<string, Shape>): void {
    const key = `${template?.file} ${[...given].map(([name, shape]) => keyOf(shape) && `${name}=${keyOf(shape)}`).filter(Boolean)}`;
    if (!template || seen.has(key)) return;
    seen.add(key);
    read.add(template);
    const scopes = [new Map(given)];
    for (const step of stepsOf(template)) {
      const variables = scopes.at(-1) as Map<string, Shape>;
      if (step.kind === 'open') scopes.push(new Map(variables));
      else if (step.kind === 'close' && scopes.length > 1) scopes.pop();
      else if (step.kind === 'include') visit(templates.namesakes.get(step.template)?.[0], variables);
      else if (step.kind === 'use' || step.kind === 'bind') {
        const shape = follow(step.path, variables, { file: template.file, node: step });
        if (step.kind === 'bind') variables.set(step.name, step.each ? itemOf(shape) : shape);
      }
    }
  }

  const variablesIn = ({ entries }: Mapping) => new Map([...entries].map(([name, { shape }]) => [name, shape]));
  const renders = [
    ...(await context.cached(loadHandlers)).flatMap(pagesOf),
    ...tracer.traces.flatMap((trace) => trace.renders),
  ];
  for (const { template, context: given } of renders) {
    // Themes and apps may each have a template of that name.
    for (const candidate of templates.namesakes.get(template) ?? []) visit(candidate, variablesIn(given));
  }
  for (const template of templates.all) if (!read.has(template)) visit(template, new Map());
}
