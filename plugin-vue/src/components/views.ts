import { type Effects, type Frame, type Machine, noEffects, type Request } from '../machine/machine.ts';
import { member } from '../machine/members.ts';
import { replyIn } from '../machine/replies.ts';
import { propsIn, truthOf } from '../machine/text.ts';
import { itemsOf, unknown } from '../machine/values.ts';
import type { Project } from '../project/load.ts';
import type { Source } from '../script/source.ts';
import { conditionOver } from './conditions.ts';
import { type Instance, instantiate } from './instance.ts';
import { runLeftovers } from './leftovers.ts';
import type { PropReader } from './props.ts';
import { readTemplate, type Use } from './read-template.ts';
import { componentFiles, Tags } from './tags.ts';
import { attribute } from './template.ts';
import { requestsOf, type View } from './view.ts';

const DEEPEST_HANDOVER = 4;

/** Reads each component once, and again for each parent that passes it a part of a URL, or a text that it switches on. */
export class Views {
  readonly #general = new Map<string, View>();
  /** The props that a general view's requests are made from. */
  readonly #urlProps = new Map<View, string[]>();
  /** The props that a general view with requests compares with a text, as in `type === 'invoice'`. */
  readonly #switches = new Map<View, string[]>();
  readonly #tags: Tags;
  readonly #machine: Machine;

  constructor(private readonly project: Project) {
    this.#tags = new Tags(project);
    this.#machine = project.machine;
  }

  /** The component with props that are not known. */
  of(file: string): View {
    const known = this.#general.get(file);
    if (known) return known;
    const view = emptyView(file);
    this.#general.set(file, view);
    const switches = this.#read(view, (name) => unknown(name, name), []);
    const requests = this.#withSpecialized(view).flatMap(requestsOf);
    if (requests.length > 0) this.#switches.set(view, switches);
    const paths = requests.flatMap(propsOfRequest).filter((path) => !replyIn(path));
    this.#urlProps.set(view, [...new Set(paths.map((path) => path.replace(/\..*/, '')))]);
    return view;
  }

  #withSpecialized(view: View): View[] {
    const specialized = view.children.filter((child) => child !== this.#general.get(child.file));
    return [view, ...specialized.flatMap((child) => this.#withSpecialized(child))];
  }

  /** Fills the view, and gives the props that it switches on. */
  #read(view: View, readProp: PropReader, frames: Frame[]): string[] {
    const machine = this.#machine;
    const source = machine.world.sources.get(view.file);
    if (!source) return [];
    const all = noEffects();
    const observe = (line: number, run: () => unknown): Effects => {
      const effects = machine.observe({ file: view.file, line }, run, { frames });
      for (const made of effects.closures) all.closures.push(made);
      for (const code of effects.called) all.called.add(code);
      all.switches.push(...effects.switches);
      return effects;
    };
    machine.paths.isolated(() => {
      let instance: Instance | undefined;
      view.onLoad = observe(1, () => {
        instance = instantiate(this.project, source, readProp);
        view.layout = layoutOf(machine, instance);
      }).requests;
      if (!instance) return;
      const uses = readTemplate({ machine, view, instance, observe }, this.#tags);
      runLeftovers({ machine, view, instance, observe }, all);
      for (const use of uses) observe(use.placed?.element.line ?? 1, () => this.#addChild(view, source, use, frames));
    });
    return [...new Set(all.switches)];
  }

  #addChild(parent: View, source: Source, { file, placed }: Use, frames: Frame[]): void {
    const machine = this.#machine;
    let child = this.of(file);
    const names = this.#urlProps.get(child) ?? [];
    const written = placed?.element.attributes ?? {};
    const fixed = (this.#switches.get(child) ?? []).filter((name) => written[name]);
    if (placed && names.length + fixed.length > 0 && frames.length < DEEPEST_HANDOVER) {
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
      this.#read(child, (name) => (passed.has(name) ? passed.get(name) : unknown(name)), [...frames, handover]);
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

function layoutOf(machine: Machine, { options }: Instance): View['layout'] {
  const layout = options
    .map((part) => member(machine, part, 'layout'))
    .findLast((value) => value.kind !== 'unknown' && (value.kind !== 'constant' || value.value === false));
  if (!layout) return undefined;
  if (layout.kind === 'text') return layout.text;
  if (truthOf(layout) === false) return false;
  return [layout, ...itemsOf(layout)].flatMap((one) => componentFiles(machine, one));
}
