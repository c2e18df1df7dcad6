import { type Location, at as placeOf } from 'webscope/plugin';
import type { Evaluator } from '../evaluate/evaluator.ts';
import { pathOf } from '../evaluate/file-functions.ts';
import { newFrame } from '../evaluate/frame.ts';
import {
  argumentOf,
  Closure,
  type Invocation,
  Native,
  PhpArray,
  textEntries,
  textOf,
  textsOf,
  UNKNOWN,
  type Value,
} from '../evaluate/values.ts';
import { type Attributes, applyAttribute, applyOptions, nest, noAttributes, noteAssumption } from './attributes.ts';
import { type Action, type DeclaredRoute, type Pending, PendingRoute } from './declared.ts';
import { PendingResource } from './resource.ts';

const VERBS = new Set(['get', 'post', 'put', 'patch', 'delete', 'options', 'any']);
const FLUENT =
  /^(as|name|prefix|domain|namespace|controller|can|(without)?middleware|where\w*|(without)?scope\w+|missing)$/;
const HARMLESS =
  /^(bind|model|has|is|current\w*|get\w+|\w*middleware\w+|\w+middleware|matched|singular\w+|substitute\w+|flush\w+)$/;

/** Plays Laravel's router, and collects what is declared on it. */
export class Router extends Native {
  /** The places of the calls that were made on it. */
  readonly heard = new Set<string>();
  private readonly pending: Pending[] = [];
  private readonly macros = new Map<string, Closure>();
  private readonly patterns = noAttributes();
  private readonly verbs = new Map<string, string>();
  private readonly parameters = new Map<string, string>();
  private group = noAttributes();

  constructor(private readonly evaluator: Evaluator) {
    super();
  }

  /** In the order in which requests are matched. A later route replaces one with the same address. */
  routes(): DeclaredRoute[] {
    const byAddress = new Map<string, DeclaredRoute>();
    for (const route of this.pending.flatMap((pending) => pending.routes())) {
      const { attributes, methods, at } = route;
      if (attributes.unresolved) this.evaluator.gap(at, 'route with a computed path');
      else byAddress.set(`${methods} ${attributes.domain} ${attributes.prefix}`, route);
    }
    return [...byAddress.values()].sort((a, b) => Number(a.isFallback ?? false) - Number(b.isFallback ?? false));
  }

  call(invocation: Invocation): Value {
    this.heard.add(placeOf(invocation.at));
    return this.declare(noAttributes(), invocation);
  }

  /** Handles a call that follows the fluent calls which made `own`. */
  declare(own: Attributes, invocation: Invocation): Value {
    const { args, at } = invocation;
    const [first, second, third] = args;
    const name = invocation.name.toLowerCase();
    const uri = argumentOf(invocation, 0, 'uri');
    const macro = this.macros.get(name);
    if (macro) {
      const unbound = new Closure(
        macro.fn,
        newFrame(macro.fn.file, { variables: new Map([...macro.captured.variables, ['this', this]]) }),
      );
      return this.within(own, () => this.evaluator.callClosure(unbound, args));
    }
    if (VERBS.has(name)) return this.add(own, [name], uri, argumentOf(invocation, 1, 'action'), at);
    if (FLUENT.test(name)) return new Registrar(this, own).call(invocation);
    const resource = /^(api)?(resource|singleton)(s?)$/.exec(name.replace('softdeletable', ''));
    if (resource) return this.addResources(own, resource, invocation);
    switch (name) {
      case 'match':
      case 'addroute':
        return this.add(own, textsOf(first), second, third, at);
      case 'livewire': {
        const component = textOf(argumentOf(invocation, 1, 'component'));
        return this.addBuiltIn(
          own,
          ['get'],
          uri,
          component ? { kind: 'component', name: component } : { kind: 'unresolved' },
          at,
        );
      }
      case 'view':
      case 'inertia':
      case 'redirect':
      case 'permanentredirect': {
        const target = textOf(second);
        const isRedirect = name.endsWith('redirect');
        const label = `${isRedirect ? 'redirect' : name}(${target ?? ''})`;
        const shown = { view: name === 'view' ? target : undefined, page: name === 'inertia' ? target : undefined };
        return this.addBuiltIn(own, [isRedirect ? 'any' : 'get'], uri, { kind: 'builtIn', label, ...shown }, at);
      }
      case 'fallback': {
        own.constraints.fallbackPlaceholder = '.*';
        return this.add(own, ['get'], '{fallbackPlaceholder}', first, at).call(invocation);
      }
      case 'group':
        if (args.length > 1) applyOptions(own, first);
        this.within(own, () => this.load(args.at(-1) ?? invocation.named.get('callback'), at));
        return this;
      case 'macro':
        if (second instanceof Closure) this.macros.set(textOf(first)?.toLowerCase() ?? '', second);
        return null;
      case 'pattern':
      case 'patterns':
        applyAttribute(this.patterns, { name: 'where', args });
        return null;
      case 'resourceverbs':
      case 'resourceparameters':
        for (const [key, value] of textEntries(first))
          this[name === 'resourceverbs' ? 'verbs' : 'parameters'].set(key, value);
        return null;
      default:
        if (!HARMLESS.test(name)) this.evaluator.gap(at, `Route::${invocation.name}() is not defined in the project`);
        return UNKNOWN;
    }
  }

