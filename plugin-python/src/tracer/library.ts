import { libraryName } from '../resolve/classes.ts';
import { asData, type Invocation, keyword } from './calls.ts';
import { builtForm } from './conventions.ts';
import { doubtAssignment, originOf } from './doubts.ts';
import { callByVerb, modelOfRepository, noteLibraryWrites } from './library-writes.ts';
import { memberOf } from './members.ts';
import { callQuery, IS_QUERY_METHOD, readLookup } from './queries.ts';
import {
  entityIn,
  FOREIGN,
  itemOf,
  mapping,
  mergeInto,
  oneOf,
  rowOf,
  rowsOf,
  type Shape,
  type Text,
  textsIn,
  UNKNOWN_SHAPE,
} from './shapes.ts';
import type { Walk } from './walk.ts';

const GIVES_ROWS =
  /^(select|query|update|insert|delete|exec|execute|scalars|stream_scalars|paginate|Paginator|paginate_queryset|filter_queryset)$/;
const GIVES_ROW = /^(get|get_one|scalar|get_or_404|first_or_404|one_or_404|merge)$/;
const KEEPS_SHAPE =
  /^(list|tuple|set|sorted|reversed|iter|copy|deepcopy|aliased|col|chain|text|dedent|(get|select)_template|(database_)?sync_to_async|async_to_sync)$/;
const RENDERS_PAGE =
  /^(render|render_template|TemplateResponse|SimpleTemplateResponse|render_to_response|stream_template|render_theme_template)$/;
const TAKES_LITERAL = /^(Value|RawSQL|Subquery|Exists|OuterRef)$/;

/** A function or a method that the project did not write. */
export function callLibrary(callee: Shape, call: Invocation, walk: Walk): Shape {
  const { name, args, site } = call;
  const [first = UNKNOWN_SHAPE, second] = args;
  const entity = entityIn(first);
  const dotted = callee.kind === 'value' ? libraryName(callee.value) : '';
  if (/^django\.(db\.models|contrib\.postgres)\b/.test(dotted)) return expression(call, walk);
  if (RENDERS_PAGE.test(name) || name === 'render_to_string') {
    // `loader.get_template("page.html").render(context)`
    const template = callee.kind === 'member' && callee.of.kind === 'text' ? [callee.of] : [];
    return render({ ...call, args: [...template, ...args] }, walk);
  }

  // Another library's page, as from `render_form(form)`.
  if (dotted && /^render_(?!.*(string|json|redirect))/.test(name)) walk.trace.rendersBlindly = true;

  if (/^a?get_(object|list)_or_404$/.test(name)) {
    return callQuery(entity, { ...call, name: name.includes('list') ? 'filter' : 'get', args: args.slice(1) }, walk);
  }
  const held = modelOfRepository(callee, walk);
  const fromRepository = held && callByVerb(held, call, walk);
  if (fromRepository) return fromRepository;
  noteLibraryWrites(callee, call, walk);
  const form = callee.kind === 'value' && builtForm(callee.value, walk.tracer);
  if (form) return form;
  if (/^(inline|model)formset_factory$/.test(name)) {
    const model = entityIn(keyword(call, 'model') ?? (name.startsWith('inline') ? second : first));
    return model ? { kind: 'formset', entity: model } : UNKNOWN_SHAPE;
  }
  if (callee.kind === 'formset') return rowsOf(callee.entity);
  const isQuery = first.kind === 'model' || first.kind === 'rows';
  if (isQuery && GIVES_ROWS.test(name) && !(second?.kind === 'model' && name === 'select')) return rowsOf(entity);
  if (isQuery && GIVES_ROW.test(name)) return rowOf(entity);
  if (KEEPS_SHAPE.test(name) && args.length > 0) return oneOf(args);

  switch (name) {
    case 'get_user_model':
    case 'get_model':
      return modelByLabel(call, walk);
    case 'authenticate':
    case 'aauthenticate':
      if (dotted.startsWith('django.')) return rowOf(walk.tracer.schema.user);
      break;
    case 'type':
      return first.kind === 'row' ? { kind: 'model', entity: first.entity } : FOREIGN;
    case 'import_string':
      return first.kind === 'text' ? walk.tracer.shapeOf(walk.tracer.resolver.importDotted(first.text)) : UNKNOWN_SHAPE;
    case 'zip':
      return { kind: 'list', items: [{ kind: 'list', items: args.map(itemOf) }] };
    case 'cast':
      return second ?? UNKNOWN_SHAPE;
    case 'set':
    case 'list':
      return { kind: 'list', items: [] };
    case 'dict':
      return mergeInto(mergeInto(mapping(), asData(first)), call.keywords);
    case 'jsonable_encoder':
      return asData(first) ?? UNKNOWN_SHAPE;
    case 'next':
    case 'min':
    case 'max':
      return itemOf(first);
    case 'enumerate':
      return { kind: 'list', items: [{ kind: 'list', items: [FOREIGN, itemOf(first)] }] };
    case 'getattr':
    case 'setattr':
      if (name === 'setattr' && first.kind === 'row' && second?.kind === 'member' && second.of.kind === 'mapping') {
        walk.writeAll(entity, second.of, site);
      }
      if (name === 'setattr' && first.kind === 'row') walk.changes(first.entity);
      if (name === 'setattr' && first.kind === 'unknown') doubtAssignment(textsIn(second)[0]?.text, walk);
      // `getattr(user, "profile", None)`
      if (name === 'getattr' && second?.kind === 'text' && !second.others && /^(row|instance)$/.test(first.kind))
        return memberOf(first, second.text, second.site ?? site, walk);
      for (const field of ['row', 'model', 'unknown'].includes(first.kind) ? textsIn(second) : []) {
        walk.use(entity, field.text, name === 'getattr' ? 'read' : 'write', field.site ?? site);
      }
      return UNKNOWN_SHAPE;
  }
  if (callee.kind === 'member' && ['unknown', 'member'].includes(callee.of.kind) && IS_QUERY_METHOD.test(name)) {
    const result = callQuery(undefined, call, walk);
    return result.kind === 'unknown'
      ? { ...result, from: callee.of.kind === 'unknown' ? callee.of.from : undefined }
      : result;
  }
  // What Django and Python's own functions return may be anything of the project's.
  const from = originOf(callee).replace(/^(builtins|django|importlib)\..*/, '') || undefined;
  const isForeign = /^[A-Z]/.test(name) || /^(os|pathlib|datetime|re|logging|urllib)\./.test(dotted);
  return { kind: isForeign ? 'foreign' : 'unknown', from };
}

