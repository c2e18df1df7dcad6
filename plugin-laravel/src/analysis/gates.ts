import { instanceOf } from '../framework/types.ts';
import type { Call, Node, PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';
import { type FilesNaming, filesNaming, firstArgumentOf } from '../php/files-naming.ts';
import { ON_ANY_ABILITY } from '../php/leads.ts';
import { shortName } from '../php/names.ts';
import { argument, attributesNamed, classNamedBy, stringOf } from '../php/walk.ts';
import { camel } from '../php/words.ts';
import { isPlain } from '../tracer/constants.ts';
import { Trace } from '../tracer/scope.ts';
import { exactText } from '../tracer/shapes.ts';
import { newScope, type Tracer } from '../tracer/tracer.ts';
import { visit } from '../tracer/visit.ts';
import { byPlace, type Callee, calleesOf, methodOf, traceCallee } from './callees.ts';

const UNSPELLED = new RegExp(String.raw`${ON_ANY_ABILITY}|(::|->)define\((?!\s*(['"])[^'"$]*['"]\s*,)`);
/** Abilities are common words, such as `update`, so only those count that stand in a `define()`. */
const SPELLED = new RegExp(firstArgumentOf('define'), 'g');

const RESOURCE_ABILITIES = ['viewAny', 'view', 'create', 'update', 'delete'];
/** Keys beside the abilities' names. */
const [HOOK, COMPUTED] = [Symbol('before and after'), Symbol('computed name')];

/** Those of these files that may define an ability. */
export function gateFilesAmong(codebase: Codebase, paths: string[]): FilesNaming {
  const spelling = filesNaming(codebase, paths, SPELLED);
  const unspelled = paths.filter((path) => UNSPELLED.test(codebase.text(path) ?? ''));
  return (name) => [...spelling(name), ...unspelled];
}

/** What Laravel runs to decide an ability: gates, policies, and the hooks around both. */
export class Gates {
  private readonly callees = new Map<string | symbol, Callee[]>();
  /** The same keys, where the callback is not known. */
  private readonly unknown = new Set<string | symbol>();
  private readonly policies = new Map<string, PhpClass>();
  private guessesPolicies = false;
  private readonly codebase: Codebase;

  constructor(private readonly tracer: Tracer) {
    this.codebase = tracer.knowledge.codebase;
  }

  /** The traces of what runs, and what else may. */
  decide(ability: string, model: string | undefined): { traces: Trace[]; unread: string[] } {
    const { tracer, codebase, unknown } = this;
    const user = tracer.knowledge.users.get('');
    const run = (key: string | symbol) =>
      (this.callees.get(key) ?? []).map((callee) =>
        traceCallee(tracer, callee, user ? [instanceOf(tracer.knowledge, user)] : []),
      );
    const subject = codebase.find(model);
    const policy = subject ? this.policyOf(subject) : this.policies.get(model ?? '');
    const methods = ['before', camel(ability)].flatMap((name) => methodOf(codebase, policy, name));
    const isDefined = this.callees.has(ability) || methodOf(codebase, policy, camel(ability)).length > 0;
    const mayBeComputed = !isDefined && (unknown.has(COMPUTED) || run(COMPUTED).some(mayWrite));
    return {
      // Hooks run for every ability, so as with middleware, what they only read does not count.
      traces: [
        ...run(HOOK).filter(mayWrite),
        ...run(ability),
        ...methods.map((callee) => traceCallee(tracer, callee, [])),
      ],
      unread: [
        ...(unknown.has(ability) || mayBeComputed ? [`the gate ${ability}`] : []),
        ...(unknown.has(HOOK) ? ['what runs before or after a gate'] : []),
        ...(subject && !policy && this.guessesPolicies ? [`the policy of ${shortName(subject.name)}`] : []),
      ],
    };
  }

  addPolicy(model: string, node: Node | undefined): void {
    const policy = this.codebase.find(classNamedBy(node) ?? stringOf(node));
    if (model && policy) this.policies.set(model, policy);
  }

  readCall({ name, receiver, args }: Call, file: string, within: PhpClass | undefined): void {
    const textOf = (node: Node | undefined) =>
      node && isPlain(node) ? exactText(visit(this.tracer, node, newScope(new Trace(file), within))) : undefined;
    const callbackAt = (position: number) =>
      calleesOf(this.codebase, argument(args, position, 'callback'), within, '__invoke');
    if (name === 'policy') {
      const model = argument(args, 0, 'class');
      this.addPolicy(classNamedBy(model) ?? stringOf(model) ?? '', argument(args, 1, 'policy'));
    } else if (name === 'define' && receiver) {
      // Factories and feature flags are defined too.
      const key = textOf(argument(args, 0, 'ability')) ?? (isGate(receiver) ? COMPUTED : undefined);
      if (key) this.add(key, callbackAt(1));
    } else if (!isGate(receiver)) return;
    else if (name === 'before' || name === 'after') this.add(HOOK, callbackAt(0));
    else if (name === 'guessPolicyNamesUsing') this.guessesPolicies = true;
    else if (name === 'resource') {
      const [prefix, named, list] = ['name', 'class', 'abilities'].map((each, index) => argument(args, index, each));
      const owner = this.codebase.find(classNamedBy(named) ?? stringOf(named));
      const abilities = !list
        ? RESOURCE_ABILITIES.map((ability) => [ability, ability])
        : list.kind === 'array'
          ? list.items.map(({ key, value }) => [textOf(key), textOf(value)])
          : [[]];
      for (const [ability, method = ''] of abilities)
        this.add(
          textOf(prefix) && ability ? `${textOf(prefix)}.${ability}` : COMPUTED,
          methodOf(this.codebase, owner, method),
        );
    }
  }

  private add(key: string | symbol, found: Callee[]): void {
    if (found.length === 0) this.unknown.add(key);
    const befores = found.flatMap(({ owner, fn }) => (fn.name ? methodOf(this.codebase, owner, 'before') : []));
    this.callees.set(key, [...(this.callees.get(key) ?? []), ...befores, ...found].sort(byPlace));
  }

  /** In the order in which Laravel looks. */
  private policyOf(subject: PhpClass): PhpClass | undefined {
    const stated = (declared: PhpClass) =>
      this.policies.get(declared.name) ??
      this.codebase.find(classNamedBy(argument(attributesNamed(declared, 'UsePolicy')[0]?.args ?? [], 0, 'class')));
    const own = stated(subject);
    if (own) return own;
    for (const name of usualPolicies(subject.name)) {
      const usual = this.codebase.find(name);
      if (usual) return usual;
    }
    return this.codebase.lineage(subject).flatMap(({ declaration }) => stated(declaration) ?? [])[0];
  }
}

function usualPolicies(model: string): string[] {
  const folders = model.split('\\').slice(0, -1);
  return [
    ...['\\Models\\Policies\\', '\\Policies\\'].flatMap((folder) =>
      model.includes('\\Models\\') ? `${model.replace('\\Models\\', folder)}Policy` : [],
    ),
    ...[...folders.map((_, index) => folders.slice(0, folders.length - index).join('\\')), 'App'].map(
      (folder) => `${folder}\\Policies\\${shortName(model)}Policy`,
    ),
  ];
}

/** `Gate::`, `$gate->`, `app(Gate::class)->`, and a chain that starts with one. */
function isGate(node: Node | undefined): boolean {
  if (node?.kind === 'call') return isGate(node.receiver) || isGate(node.args[0]);
  if (node?.kind === 'classConstant') return isGate(node.owner);
  return node !== undefined && 'name' in node && /^gate(Contract)?$/i.test(shortName(node.name));
}

const mayWrite = (trace: Trace): boolean =>
  trace.closure().some(({ lists }) => lists?.changes?.length || lists?.doubts?.length || lists?.events?.length);
