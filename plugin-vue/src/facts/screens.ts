import type { Context, Screen, Stated } from 'webscope/plugin';
import { readApp } from './app.ts';
import { unplacedComponents } from './unaccounted.ts';

export async function screens(context: Context): Promise<Stated<Screen>> {
  const app = await context.cached(readApp);
  const facts = app.pages.map(({ path, name, hash, file, layouts, views }) => ({
    path,
    ...(name && { name }),
    ...(hash && { hash }),
    file,
    line: 1,
    parts: [...new Set([...layouts, ...views.map((view) => view.file)])].filter((part) => part !== file),
  }));
  return { facts, gaps: [...app.gaps, ...unplacedComponents(app)] };
}
