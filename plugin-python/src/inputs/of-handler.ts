import { readAnnotation } from '../resolve/annotations.ts';
import { type Class, shortName } from '../resolve/values.ts';
import { print } from '../syntax/print.ts';
import { inputOfView } from '../tracer/conventions.ts';
import type { Handler } from '../tracer/handlers.ts';
import { withCallees } from '../tracer/trace.ts';
import { inputKindOf } from './input.ts';

const INJECTED = /^(Depends|Security|Query|Header|Cookie)\b/;

/** The classes that a handler checks its request with: its body parameters, its view's form, and those that it builds. */
export function inputsOf({ endpoint: { view, viewOptions, functions, model, route }, own }: Handler): Class[] {
  const bodies = functions.flatMap(({ node, scope }) =>
    node.parameters.flatMap(({ annotation, fallback }) => {
      const hint = annotation && readAnnotation(annotation, scope);
      const isInjected =
        (fallback && INJECTED.test(print(fallback))) || hint?.metadata.some((one) => INJECTED.test(shortName(one)));
      return hint?.type.kind === 'class' && !isInjected && inputKindOf(hint.type) === 'pydantic' ? [hint.type] : [];
    }),
  );
  const built = withCallees(own).flatMap(({ inputs }) => inputs);
  const given = viewOptions?.get('form_class') ?? viewOptions?.get('serializer_class');
  const ofView = given?.kind === 'class' ? given : view?.kind === 'class' ? inputOfView(view) : undefined;
  const usesViewForm = model
    ? isAdminForm(route.name)
    : !functions[0]?.decorators.some((one) => shortName(one) === 'action');
  return [...new Set([...bodies, ...built, ...(ofView && usesViewForm ? [ofView] : [])])];
}

export const isAdminForm = (routeName = ''): boolean => /_(add|change)$/.test(routeName);
