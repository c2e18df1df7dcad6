import { DIRECTIVE } from '../blade/compile.ts';
import type { Template, TemplateFiles } from '../blade/templates.ts';
import { kebab } from '../php/words.ts';
import { elementOf } from '../tracer/data.ts';
import { askLibraries } from '../tracer/framework.ts';
import { Trace } from '../tracer/scope.ts';
import { exactText, HOLE, namesIn, type Shape, type View } from '../tracer/shapes.ts';
import { signatureOf } from '../tracer/signature.ts';
import type { Site } from '../tracer/site.ts';
import { newScope, type Tracer } from '../tracer/tracer.ts';
import { instanceOf } from './types.ts';

const MOST_CONTEXTS = 200;

/** The app's Blade templates, each traced once per set of variables. */
export class Templates {
  private readonly traces = new Map<Template, Map<string, Trace>>();
  private readonly used = new Map<Template, Set<string>>();
  private readonly running = new Set<Template>();

  constructor(private readonly files: TemplateFiles) {}

  /** A namespace, as in `billing::invoices.show`, is taken to name the module's folder. */
  find(written: string): Template | undefined {
    const [name = '', namespace] = written.replaceAll('/', '.').split('::').reverse();
    const candidates = this.readAll(this.files.byName.get(name) ?? []);
    const bare = (text: string) => text.toLowerCase().replaceAll(/[-_]/g, '');
    if (namespace)
      return (
        candidates.find(({ file }) => bare(`/${file}`).includes(`/${bare(namespace)}/`)) ??
        this.find(`${namespace}.${name}`)
      );
    return candidates.toSorted((a, b) => a.file.length - b.file.length)[0];
  }

  /** A name whose last part is computed, as in `"pdf.invoice.$theme"`, may be any template of that folder. */
  matching(name: string): Template[] {
    const folder = /^([\w.-]+\.)\0$/.exec(name)?.[1];
    if (!folder) return [this.find(name) ?? []].flat();
    return [...this.files.byName].flatMap(([known, files]) =>
      known.startsWith(folder) && !known.includes('.', folder.length) ? this.readAll(files) : [],
    );
  }

  at(file: string): Template | undefined {
    return this.files.at(file);
  }

  private readAll(files: string[]): Template[] {
    return files.flatMap((file) => this.at(file) ?? []);
  }

  /** What a trace could not follow, the templates that it cannot name included. */
  unreadIn({ lists }: Trace): Trace['unread'] {
    const computed = (lists?.renders ?? []).filter(({ names }) =>
      names.every((name) => name.includes(HOLE) && this.matching(name).length === 0),
    );
    return [
      ...(lists?.unread ?? []),
      ...computed.map(({ at }) => ({ ...at, what: 'templates whose name is computed' })),
    ];
  }

  hasTraced(template: Template): boolean {
    return this.traces.has(template);
  }

  /** Traces what a function or a template renders, once its variables are all given. */
  render(tracer: Tracer, renderer: Trace): void {
    for (const { names, variables } of renderer.lists?.renders ?? []) {
      for (const template of names.flatMap((name) => this.matching(name)))
        renderer.templates.push(this.trace(tracer, template, variables));
    }
  }

  trace(tracer: Tracer, template: Template, given: Map<string, Shape>): Trace {
    const contexts = this.traces.get(template) ?? new Map<string, Trace>();
    this.traces.set(template, contexts);
    const variables =
      contexts.size < MOST_CONTEXTS
        ? new Map([...given].filter(([name]) => this.uses(template).has(name)))
        : new Map<string, Shape>();
    const key = [...variables].map(([name, shape]) => `${name}=${signatureOf(shape)}`).join();
    const known = contexts.get(key);
    if (known) return known;
    const trace = new Trace(template.file);
    if (this.running.has(template)) return trace;
    contexts.set(key, trace);
    this.running.add(template);
    const self = variables.get('this');
    const scope = newScope(trace, undefined, self?.kind === 'instance' ? self : undefined);
    tracer.runBody(template.body, { ...scope, variables });
    this.render(tracer, trace);
    this.running.delete(template);
    return trace;
  }

