import type { Context, Gap, Location } from 'webscope/plugin';
import type { Analysis } from '../analysis/analysis.ts';
import { appOf } from '../analysis/app.ts';
import { allHandlersOf, analysisFor, endpointsAt, faultsBehindHandlers } from '../analysis/handlers.ts';
import { addFormRequest, traceMethod } from '../analysis/methods.ts';
import { Evaluator } from '../evaluate/evaluator.ts';
import type { Knowledge } from '../framework/knowledge.ts';
import { ALL_INPUT } from '../framework/requests.ts';
import { isRequest } from '../framework/types.ts';
import { codebaseOf } from '../php/codebase.ts';
import { argument, callsIn, returnedBy } from '../php/walk.ts';
import { inMethodName } from '../php/words.ts';
import type { Endpoint } from '../routes/endpoints.ts';
import { valueAt } from '../tracer/data.ts';
import { type InputWrite, listed, Trace, type Validation } from '../tracer/scope.ts';
import type { Tracer } from '../tracer/tracer.ts';
import { evaluateRules, type FieldRules } from './evaluate-rules.ts';
import { type Constraint, constraintsOf } from './parse-rules.ts';

const VALIDATES = String.raw`function rules\(|Validator::(make|validate)\(|\bvalidator\(|->validate(WithBag)?\([^)]`;

export interface AppliedRule extends Location {
  field: string;
  constraints: Constraint[];
  /** The request's field that it checks, which a controller may have renamed. */
  path?: string;
  /** The code sets the value itself, or leaves it out. */
  isInternal: boolean;
  /** Its field is never null, or `maybe` never, whatever the rule allows. */
  neverNull?: true | 'maybe';
}

/** One field of the request, stored in one column. */
export interface StoredField extends Omit<InputWrite, 'input' | 'column'> {
  column: string;
  path: string;
  defaulted: boolean | 'maybe';
  /** The field has no rule and the model no list: it is stored only if someone sends it. */
  incidental: boolean;
  /** What may still change the value. */
  laterCode?: string;
}

/** What one entry point does with its input. */
export interface InputUse {
  endpoint?: Endpoint;
  traces: Trace[];
  rules: AppliedRule[];
  stored: StoredField[];
  /** Fields with a rule that a model's guard keeps from their column. */
  refused: StoredField[];
}

interface InputUses {
  uses: InputUse[];
  gaps: Gap[];
}

export const inputUsesOf = (context: Context): Promise<InputUses> => context.cached(followInputs);

async function followInputs(context: Context): Promise<InputUses> {
  const [analysis, validators] = await Promise.all([
    allHandlersOf(context),
    codebaseOf(context).then((codebase) => codebase.filesMatching(VALIDATES)),
  ]);
  const { follow, evaluated, gaps } = inputFollower(analysis);
  const uses = analysis.app.endpoints.map((endpoint) => follow(analysis.follow(endpoint), endpoint));
  const applied = new Set([...evaluated.keys()].map(({ scope }) => scope.static));
  for (const root of unroutedValidators(analysis.tracer, validators, applied)) uses.push(follow(root));
  return { uses, gaps: [...gaps, ...(await faultsBehindHandlers(context))] };
}

/** Of these handlers alone. */
export async function inputUsesAt(context: Context, handlers: Location[]): Promise<InputUses> {
  const endpoints = endpointsAt(await appOf(context), handlers);
  const analysis = await analysisFor(context, endpoints);
  const { follow, gaps } = inputFollower(analysis);
  const uses = endpoints.map((endpoint) => follow(analysis.follow(endpoint), endpoint));
  const files = uses.flatMap(({ traces }) => traces.map(({ file }) => file));
  return { uses, gaps: [...gaps, ...analysis.app.knowledge.codebase.faultsIn(files)] };
}

