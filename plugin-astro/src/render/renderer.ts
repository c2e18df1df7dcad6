import type { Location } from 'webscope/plugin';
import {
  alternatives,
  call,
  callBack,
  type Drawn,
  declared,
  entriesOf,
  exactly,
  exportOf,
  innerScope,
  loadModule,
  type Machine,
  mayChangeData,
  member,
  moduleScope,
  partial,
  runBody,
  type Scope,
  type Source,
  type Thing,
  truthOf,
  UNKNOWN,
  type Value,
} from 'webscope/script';
import type { Page } from '../site/page.ts';
import { gapsMet } from '../site/project.ts';
import type { FileRoute, Site } from '../site/site.ts';
import { Findings, type Position } from './findings.ts';
import { fieldOf, submit, unaimedForms, unreadForms } from './forms.ts';
import { astroGlobal, pageLibraries } from './libraries.ts';

const MOST_ELEMENTS = 20_000;
const DEEPEST = 40;
const ASTRO_FILE = /\.(astro|mdx?)$/;

interface Rendered extends Drawn {
  children: Rendered[];
}

/** Renders one page in the abstract: both sides of an unknown condition, and each item of a known list. */
export class Renderer {
  readonly #machine: Machine;
  readonly #findings: Findings;
  readonly #page: Page;
  /** The elements drawn so far that are not yet inside another. */
  #drawn: Rendered[] = [];
  #at: Position = { side: 'server', components: [] };
  /** The files and functions being rendered, to stop recursion. */
  readonly #running = new Set<unknown>();
  /** The functions made in the browser's code, with where they belong. */
  readonly #made = new Map<Thing, Position>();
  #elements = 0;

