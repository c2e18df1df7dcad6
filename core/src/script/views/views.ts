import type { Placed } from '../machine/elements.ts';
import { type Effects, type Frame, type Machine, noEffects, type Request } from '../machine/machine.ts';
import { replyIn } from '../machine/replies.ts';
import { exactly, propsIn } from '../machine/text.ts';
import { type Thing, unknown, type Value } from '../machine/values.ts';
import type { FunctionCode } from '../syntax/ir.ts';
import type { Source } from '../syntax/source.ts';
import { attribute } from './attributes.ts';
import { conditionOver } from './conditions.ts';
import { requestsOf, type View, withDescendants } from './view.ts';

/** What a parent passes for a prop; undefined when it passes nothing. */
export type PropReader = (name: string) => Value | undefined;

/** A component being read. */
export interface Reading {
  machine: Machine;
  view: View;
  source: Source;
  /** Its function, where a file holds several components. */
  made?: Thing;
  readProp: PropReader;
  /** Runs a piece of it, and gathers what that does. */
  observe(line: number, run: () => unknown): Effects;
  /** The functions that were made, and those that were called, in all pieces so far. */
  seen: Effects;
}

/** A child component, with its tag when it has one. */
export interface Use {
  file: string;
  made?: Thing;
  placed?: Placed;
}

/** A framework's way to fill a view. It returns the components that the view shows. */
export type ComponentReader = (reading: Reading) => Use[];

const DEEPEST_HANDOVER = 4;

/** Reads each component once, and again for each parent that passes it a part of a URL, or a text that it switches on. */
export class Views {
  readonly #files: Set<string>;
  readonly #general = new Map<string | FunctionCode, View>();
  readonly #specialized = new WeakSet<View>();
  /** The props that a general view's requests are made from. */
  readonly #urlProps = new Map<View, string[]>();
  /** The props that a general view with requests in or below it chooses by: `type === 'invoice'`, `forms[type]`. */
  readonly #switches = new Map<View, string[]>();

  constructor(
    private readonly machine: Machine,
    /** The app's own files that hold components. */
    readonly files: string[],
    private readonly readComponent: ComponentReader,
  ) {
    this.#files = new Set(files);
  }

  holds(file: string): boolean {
    return this.#files.has(file);
  }

  /** The component with props that are not known. */
  of(file: string, made?: Thing): View {
    const key = made?.closure?.code ?? file;
    const known = this.#general.get(key);
    if (known) return known;
    const view = emptyView(file);
    this.#general.set(key, view);
    const switches = this.#read(view, made, (name) => unknown(name, name), []);
    const requests = this.#withSpecialized(view).flatMap(requestsOf);
    if (switches.length > 0 && withDescendants([view]).some((one) => requestsOf(one).length > 0))
      this.#switches.set(view, switches);
    const paths = requests.flatMap(propsOfRequest).filter((path) => !replyIn(path));
    this.#urlProps.set(view, [...new Set(paths.map((path) => path.replace(/\..*/, '')))]);
    return view;
  }

  #withSpecialized(view: View): View[] {
    const specialized = view.children.filter((child) => this.#specialized.has(child));
    return [view, ...specialized.flatMap((child) => this.#withSpecialized(child))];
  }

  /** Fills the view, and gives the props that it switches on. */
  #read(view: View, made: Thing | undefined, readProp: PropReader, frames: Frame[]): string[] {
    const { machine } = this;
    const source = machine.world.sources.get(view.file);
    if (!source) return [];
    const all = noEffects();
    const observe = (line: number, run: () => unknown): Effects => {
      const effects = machine.observe({ file: view.file, line }, run, { frames });
      for (const closure of effects.closures) all.closures.push(closure);
      for (const code of effects.called) all.called.add(code);
      all.switches.push(...effects.switches);
      all.opened.push(...effects.opened);
      return effects;
    };
    machine.paths.isolated(() => {
      const uses = this.readComponent({ machine, view, source, made, readProp, observe, seen: all });
      for (const use of uses) {
        // A component that is declared inside this one sees the props that this one was given.
        const seesProps = frames.length > 0 && use.made !== undefined && all.closures.includes(use.made);
        observe(use.placed?.element.line ?? 1, () => this.#addChild(view, source, use, frames, seesProps));
      }
    });
    return [...new Set(all.switches)];
  }

  #addChild(parent: View, source: Source, { file, made, placed }: Use, frames: Frame[], seesProps: boolean): void {
    const { machine } = this;
    let child = this.of(file, made);
    const names = this.#urlProps.get(child) ?? [];
    const fixed = (this.#switches.get(child) ?? []).filter((name) => {
      const given = placed && attribute(machine, placed, name);
      // With `type={type}`, the parent's own prop makes the choice.
      if (given?.kind === 'unknown' && given.prop) machine.effects.switches.push(given.prop);
      return exactly(given);
    });
    if (placed && (seesProps || names.length + fixed.length > 0) && frames.length < DEEPEST_HANDOVER) {
      const mayPassMore = ':' in placed.element.directives;
      const passed = new Map(
        names.map((name) => [name, attribute(machine, placed, name) ?? (mayPassMore ? unknown(name) : undefined)]),
      );
      const handover = {
        args: [...passed.values()].filter((value) => value !== undefined),
        at: { file: parent.file, line: placed.element.line },
      };
      for (const name of fixed) passed.set(name, attribute(machine, placed, name));
      child = emptyView(file);
      this.#specialized.add(child);
      this.#read(child, made, (name) => (passed.has(name) ? passed.get(name) : unknown(name)), [...frames, handover]);
    }
    const condition = placed && conditionOver(placed.element, placed.ancestors);
    if (!parent.children.includes(child)) {
      parent.children.push(child);
      if (condition) parent.conditions.set(child, condition);
    } else if (condition !== parent.conditions.get(child)) {
      const earlier = parent.conditions.get(child);
      if (condition && earlier) parent.conditions.set(child, `${earlier.replace(/ or …$/, '')} or …`);
      else parent.conditions.delete(child);
    }
    if (!placed || !('ref' in placed.element.attributes || ':ref' in placed.element.directives)) return;
    for (const [method, requests] of child.unused)
      if (source.text.includes(`.${method}(`)) parent.indirect.push(...requests);
  }
}

const emptyView = (file: string): View => ({
  file,
  onLoad: [],
  controls: [],
  indirect: [],
  children: [],
  conditions: new Map(),
  unused: new Map(),
});

const propsOfRequest = ({ url, unknownMethod }: Request): string[] =>
  [url, ...(unknownMethod ? [unknownMethod] : [])].flatMap(propsIn);
