import type { Gap, Location } from 'webscope/plugin';
import {
  type Evaluator,
  isAbsent,
  literalOf,
  moduleScope,
  type Scope,
  scopeOf,
  type Value,
} from '../code/evaluator.ts';
import { type CallExpr, dotted, type ElementExpr, type Expr, type FunctionExpr, type Module } from '../code/expr.ts';
import { SCRIPT } from '../code/read-module.ts';
import { exactText, textOf } from '../code/text.ts';
import { fieldOf } from './fields.ts';
import type { Finding, FormField, Page } from './page.ts';
import { type Request, requestOfCall, requestOfForm } from './requests.ts';
import { calledName } from './schema.ts';
import type { FileRoute, Site } from './site.ts';

const MOST_STEPS = 500_000;
const DEEPEST = 40;
const MOST_ITEMS = 40;
const VERB = /^(get|post|put|patch|delete)$/;
const READS_COLLECTION = /^astro:content get(Live)?(Collection|Entry|EntryBySlug|DataEntryById)$/;

/** Where the walk is. */
interface Position {
  /** `inert`: a framework component with no `client:` directive, whose handlers never run. */
  side: 'server' | 'browser' | 'inert';
  /** The components being rendered, outermost first. */
  components: string[];
  /** The functions being called, outermost first. */
  via: string[];
  /** What is being run, to stop recursion. */
  running: object[];
  form?: FormField[];
  /** Renders the children that the current component was given. */
  slot?(form?: FormField[]): void;
}

/** Renders one page in the abstract: both sides of an unknown condition, and each item of a known list. */
export class PageWalker {
  readonly #site: Site;
  readonly #evaluator: Evaluator;
  readonly #page: Page;
  readonly #findings = new Map<string, Finding>();
  readonly #modules = new Set<Module>();
  readonly #started = new Set<string>();
  /** Functions in which nothing was found, and so will not be with other arguments. */
  readonly #quiet = new Set<FunctionExpr>();
  #noticed = 0;
  #steps = 0;

  constructor(site: Site, route: FileRoute) {
    this.#site = site;
    this.#evaluator = site.evaluator;
    this.#page = { ...route, onDemand: site.config.onDemand, layouts: [], findings: [], gaps: [] };
  }

  walk(module: Module): Page {
    const start: Position = { side: 'server', components: [], via: [], running: [module] };
    this.#start(module, start);
    const exported = [...module.exports].filter(([name]) => name !== 'default');
    this.#runAll(
      exported.map(([, { value }]) => value),
      this.#evaluator.scopeOfModule(module),
      start,
    );

