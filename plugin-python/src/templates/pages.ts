import { inherited, libraryBases, libraryName } from '../resolve/classes.ts';
import { textOf } from '../resolve/values.ts';
import type { Handler } from '../tracer/handlers.ts';
import { withoutPartial } from '../tracer/library.ts';
import { mapping, mergeInto, rowOf, rowsOf, textsIn } from '../tracer/shapes.ts';
import { type Render, type Trace, withCallees } from '../tracer/trace.ts';

/** Django's generic views, with the suffix of their default template. */
const SUFFIXES: [RegExp, string][] = [
  [/ListView$/, '_list'],
  [/DetailView$/, '_detail'],
  [/(Create|Update)View$/, '_form'],
  [/DeleteView$/, '_confirm_delete'],
];

const ERROR_PAGE = /(^|\/)[45]\d\d\.\w+$/;

const AUTH_TEMPLATES: Record<string, string> = {
  Login: 'login',
  PasswordChange: 'password_change_form',
  PasswordChangeDone: 'password_change_done',
  PasswordReset: 'password_reset_form',
  PasswordResetDone: 'password_reset_done',
  PasswordResetConfirm: 'password_reset_confirm',
  PasswordResetComplete: 'password_reset_complete',
};

/** The pages that a handler renders, itself or through a generic view. */
export function pagesOf(handler: Handler): Render[] {
  const generic = genericPage(handler);
  const { own, endpoint } = handler;
  // A helper that is named for mail renders the mail's text.
  const rendered = withCallees(own).flatMap((trace) =>
    own.includes(trace) || !/mail/i.test(trace.func?.name ?? '') ? trace.renders.filter(({ isPage }) => isPage) : [],
  );
  const site = { file: endpoint.route.file, node: endpoint.route };
  const named = own.flatMap((trace) =>
    namedBy(trace).map((template) => ({ template, context: mergeInto(mapping(), trace.returns), isPage: true, site })),
  );
  const all = [...(generic ? [generic] : []), ...rendered, ...named];
  const proper = all.filter(({ template }) => !ERROR_PAGE.test(template));
  return proper.length > 0 ? proper : all;
}

/** What `get_template_names` returns, and what a decorator such as `@templated("page.html")` is given. */
function namedBy({ func, returns }: Trace): string[] {
  if (func?.name === 'get_template_names') return textsIn(returns).map(({ text }) => withoutPartial(text));
  const given = func?.node.decorators.flatMap((node) => (node.kind === 'call' ? node.args : [])) ?? [];
  return given.flatMap(({ value }) =>
    value.kind === 'literal' && /^\w[\w/-]*\.html$/.test(String(value.value)) ? String(value.value) : [],
  );
}

function genericPage({ endpoint: { view, viewOptions, route, model }, own, subject }: Handler): Render | undefined {
  if (!view || model) return undefined;
  const option = (name: string) =>
    textOf(viewOptions?.get(name) ?? (view.kind === 'class' ? inherited(view, name) : undefined));
  const bases = (view.kind === 'class' ? libraryBases(view) : [libraryName(view)]).filter((base) =>
    base.startsWith('django.'),
  );
  const suffix = SUFFIXES.find(([pattern]) => bases.some((base) => pattern.test(base)))?.[1];
  const [app, modelName] = subject?.label?.split('.') ?? [];
  const ofAuth = bases
    .map((base) => AUTH_TEMPLATES[/^django\.contrib\.auth\..*\.(\w+)View$/.exec(base)?.[1] ?? ''])
    .find(Boolean);
  const byDefault = ofAuth
    ? `registration/${ofAuth}.html`
    : suffix && app && `${app}/${modelName}${option('template_name_suffix') ?? suffix}.html`;
  const template = option('template_name') ?? byDefault;
  if (!template) return undefined;

  const site = { file: route.file, node: route };
  const context = mapping();
  if (subject && suffix) {
    const isList = suffix === '_list';
    const names = isList ? ['object_list', 'page_obj', `${modelName}_list`] : ['object', modelName];
    for (const name of [...names, option('context_object_name')])
      if (name) context.entries.set(name, { shape: isList ? rowsOf(subject) : rowOf(subject), site });
  }
  mergeInto(context, own.find(({ func }) => func?.name === 'get_context_data')?.returns);
  return { template: withoutPartial(template), context, isPage: true, site };
}
