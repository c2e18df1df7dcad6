import type { Location } from 'webscope/plugin';
import type { Evaluator } from '../evaluate/evaluator.ts';
import { newFrame } from '../evaluate/frame.ts';
import {
  Closure,
  Either,
  Instance,
  type Invocation,
  Native,
  PhpArray,
  textOf,
  type Value,
} from '../evaluate/values.ts';
import type { Fn } from '../php/ast.ts';
import { shortName } from '../php/names.ts';

const LAYOUT =
  /^(Section|Grid|Group|Fieldset|Tabs?|Wizard|Step|Split|Flex|Card|Placeholder|Actions|View|Livewire|TableColumn|Block|FusedGroup)$/;
/** The calls that take parts, or a closure that gives them. */
const TAKES_PARTS = /^(schema|components|childComponents|form|steps|tabs|columns|filters|simple|\w*[aA]ctions)$/;
const OWN_FORM = /^((create|edit|manage)OptionForm|blocks)$/;

/** One of Filament's builders, such as a field, a column or an action, with the calls that configured it. */
export class Part extends Native {
  readonly calls: Invocation[] = [];
  /** Filled by `Parts.expand`. */
  children: Part[] = [];
  /** The forms that a select opens, by the call that gave each. */
  readonly optionForms = new Map<string, Part[]>();
  /** Where it was given parts that could not be worked out. */
  readonly unknown: Location[] = [];
  readonly type: string;

  constructor(
    /** Filament's class, or a plugin's. */
    readonly className: string,
    readonly at: Location,
    /** The project's object, when its class extends that one. */
    readonly own?: Instance,
  ) {
    super();
    this.type = shortName(className);
  }

  get name(): string {
    const made = this.last('name') ?? this.last('make');
    return textOf(made?.args[0] ?? made?.named.get('name')) ?? textOf(this.value('defaultName')) ?? '';
  }

  get role(): 'action' | 'column' | 'filter' | 'field' | 'layout' {
    const { type, className } = this;
    if (type.endsWith('Action')) return 'action';
    if (LAYOUT.test(type)) return 'layout';
    if (/(Column|Entry|Constraint)$/.test(type)) return 'column';
    if (type.endsWith('Filter')) return 'filter';
    const isPlugins = !className.startsWith('Filament\\') && (!this.last('schema') || /Repeater|Builder/.test(type));
    return this.name && (isPlugins || className.startsWith('Filament\\Forms\\Components\\')) ? 'field' : 'layout';
  }

  call(invocation: Invocation): Value {
    this.calls.push(invocation);
    return this.own ?? this;
  }

  last(...names: string[]): Invocation | undefined {
    return this.calls.findLast(({ name }) => names.includes(name));
  }

  /** The first argument of the last such call. */
  value(...names: string[]): Value | undefined {
    const call = this.last(...names);
    return call && argumentsOf(call)[0];
  }

  /** A switch such as `required()`; `maybe` when a closure or a setting decides. */
  is(name: string): boolean | 'maybe' {
    if (!this.last(name)) return false;
    const given = this.value(name) ?? true;
    return typeof given === 'boolean' ? given : 'maybe';
  }

  /** This part and all below it. */
  all(): Part[] {
    return [this, ...[...this.children, ...[...this.optionForms.values()].flat()].flatMap((child) => child.all())];
  }
}

export const argumentsOf = ({ args, named }: Invocation): Value[] => [...args, ...named.values()];

/** Makes parts while the project's code is evaluated, and finds what each holds. */
export class Parts {
  /** The methods that the project adds to Filament's builders. */
  readonly macros = new Map<string, Fn>();
  private readonly ofInstance = new Map<Instance, Part>();
  private readonly expanded = new Set<Part>();

  constructor(private readonly evaluator: () => Evaluator) {}

  /** A call that the project's code does not answer. */
  play(receiver: unknown, invocation: Invocation): Value | undefined {
    if (receiver instanceof Instance) return this.of(receiver, invocation.at)?.call(invocation);
    if (typeof receiver !== 'string' || invocation.name !== 'make') return undefined;
    const own = this.evaluator().codebase.find(receiver);
    if (own) return this.play(new Instance(own), invocation);
    return isBuilderClass(receiver) ? new Part(receiver, invocation.at).call(invocation) : undefined;
  }

  /** The parts in a value, each with its children. What cannot be worked out is noted on `holder`. */
  within(value: Value | undefined, holder: Part, at: Location, isSlot = true): Part[] {
    const found: Part[] = [];
    if (value instanceof PhpArray || value instanceof Either) {
      if (isSlot && value instanceof PhpArray && value.incomplete) holder.unknown.push(at);
      for (const each of value instanceof PhpArray ? value.values : value.options)
        found.push(...this.within(each, holder, at, isSlot));
      return found;
    }
    if (value instanceof Closure) {
      if (!isSlot) return [];
      const { type } = value.fn.parameters[0] ?? {};
      const given = type && /\\(Form|Schema|Table)$/.test(type.name) ? [new Part(type.name, at)] : [];
      return this.within(this.evaluator().callClosure(value, given), holder, at);
    }
    const part = value instanceof Instance ? this.of(value, at) : value;
    if (part instanceof Part) return part === holder ? [] : [this.expand(part)];
    if (isSlot && typeof value === 'object' && value !== null) holder.unknown.push(at);
    return [];
  }

  expand(part: Part): Part {
    if (this.expanded.has(part)) return part;
    this.expanded.add(part);
    // Calls that these add are met later in the loop.
    for (const call of part.calls) {
      const { name, at } = call;
      const values = argumentsOf(call);
      if (/^(when|unless|tap)$/.test(name)) {
        for (const value of values.slice(name === 'tap' ? 0 : 1))
          if (value instanceof Closure) this.evaluator().callClosure(value, [part.own ?? part]);
        continue;
      }
      const macro = this.macros.get(name);
      if (macro)
        this.evaluator().callClosure(
          new Closure(macro, newFrame(macro.file, { variables: new Map([['this', part]]) })),
          values,
        );
      // A layout's `columns(2)` is a number of them.
      const isSlot = TAKES_PARTS.test(name) && (name !== 'columns' || part.type === 'Table');
      const given = this.within(values[0], part, at, isSlot || OWN_FORM.test(name));
      // A builder that was handed on may come back inside itself.
      const found = given.filter((child) => !child.all().includes(part));
      if (OWN_FORM.test(name)) part.optionForms.set(name, found);
      else part.children.push(...found);
    }
    return part;
  }

  private of(instance: Instance, at: Location): Part | undefined {
    const known = this.ofInstance.get(instance);
    const evaluator = this.evaluator();
    const base = evaluator.codebase.foreignParent(instance.of) ?? '';
    if (known || !/\\(Components|Columns|Filters|Actions)\\/.test(base) || !isBuilderClass(base)) return known;
    const part = new Part(base, at, instance);
    this.ofInstance.set(instance, part);
    const [name = null] = evaluator.results(instance, 'getDefaultName') ?? [];
    if (name) part.call({ name: 'defaultName', args: [name], named: new Map(), at });
    evaluator.results(instance, 'setUp');
    for (const method of ['getDefaultChildComponents', 'getChildComponents'])
      for (const list of evaluator.results(instance, method) ?? [])
        part.call({ name: 'schema', args: [list], named: new Map(), at });
    return part;
  }
}

const isBuilderClass = (name: string): boolean => name.includes('\\') && !/^(Illuminate|Carbon)\\/.test(name);