  constructor(
    private readonly site: Site,
    route: FileRoute,
  ) {
    this.#findings = new Findings(site, route);
    this.#page = this.#findings.page;
    this.#machine = site.project.restart((runtime) =>
      pageLibraries(runtime, site.config, {
        draw: (drawn) => this.#gather(drawn),
        onCollection: (name, at) => this.#findings.add({ kind: 'collection', name, ...at }, this.#at),
      }),
    ).machine;
    this.#machine.world.callUnseen = ({ name }, { args: [event, listener], at }) => {
      if (name !== 'addEventListener' || !listener || !/^(submit|click|change)$/.test(exactly(event) ?? ''))
        return undefined;
      this.#setOff(listener, at);
      return UNKNOWN;
    };
  }

  render(): Page {
    const [machine, page] = [this.#machine, this.#page];
    const source = machine.world.sources.get(page.file);
    const place = { file: page.file, line: 1 };
    if (source) {
      const start = this.#at;
      const scope = source.isComponent ? this.#file(source, partial(), start) : undefined;
      this.#run(place, start, () => {
        const exported = (name: string) => (scope ? declared(name, scope) : exportOf(machine, source, name));
        for (const name of source.script.exports.keys()) callBack(machine, exported(name) ?? UNKNOWN, place);
        const prerender = source.script.exports.has('prerender') && exported('prerender');
        if (prerender) page.onDemand = truthOf(prerender) === false;
      });
    }
    this.#runLeftovers();
    const files = page.findings.flatMap(({ kind, file }) => (kind === 'component' ? file : []));
    page.gaps.push(...unaimedForms(page), ...this.site.project.unread, ...gapsMet(machine, [page.file, ...files]));
    if (this.#elements > MOST_ELEMENTS) page.gaps.push({ ...place, reason: 'too large to follow to the end' });
    return page;
  }

  /** Children are drawn before their parent, so they are the last ones that it is written around. */
  #gather(drawn: Drawn): void {
    const start = this.#drawn.findLastIndex(({ ancestors }) => !ancestors.includes(drawn.element)) + 1;
    const children = this.#drawn.splice(start);
    this.#drawn.push({ ...drawn, children });
  }

  /** Runs code at a position, notes its requests, and then renders what it drew. */
  #run(place: Location, at: Position, run: () => unknown): void {
    const machine = this.#machine;
    this.#at = at;
    const { requests, closures } = machine.observe(place, run);
    this.#findings.addRequests([...machine.background.requests.splice(0), ...requests], at);
    if (at.side === 'browser') for (const made of closures) this.#made.set(made, at);
    this.#all(this.#drawn.splice(0), at);
  }

  #all(elements: Rendered[], at: Position): void {
    for (const element of elements) if (this.#elements++ < MOST_ELEMENTS) this.#element(element, at);
  }

  #element(rendered: Rendered, at: Position): void {
    const machine = this.#machine;
    const { element, scope, props, children } = rendered;
    const { tag, line } = element;
    const place = { file: scope.source.file, line };
    if (/^[^a-z]|\./.test(tag)) {
      this.#use(rendered, at);
      return;
    }
    let { form } = at;
    if (tag === 'slot') at.slot?.(form);
    else if (tag === 'html' || tag === 'body') this.#page.layouts = at.components;
    else if (tag === 'script') this.#script(rendered, at);
    else if (tag === 'form') {
      const { requests } = machine.observe(place, () => submit(machine, props, this.#page.path, place));
      form = this.#findings.addForm(place, requests, at);
    } else if (/^(input|select|textarea)$/.test(tag))
      machine.observe(place, () => form?.push(...fieldOf(machine, tag, props)));
    if (
      at.side !== 'server' &&
      Object.keys(element.directives).some((name) => /^(@|:on|:$|:(form)?action$)/i.test(name))
    )
      this.#handOver(rendered, at, /^on|^(form)?action$/i);
    this.#all(children, { ...at, form });
  }

  /** A function that is given to the browser, or to a package's component, will be called. */
  #handOver({ element, scope, props }: Rendered, at: Position, names: RegExp): void {
    const place = { file: scope.source.file, line: element.line };
    const machine = this.#machine;
    this.#run(place, at, () => {
      for (const name of props.slots.keys()) if (names.test(name)) this.#setOff(member(machine, props, name), place);
    });
  }

  /** A handler that calls unseen code, and is not seen to write, may do so there. */
  #setOff(handler: Value, place: Location): void {
    const { requests, unseen } = this.#machine.effects;
    const [sent, met] = [requests.length, unseen.length];
    callBack(this.#machine, handler, place);
    const writes = requests.slice(sent).some(({ method }) => method !== 'GET');
    if (this.#at.side === 'browser' && !writes && unseen.slice(met).some(mayChangeData))
      this.#page.gaps.push({ ...place, reason: 'forms and buttons with no known target', unread: true });
  }

  #script({ element, scope, props }: Rendered, outer: Position): void {
    const machine = this.#machine;
    const index = member(machine, props, 'embedded');
    const source = index.kind === 'constant' ? scope.source.embedded[Number(index.value)] : undefined;
    if (!source) return;
    const place = { file: source.file, line: element.line };
    this.#findings.add({ kind: 'script', ...place }, outer);
    this.#run(place, { ...outer, side: 'browser' }, () => {
      this.#runImports(source);
      runBody(machine, source.script.body, moduleScope(machine, source));
    });
  }

  /** `import './boot'` and `import('./boot')` */
  #runImports({ file, script }: Source): void {
    const { world } = this.#machine;
    for (const { from } of script.loads) {
      const loaded = world.sources.get(world.resolve(from, file) ?? '');
      if (!loaded || this.#machine.modules.has(loaded.file)) continue;
      loadModule(this.#machine, loaded);
      this.#runImports(loaded);
      this.#runMethods(loaded);
    }
  }

  /** A class in a module that is imported for its effects is a custom element, whose methods a library calls. */
  #runMethods({ file }: Source): void {
    const machine = this.#machine;
    for (const made of [...machine.background.closures]) {
      const { closure } = made;
      const isMethod = closure?.home?.kind === 'thing' && closure.home.slots.has('constructor');
      if (isMethod && closure.file === file && !machine.called.has(closure.code))
        callBack(machine, made, { file, line: closure.code.line });
    }
  }

  #use(rendered: Rendered, at: Position): void {
    const { element, scope, props, type, children } = rendered;
    const place = { file: scope.source.file, line: element.line };
    const targets = alternatives(type).flatMap((one) =>
      one.kind === 'thing' && (one.component ?? one.closure) ? one : [],
    );
    const directive = [...props.slots.keys()].find((name) => /^(client:|server:defer$)/.test(name));
    if (directive) {
      const imported = scope.source.script.imports.get(element.tag.replace(/\..*/, ''));
      const source = targets[0]?.component ?? targets[0]?.closure?.file ?? imported?.from;
      this.#findings.add({ kind: 'island', name: element.tag, directive, source, ...place }, at);
    }

    let isFilled = false;
    const slot = (form = at.form) => {
      if (isFilled) return;
      isFilled = true;
      this.#all(children, { ...at, form });
    };
    const side = directive?.startsWith('client:') ? 'browser' : at.side;
    // Its props are worked out on the parent's side, whether or not the component reads them.
    this.#run(place, at, () => entriesOf(this.#machine, props));
    for (const target of targets) this.#component(target, props, place, { ...at, side, slot });
    if (targets.length === 0) this.#handOver(rendered, at, /./);
    slot();
  }

  #component(target: Thing, props: Thing, place: Location, at: Position): void {
    const machine = this.#machine;
    const file = target.component ?? target.closure?.file ?? '';
    const source = machine.world.sources.get(file);
    const inside: Position = {
      ...at,
      side: at.side === 'server' && !ASTRO_FILE.test(file) ? 'inert' : at.side,
      components: [...at.components, file],
    };
    if (file !== this.#page.file) this.#findings.add({ kind: 'component', file, line: 1 }, inside);
    // A layout is known by holding `<html>` or `<body>`; Astro lets it leave both out, and then its folder tells.
    const isFirstLayout = at.components.length + this.#page.layouts.length === 0 && /(^|\/)layouts\//.test(file);
    if (isFirstLayout) this.#page.layouts = inside.components;
    const key = target.closure?.code ?? file;
    if (!source || this.#running.has(key) || this.#running.size > DEEPEST) return;
    this.#running.add(key);
    if (target.closure)
      this.#run(place, inside, () => {
        const { requests } = machine.effects;
        call(machine, target, { args: [props], at: place });
        for (const { via } of requests) if (via[0] === target.closure?.code.name) via.shift();
      });
    else this.#file(source, props, inside);
    this.#running.delete(key);
  }

  /** Runs a file that is a component as a whole. */
  #file(source: Source, props: Value, at: Position): Scope {
    const machine = this.#machine;
    const place = { file: source.file, line: 1 };
    const scope = innerScope(loadModule(machine, source));
    scope.variables.slots.set('Astro', astroGlobal(machine, props, this.#page.path));
    const isIsland = /\.(vue|svelte)$/.test(source.file);
    if (isIsland) this.#page.gaps.push(...unreadForms(source));
    this.#run(place, at, () => runBody(machine, source.script.setup, scope));
    if (!isIsland) return scope;
    // Its template is not read, so whatever it imports and mentions again is taken to be used there.
    for (const name of source.script.imports.keys()) {
      const inTemplate = source.text.replace(/<script\b.*?<\/script>/gs, '').includes(name);
      const value = inTemplate ? declared(name, scope) : undefined;
      if (value?.kind === 'thing' && value.component) this.#component(value, partial(), place, at);
      else if (value) this.#run(place, at, () => callBack(machine, value, place));
    }
    return scope;
  }

  /** The browser's functions that were not seen to run: callbacks kept in objects, handlers named in attributes. */
  #runLeftovers(): void {
    const machine = this.#machine;
    for (const [made, at] of this.#made) {
      const { closure } = made;
      if (!closure || machine.called.has(closure.code) || !at.components.concat(this.#page.file).includes(closure.file))
        continue;
      const place = { file: closure.file, line: closure.code.line };
      this.#run(place, at, () => callBack(machine, made, place));
    }
  }
}