  within<Result>(attributes: Attributes, run: () => Result): Result {
    const outer = this.group;
    this.group = nest(outer, attributes);
    const result = run();
    this.group = outer;
    return result;
  }

  /** Runs a closure, a route file, or a list of them. */
  load(routes: Value | undefined, at: Location): void {
    if (routes instanceof Closure) this.evaluator.callClosure(routes, [this]);
    else if (routes instanceof PhpArray) for (const each of routes.values) this.load(each, at);
    else {
      const path = pathOf(routes);
      const ran =
        path === undefined ? undefined : this.evaluator.include(path, { variables: new Map([['router', this]]) });
      if (ran === undefined)
        this.evaluator.gap(at, path ? `route file ${path.replace(/^\//, '')} not found` : 'computed route file');
    }
  }

  addBuiltIn(own: Attributes, methods: string[], uri: Value | undefined, action: Action, at: Location): PendingRoute {
    const attributes = this.attributesOf(own, uri);
    attributes.prefix = nest(attributes, { ...noAttributes(), prefix: textOf(uri) ?? '' }).prefix;
    const upper = methods.map((method) => method.toUpperCase());
    const stated = upper.filter((method) => method !== 'HEAD' || !upper.includes('GET'));
    const route = new PendingRoute({ methods: stated, attributes, action, at }, (later) =>
      this.action(attributes, later),
    );
    this.pending.push(route);
    return route;
  }

  private add(
    own: Attributes,
    methods: string[],
    uri: Value | undefined,
    action: Value | undefined,
    at: Location,
  ): PendingRoute {
    applyOptions(own, action);
    return this.addBuiltIn(own, methods, uri, this.action(nest(this.group, own), action), at);
  }

  private addResources(own: Attributes, [, api, kind, many]: RegExpExecArray, { args, at }: Invocation): Value {
    const [first, second, third] = args;
    const listed = first instanceof PhpArray ? [...first.entries].map(([name, { value }]) => [name, value]) : [];
    const resources = (many ? listed : [[first, second]]).map(([name, controller]) => {
      const group = this.attributesOf({ ...own, name: '' }, name);
      const className = textOf(controller);
      return new PendingResource({
        name: textOf(name) ?? '',
        controller: className && qualify(group, className),
        namePrefix: own.name,
        isApi: api !== undefined,
        isSingleton: kind === 'singleton',
        group,
        at,
        verbs: this.verbs,
        parameters: this.parameters,
      }).configure(many ? second : third);
    });
    this.pending.push(...resources);
    return resources[0] ?? null;
  }

  private attributesOf(own: Attributes, uri: Value | undefined): Attributes {
    const attributes = nest(nest(this.patterns, this.group), own);
    attributes.unresolved ||= textOf(uri) === undefined;
    attributes.assumptions.push(
      ...this.evaluator.conditions.map((condition) => `only ${condition.replaceAll(/\s+/g, ' ')}`),
    );
    noteAssumption(attributes, 'path', uri);
    return attributes;
  }

  private action(attributes: Attributes, action: Value | undefined): Action {
    if (action instanceof Closure) return { kind: 'closure', fn: action.fn };
    if (action instanceof PhpArray) {
      const uses = action.get('uses') ?? action.values.find((value) => value instanceof Closure);
      if (uses) return this.action(attributes, uses);
      const [className, method = '__invoke'] = [textOf(action.get(0)), textOf(action.get(1))];
      return className ? { kind: 'controller', class: className.replace(/^\\/, ''), method } : { kind: 'unresolved' };
    }
    const text = textOf(action);
    if (text === undefined) return { kind: 'unresolved' };
    const { controller } = attributes;
    if (controller && !/[@\\]/.test(text))
      return { kind: 'controller', class: controller.replace(/^\\/, ''), method: text };
    const [className = '', method = '__invoke'] = text.split('@');
    return { kind: 'controller', class: qualify(attributes, className), method };
  }
}

/** The fluent calls before a route or a group: `Route::prefix('admin')->name('admin.')`. */
class Registrar extends Native {
  constructor(
    private readonly router: Router,
    private readonly attributes: Attributes,
  ) {
    super();
  }

  call(invocation: Invocation): Value {
    if (!FLUENT.test(invocation.name.toLowerCase()))
      return this.router.declare(structuredClone(this.attributes), invocation);
    // Unlike a route, a registrar keeps only the last value of each attribute.
    if (invocation.name === 'prefix') this.attributes.prefix = '';
    if (invocation.name === 'name' || invocation.name === 'as') this.attributes.name = '';
    if (invocation.name === 'middleware') this.attributes.middleware = [];
    applyAttribute(this.attributes, invocation);
    return this;
  }
}

function qualify({ namespace }: Attributes, className: string): string {
  const isWhole = !namespace || className.startsWith('\\') || className.startsWith(namespace);
  return isWhole ? className.replace(/^\\/, '') : `${namespace}\\${className}`;
}
