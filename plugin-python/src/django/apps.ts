import { posix } from 'node:path';
import { memoize } from '../memoize.ts';
import { inherited, isA } from '../resolve/classes.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { type Class, textOf, textsOf, type Value } from '../resolve/values.ts';

export interface App {
  label: string;
  config?: Class;
}

/** The project's apps by folder. */
export const appsOf = memoize((resolver: Resolver): Map<string, App> => {
  const { index } = resolver.sources;
  const apps = new Map<string, App>();
  for (const name of textsOf(resolver.setting('INSTALLED_APPS'))) {
    const folder = index.find(name);
    if (folder) apps.set(folder, { label: posix.basename(folder) });
  }
  for (const config of resolver.classes.filter((cls) => isA(cls, /^django\.apps\b.*AppConfig$/))) {
    const folder = index.find(textOf(inherited(config, 'name')) ?? '');
    if (folder) apps.set(folder, { label: textOf(inherited(config, 'label')) ?? posix.basename(folder), config });
  }
  return apps;
});

/** The app that a model belongs to: the innermost one around its file. */
export function appOf(model: Class): App {
  const apps = appsOf(model.scope.resolver);
  const label = textOf(metaOption(model, 'app_label'));
  let folder = posix.dirname(model.file);
  while (folder !== '.' && !apps.has(folder)) folder = posix.dirname(folder);
  const app = apps.get(folder) ?? { label: posix.basename(model.file.replace(/\/models(\/.*|\.py)$|\/[^/]*$/, '')) };
  return label ? { ...app, label } : app;
}

/** An option of the nearest inner `Meta` class. */
export function metaOption(cls: Class, name: string): Value | undefined {
  const meta = inherited(cls, 'Meta');
  if (meta?.kind === 'class') return inherited(meta, name);
  // Before 1.0, Django Ninja's model schemas had `Config.model_fields`.
  const config = inherited(cls, 'Config');
  return config?.kind === 'class' ? inherited(config, name === 'model' ? name : `model_${name}`) : undefined;
}

/** The model class at the root of `Invoice.objects.filter(…)`. */
export function modelOfQuery(value: Value | undefined): Class | undefined {
  if (value?.kind === 'member') return modelOfQuery(value.of);
  if (value?.kind === 'made') return value.by.kind === 'member' ? modelOfQuery(value.by) : undefined;
  return value?.kind === 'class' ? value : undefined;
}