    const page = this.#page;
    const prerender = this.#evaluator.exported(module, 'prerender');
    if (prerender) page.onDemand = literalOf(prerender) === false;
    page.findings = [...this.#findings.values()];
    page.gaps.push(...unaimedForms(page), ...this.#site.envGaps);
    page.gaps.push(...[...this.#modules].flatMap((each) => this.#site.modules.gapsOf(each)));
    if (this.#steps > MOST_STEPS)
      page.gaps.push({ file: page.file, line: 1, reason: 'too large to follow to the end' });
    return page;
  }

  #runAll(exprs: Expr[], scope: Scope, at: Position): void {
    for (const expr of exprs) this.#run(expr, scope, at);
  }

  #run(expr: Expr, scope: Scope, at: Position): void {
    if (this.#steps++ > MOST_STEPS) return;
    if (expr.kind === 'call') this.#call(expr, scope, at);
    else if (expr.kind === 'element') this.#element(expr, scope, at);
    else if (expr.kind === 'block') this.#runAll(expr.block.body, scopeOf(expr.block, scope), at);
    else if (expr.kind === 'script') {
      this.#note({ kind: 'script', file: scope.module.file, line: expr.line }, at);
      this.#runAll(
        expr.block.body,
        { ...moduleScope(scope.module), block: expr.block },
        { ...at, side: 'browser', via: [] },
      );
    } else if (expr.kind === 'import') {
      const module = this.#evaluator.imported(scope.module, expr.source);
      if (module && SCRIPT.test(module.file)) this.#start(module, at);
    } else if (expr.kind === 'choice') {
      const truth = this.#evaluator.truthOf({ expr: expr.test, scope });
      const branches = truth === undefined ? [expr.ifTrue, expr.ifFalse] : [truth ? expr.ifTrue : expr.ifFalse];
      this.#runAll(expr.test.kind === 'name' ? branches : [expr.test, ...branches], scope, at);
    } else if (expr.kind === 'name' || expr.kind === 'member' || expr.kind === 'function') {
      if (expr.kind === 'member' && expr.of.kind !== 'name') this.#run(expr.of, scope, at);
      // A function or a component that is handed on will be used, with arguments that cannot be known.
      const value = this.#evaluator.evaluate({ expr, scope });
      if (value.expr.kind === 'component') this.#component(value, undefined, at);
      else this.#enter(value, undefined, at);
    } else this.#runAll(partsOf(expr), scope, at);
  }

  /** A module's own statements run once on each side. */
  #start(module: Module, at: Position): void {
    const key = `${at.side} ${module.file}`;
    if (this.#started.has(key)) return;
    this.#started.add(key);
    this.#modules.add(module);
    this.#runAll(module.body, this.#evaluator.scopeOfModule(module), at);
  }

  #enter({ expr, scope }: Value, args: Value[] | undefined, at: Position): void {
    if (expr.kind !== 'function' || this.#quiet.has(expr) || at.running.includes(expr) || at.running.length > DEEPEST)
      return;
    if (SCRIPT.test(scope.module.file)) this.#start(scope.module, at);
    const before = this.#noticed;
    this.#runAll(expr.block.body, scopeOf(expr.block, scope, args), { ...at, running: [...at.running, expr] });
    if (this.#noticed === before && scope.block === scope.module && SCRIPT.test(scope.module.file))
      this.#quiet.add(expr);
  }

  #call(call: CallExpr, scope: Scope, at: Position): void {
    const evaluator = this.#evaluator;
    const place = { file: scope.module.file, line: call.line };
    const args = call.args.map((expr) => ({ expr, scope }));
    const callee = evaluator.evaluate({ expr: call.callee, scope });
    if (call.callee.kind === 'member' && call.callee.of.kind !== 'name') this.#run(call.callee.of, scope, at);

    if (callee.expr.kind === 'function') this.#enter(callee, args, { ...at, via: [...at.via, calledName(call)] });
    else if (call.callee.kind === 'member' && /^(map|flatMap|forEach)$/.test(call.callee.name) && args[0]) {
      const list = evaluator.evaluate({ expr: call.callee.of, scope });
      const items = list.expr.kind === 'list' && list.expr.items.length <= MOST_ITEMS ? list.expr.items : undefined;
      for (const expr of items ?? []) this.#enter(evaluator.evaluate(args[0]), [{ expr, scope: list.scope }], at);
      if (items || isAbsent(list)) return;
    } else if (callee.expr.kind === 'external') {
      const request = requestOfCall(callee, args, { site: this.#site, page: this.#page.path, place });
      if (request) this.#request(request, at);
      else if (args[0] && READS_COLLECTION.test(evaluator.externalName(callee) ?? '')) {
        this.#noticed++;
        const name = exactText(evaluator, args[0]);
        if (name) this.#note({ kind: 'collection', name, ...place }, at);
      }
    } else if (call.callee.kind === 'member' && VERB.test(call.callee.name) && args[0] && at.side !== 'inert') {
      const isAimed = call.callee.name !== 'get' && call.callee.name !== 'delete';
      if (isAimed || textOf(evaluator, args[0]).text.includes('/')) {
        this.#noticed++;
        this.#page.gaps.push({
          ...place,
          reason: 'calls through a client that could not be traced',
          unread: true,
          screens: [this.#page.file],
        });
      }
    }
    this.#runAll(call.args, scope, at);
  }

  #request(request: Request, at: Position): void {
    this.#noticed++;
    if (at.side === 'inert') return;
    const { file, line } = request;
    if (request.path)
      this.#note({ kind: 'request', request, inBrowser: at.side === 'browser', via: at.via, file, line }, at);
    else
      this.#page.gaps.push({
        file,
        line,
        reason: 'the URL is computed',
        ...(SCRIPT.test(file) && { screens: [this.#page.file] }),
      });
  }

  #element(element: ElementExpr, scope: Scope, at: Position): void {
    const { tag, line } = element;
    const props = { expr: element.props, scope };
    const place = { file: scope.module.file, line };
    this.#noticed++;
    this.#run(element.props, scope, at);
    if (/^[A-Z$]|\./.test(tag)) {
      this.#use(element, scope, at);
      return;
    }
    let { form } = at;
    if (tag === 'slot') at.slot?.(form);
    else if (tag === 'html' || tag === 'body') this.#page.layouts = at.components;
    else if (tag === 'form') form = this.#form(props, place, at);
    else if (/^(input|select|textarea)$/.test(tag)) form?.push(...fieldOf(this.#evaluator, tag, props));
    this.#runAll(element.children, scope, { ...at, form });
  }

  #form(props: Value, place: Location, at: Position): FormField[] {
    const request = requestOfForm(props, { site: this.#site, page: this.#page.path, place });
    if (request && !request.path) this.#page.gaps.push({ ...place, reason: "the form's action is computed" });
    const form: Finding = { kind: 'form', request: request?.path ? request : undefined, fields: [], ...place };
    // One component may render several forms, which differ only in the fields still to come.
    this.#findings.set(`form ${this.#findings.size}`, { ...form, within: at.components[0] });
    return form.fields;
  }

  #use({ tag, props, children, line }: ElementExpr, scope: Scope, at: Position): void {
    const target = this.#evaluator.evaluate({ expr: dotted(tag), scope });
    const isOwn = target.expr.kind === 'component' || target.expr.kind === 'function';
    const directive = props.fields.find(({ name }) => /^(client:|server:defer$)/.test(name ?? ''))?.name;
    if (directive) {
      const source = isOwn
        ? target.scope.module.file
        : target.expr.kind === 'external'
          ? target.expr.source
          : undefined;
      this.#note({ kind: 'island', name: tag, directive, source, file: scope.module.file, line }, at);
    }

    let rendered = false;
    const slot = (form = at.form) => {
      if (!rendered) this.#runAll(children, scope, { ...at, form });
      rendered = true;
    };
    const side = directive?.startsWith('client:') ? 'browser' : at.side;
    if (isOwn) this.#component(target, [{ expr: props, scope }], { ...at, side, slot });
    slot();
  }

  #component(target: Value, args: Value[] | undefined, at: Position): void {
    const { module } = target.scope;
    const isAstro = /\.(astro|mdx?)$/.test(module.file);
    const inside: Position = {
      ...at,
      side: at.side === 'server' && !isAstro ? 'inert' : at.side,
      components: [...at.components, module.file],
    };
    if (module.file !== this.#page.file) this.#note({ kind: 'component', file: module.file, line: 1 }, inside);
    // A layout is known by holding `<html>` or `<body>`; Astro lets it leave both out, and then its folder tells.
    const isFirstLayout = at.components.length + this.#page.layouts.length === 0 && /(^|\/)layouts\//.test(module.file);
    if (isFirstLayout) this.#page.layouts = inside.components;
    if (target.expr.kind === 'function') this.#enter(target, args, inside);
    else if (!at.running.includes(module) && at.running.length <= DEEPEST) {
      this.#modules.add(module);
      this.#runAll(module.body, moduleScope(module, args), { ...inside, running: [...at.running, module] });
    }
  }

  #note(finding: Finding, { components: [within] }: Position): void {
    this.#noticed++;
    const key = JSON.stringify([{ ...finding, via: undefined }, within]);
    if (!this.#findings.has(key)) this.#findings.set(key, { ...finding, within });
  }
}

/** Forms that name no target, on a page where no script was seen to send anything for them. */
function unaimedForms({ findings, gaps }: Page): Gap[] {
  const sendsFor = ({ within }: Finding) =>
    findings.some((other) => other.kind === 'request' && other.inBrowser && (other.within === within || !other.within));
  return findings
    .filter((form) => form.kind === 'form' && !form.request && !sendsFor(form))
    .filter((form) => !gaps.some(({ file }) => file === form.file))
    .map(({ file, line }) => ({ file, line, reason: 'forms with no known target', unread: true }));
}

function partsOf(expr: Expr): Expr[] {
  if (expr.kind === 'object') return expr.fields.map(({ value }) => value);
  if (expr.kind === 'fallback') return [expr.first, expr.second];
  if (expr.kind === 'other') return expr.inner;
  if (expr.kind === 'join') return expr.parts;
  return expr.kind === 'list' ? expr.items : [];
}
