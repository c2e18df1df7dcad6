import type { Location } from 'webscope/plugin';
import { type Invocation, PhpArray, textEntries, textOf, textsOf, type Value } from '../evaluate/values.ts';
import { singular } from '../php/words.ts';
import { type Attributes, applyAttribute, joinPath, middlewareNames, nest, noAttributes } from './attributes.ts';
import { type DeclaredRoute, Pending } from './declared.ts';

const METHODS = {
  index: ['GET'],
  create: ['GET'],
  store: ['POST'],
  show: ['GET'],
  edit: ['GET'],
  update: ['PUT', 'PATCH'],
  destroy: ['DELETE'],
};

type ResourceAction = keyof typeof METHODS;

const ON_ONE_RECORD = new Set(['show', 'edit', 'update', 'destroy']);

export interface ResourceDeclaration {
  name: string;
  controller: string | undefined;
  /** From a fluent `name()` before it. */
  namePrefix: string;
  isApi: boolean;
  isSingleton: boolean;
  group: Attributes;
  at: Location;
  /** `Route::resourceVerbs()` and `Route::resourceParameters()`. */
  verbs: Map<string, string>;
  parameters: Map<string, string>;
}

export class PendingResource extends Pending {
  private readonly own = noAttributes();
  private readonly perAction: { actions: string[]; change: Partial<Attributes> }[] = [];
  private readonly names = new Map<string, string>();
  private readonly parameters = new Map<string, string>();
  private readonly abilities = new Set<string>();
  private baseName?: string;
  private only?: string[];
  private except: string[] = [];
  private shallow = false;

  constructor(private readonly declaration: ResourceDeclaration) {
    super();
    if (declaration.namePrefix) this.own.name = `${declaration.namePrefix}.`;
  }

  /** The options array takes the same names as the fluent calls. */
  configure(options: Value | undefined): this {
    if (!(options instanceof PhpArray)) return this;
    for (const [name, { value }] of options.entries) this.call({ name: String(name), args: [value] });
    return this;
  }

  call({ name, args }: Pick<Invocation, 'name' | 'args'>): Value {
    const [first, second = null] = args;
    switch (name) {
      case 'only':
        this.only = textsOf(...args);
        break;
      case 'except':
        this.except = textsOf(...args);
        break;
      case 'as':
        this.own.name = `${textOf(first)}.`;
        break;
      case 'name':
      case 'parameter':
        this[`${name}s`].set(textOf(first) ?? '', textOf(second) ?? '');
        break;
      case 'names':
      case 'parameters':
        if (name === 'names') this.baseName = textOf(first);
        for (const [key, value] of textEntries(first)) this[name].set(key, value);
        break;
      case 'shallow':
        this.shallow = first !== false;
        break;
      case 'creatable':
      case 'destroyable':
        this.abilities.add(name);
        break;
      case 'middlewareFor':
      case 'withoutMiddlewareFor': {
        const key = name === 'middlewareFor' ? 'middleware' : 'withoutMiddleware';
        this.perAction.push({ actions: textsOf(first), change: { [key]: middlewareNames([second]) } });
        break;
      }
      default:
        applyAttribute(this.own, { name, args });
    }
    return this;
  }

  routes(): DeclaredRoute[] {
    const { controller, group, at } = this.declaration;
    return this.actions().map((action) => {
      const extras = this.perAction.filter(({ actions }) => actions.includes(action));
      const attributes = extras.reduce(
        (all, { change }) => nest(all, { ...noAttributes(), ...change }),
        nest(group, { ...this.own, ...this.address(action) }),
      );
      return {
        methods: METHODS[action],
        attributes,
        action: controller ? { kind: 'controller', class: controller, method: action } : { kind: 'unresolved' },
        at,
      };
    });
  }

  private actions(): ResourceAction[] {
    const { isSingleton, isApi } = this.declaration;
    const creatable = this.abilities.has('creatable');
    return (Object.keys(METHODS) as ResourceAction[]).filter((action) => {
      if (isSingleton && (action === 'index' || (!creatable && (action === 'create' || action === 'store'))))
        return false;
      if (isSingleton && action === 'destroy' && this.abilities.size === 0) return false;
      // `only` replaces an API resource's list rather than narrowing it.
      const isListed = this.only ? this.only.includes(action) : !isApi || (action !== 'create' && action !== 'edit');
      return isListed && !this.except.includes(action);
    });
  }

  private address(action: ResourceAction): Pick<Attributes, 'prefix' | 'name'> {
    const { name, isSingleton, verbs } = this.declaration;
    const folders = name.split('/');
    const nested = (folders.pop() ?? '').split('.');
    const segments = this.shallow && ON_ONE_RECORD.has(action) ? nested.slice(-1) : nested;
    const path = segments.flatMap((segment, index) => {
      const hasParameter = index < segments.length - 1 || (ON_ONE_RECORD.has(action) && !isSingleton);
      return hasParameter ? [segment, `{${this.parameterOf(segment)}}`] : [segment];
    });
    if (action === 'create' || action === 'edit') path.push(verbs.get(action) ?? action);
    const ownName = `${this.own.name}${this.baseName ?? segments.join('.')}.${action}`.replace(/^\.+/, '');
    return { prefix: joinPath(...folders, ...path), name: this.names.get(action) ?? ownName };
  }

  private parameterOf(segment: string): string {
    const name = this.parameters.get(segment) ?? this.declaration.parameters.get(segment) ?? singular(segment);
    return name.replaceAll('-', '_');
  }
}