function inputFollower({ tracer: { knowledge }, reactions }: Analysis) {
  const evaluator = new Evaluator(knowledge.codebase);
  const evaluated = new Map<Validation, FieldRules[]>();
  const follow = (root: Trace, endpoint?: Endpoint): InputUse => {
    const traces = root.closure();
    const rules: AppliedRule[] = [];
    for (const validation of listed(traces, 'validations')) {
      const fields = evaluated.get(validation) ?? evaluateRules(evaluator, validation);
      evaluated.set(validation, fields);
      for (const { field, value, file, line } of fields) {
        const checked = valueAt(validation.data, field);
        rules.push({
          field,
          constraints: constraintsOf(value),
          path: checked?.kind === 'input' ? checked.path : undefined,
          neverNull: checked?.kind === 'input' ? validation.neverNull?.get(checked.path) : undefined,
          isInternal:
            validation.data?.kind === 'data' &&
            !validation.data.open &&
            checked?.kind !== 'input' &&
            (checked !== undefined || !validation.data.entries.has(field.split('.')[0] ?? '')),
          file,
          line,
        });
      }
    }
    const overwritten = listed(traces, 'overwritten');
    const fields = listed(traces, 'writes')
      .flatMap((write) => fieldsOf(knowledge, write, rules))
      .map((field): StoredField => {
        const { table, column, guardedBy, model } = field;
        const later = overwritten.filter((each) => each.table === table && each.column === column);
        const isSetByEvent = model !== undefined && reactions.setsBeforeSaving(model).has(column);
        const laterCode = later.some(({ isDefault }) => !isDefault)
          ? 'another assignment'
          : isSetByEvent
            ? 'a model event'
            : converterOf(knowledge, model, column);
        return {
          ...field,
          laterCode,
          defaulted: field.defaulted || (guardedBy !== undefined && later.some(({ isDefault }) => isDefault)),
        };
      });
    const isKept = ({ guardedBy, column }: StoredField) => knowledge.isAssignable(guardedBy, column);
    const stored = fields.filter(isKept);
    // A column that `$guarded` names is kept out on purpose.
    const isForgotten = (field: StoredField) =>
      !isKept(field) && 'only' in (knowledge.model(field.guardedBy)?.assignable ?? {});
    const isSetAnotherWay = ({ table, column }: StoredField) =>
      [...stored, ...overwritten].some((each) => each.table === table && each.column === column);
    const refused = fields.filter(
      (field) => isForgotten(field) && !isSetAnotherWay(field) && rules.some(({ path }) => path === field.path),
    );
    return { endpoint, traces, rules, stored, refused };
  };
  return { follow, evaluated, gaps: evaluator.gaps };
}

/** Form requests and services with rules that no route leads to. Their arrays are taken as input. */
function unroutedValidators(tracer: Tracer, paths: string[], applied: Set<unknown>): Trace[] {
  const { knowledge } = tracer;
  const { codebase } = knowledge;
  const classes = codebase.files(paths).flatMap((file) => file.classes);
  return classes
    .filter((each) => each.kind === 'class' && !each.isAbstract && !applied.has(each))
    .map((declared) => {
      const root = new Trace(declared.file);
      for (const method of isRequest(knowledge, declared.name) ? [] : declared.methods.values()) {
        const args = method.parameters.map(({ type }) => (type?.name === 'array' ? ALL_INPUT : undefined));
        if (method.body) root.callees.push(traceMethod(tracer, declared, method, args));
      }
      if (root.closure().every(({ validations }) => validations.length === 0))
        addFormRequest(knowledge, root, declared);
      return root;
    });
}

/** What the model does to a value on its way to the column. */
function converterOf(knowledge: Knowledge, model: string | undefined, column: string): string | undefined {
  const declared = knowledge.codebase.find(model);
  const attribute = declared && knowledge.codebase.method(declared, inMethodName(column))?.declaration;
  const sets = callsIn(attribute?.body).some(
    ({ name, args }) => name === 'set' || (name === 'make' && argument(args, 1, 'set') !== undefined),
  );
  const created = returnedBy(attribute);
  if (sets || (created?.kind === 'new' && argument(created.args, 1, 'set'))) return 'a mutator';
  const cast = knowledge.model(model)?.casts?.[column];
  return cast && /^([A-Z]|computed)/.test(cast) ? 'a cast' : undefined;
}

function fieldsOf(knowledge: Knowledge, { input, column, ...write }: InputWrite, rules: AppliedRule[]): StoredField[] {
  const { table, guardedBy } = write;
  const defaulted = input.defaulted ?? false;
  const isStored = (name: string) => knowledge.mayHave(table, name);
  if (column) return isStored(column) ? [{ ...write, column, path: input.path, defaulted, incidental: false }] : [];
  const prefix = input.path && `${input.path}.`;
  const ruled = new Set(
    rules.flatMap(({ path }) => (path?.startsWith(prefix) ? (path.slice(prefix.length).split('.')[0] ?? []) : [])),
  );
  const names = input.only ?? (input.validated && ruled.size > 0 ? ruled : (knowledge.columnsOf(table) ?? ruled));
  const model = knowledge.codebase.find(guardedBy);
  const guard = knowledge.model(guardedBy)?.assignable;
  return [...names]
    .filter(
      (name) =>
        isStored(name) && !input.except?.includes(name) && (!input.validated || ruled.size === 0 || ruled.has(name)),
    )
    .map((name) => ({
      ...write,
      column: name,
      // A mutator stores the value in its own way, so no rule is tied to it.
      path: model && knowledge.codebase.method(model, `set${inMethodName(name)}Attribute`) ? '' : prefix + name,
      defaulted,
      incidental: !input.only && !ruled.has(name) && !(guard && 'only' in guard),
    }));
}