/** `Q(…)`, `F(…)` and the aggregates name columns of whichever query they end up in. */
function expression({ name, args, keywords, site }: Invocation, walk: Walk): Shape {
  if (/(Field|Key|Manager)$/.test(name) || TAKES_LITERAL.test(name)) return FOREIGN;
  const isCondition = name === 'Q' || name === 'When';
  const own: Text[] = isCondition
    ? [...keywords.entries].map(([text, entry]) => ({ kind: 'text', text, site: entry.site }))
    : args.filter((shape) => shape.kind === 'text');
  for (const path of own) readLookup(undefined, path.text, path.site ?? site, walk);
  const inner = [...args, ...[...keywords.entries.values()].map(({ shape }) => shape)];
  return {
    kind: 'lookups',
    paths: [...own, ...inner.flatMap((shape) => (shape.kind === 'lookups' ? shape.paths : []))],
  };
}

function render(call: Invocation, walk: Walk): Shape {
  const { name, args, keywords, site } = call;
  const named = ['template_name', 'template', 'name'].map((option) => keyword(call, option));
  const templates = [...args.slice(0, 2), ...(name === 'render_template' ? [] : named)].flatMap(textsIn);
  const context = mergeInto(
    mergeInto(mapping(), args.find(({ kind }) => kind === 'mapping') ?? keyword(call, 'context')),
    keywords,
  );
  if (templates.length === 0 && args.length > 0 && RENDERS_PAGE.test(name)) walk.trace.rendersBlindly = true;
  for (const { text } of templates)
    walk.trace.renders.push({ template: withoutPartial(text), context, isPage: RENDERS_PAGE.test(name), site });
  return FOREIGN;
}

/** `list.html#row` is a partial that `list.html` defines. */
export const withoutPartial = (name: string): string => name.replace(/#.*/, '');

function modelByLabel({ args }: Invocation, { tracer: { schema } }: Walk): Shape {
  const label = args
    .flatMap(textsIn)
    .map(({ text }) => text)
    .join('.')
    .toLowerCase();
  const entity = args.length === 0 ? schema.user : schema.first.label.get(label);
  return entity ? { kind: 'model', entity } : UNKNOWN_SHAPE;
}