  /** The variables that a template, or one that it names, mentions. */
  private uses(start: Template): Set<string> {
    const known = this.used.get(start);
    if (known) return known;
    const variables = new Set<string>();
    const reached = new Set([start]);
    for (const template of reached) {
      for (const word of template.words) {
        const named = word.startsWith('$') ? undefined : this.find(word);
        if (named) reached.add(named);
        else if (word.startsWith('$')) variables.add(word.slice(1));
      }
    }
    this.used.set(start, variables);
    return variables;
  }
}

export function addRender(
  { tracer, scope, at }: Pick<Site, 'tracer' | 'scope' | 'at'>,
  name: Shape,
  data: Shape,
  inherited: Map<string, Shape> = new Map(),
): View {
  const self = scope.this;
  const own = self && askLibraries(tracer, (library) => library.variables?.(self));
  const render = {
    names: name?.kind === 'text' ? name.values : namesIn(name),
    variables: new Map([...(scope.trace.shared ?? []), ...(own ?? []), ...inherited]),
    at,
  };
  give(render.variables, data);
  scope.trace.renders.push(render);
  return { kind: 'view', renders: [render] };
}

export function give(variables: Map<string, Shape>, data: Shape): void {
  for (const [key, { shape }] of data?.kind === 'data' ? data.entries : []) variables.set(String(key), shape);
}

/** `->with('invoice', $invoice)`, `->with([…])` and `->withInvoice($invoice)`. */
export function callView({ name, args: [first, second] }: Site, view: View): Shape {
  for (const { variables } of view.renders) {
    if (name === 'with') give(variables.set(exactText(first) ?? '', second), first);
    else if (name.startsWith('with')) variables.set(name.charAt(4).toLowerCase() + name.slice(5), first);
  }
  return name === 'render' ? undefined : view;
}

function hasComponentClass({ knowledge }: Tracer, name: string): boolean {
  const ending = `/view/components/${name.replaceAll('.', '/').replaceAll('-', '')}.php`;
  return knowledge.codebase.autoloader.hasFileEnding(ending);
}

export function callDirective(site: Site): Shape {
  const { tracer, scope, args, at } = site;
  const [first, second, third] = args;
  if (askLibraries(tracer, (library) => library.directive?.(site))) return undefined;
  switch (site.name.slice(DIRECTIVE.length)) {
    case 'request':
      scope.trace.requests.push({ ...at, method: exactText(first) ?? 'ANY', url: second, node: site.nodes[0] });
      return undefined;
    case 'unread':
      scope.trace.unread.push({ ...at, what: exactText(first) ?? '' });
      return undefined;
    case 'extends':
    case 'include':
    case 'includeif':
    case 'includefirst':
      return addRender(site, first, second, scope.variables);
    case 'includewhen':
    case 'includeunless':
      return addRender(site, second, third, scope.variables);
    case 'component':
      return addRender(site, first, second);
    case 'each':
      return addRender(site, first, undefined, new Map([[exactText(third) ?? '', elementOf(second)]]));
    case 'tag': {
      const [name = '', namespace] = kebab(exactText(first) ?? '')
        .split('::')
        .reverse();
      const path = `${namespace ? `${namespace}::` : ''}components.${name}`;
      // `<x-app-layout>` is, by the starter kits' convention, layouts/app.
      const values = [
        path,
        `${path}.index`,
        ...(namespace ? [`${namespace}::${name}`] : []),
        name.replace(/^(.+)-layout$/, 'layouts.$1'),
      ].filter((each) => each !== name && tracer.templates.find(each));
      if (values.length > 0) return addRender(site, { kind: 'text', values: values.slice(0, 1) }, second);
      // Any other is a package's, such as an icon.
      if (name === 'dynamic-component' || hasComponentClass(tracer, name))
        scope.trace.unread.push({ ...at, what: 'components whose template is not known' });
      return undefined;
    }
    case 'inject':
      scope.variables.set(
        exactText(first) ?? '',
        instanceOf(tracer.knowledge, second?.kind === 'class' ? second.name : (exactText(second) ?? '')),
      );
      return undefined;
    default:
      return undefined;
  }
}
