import type { Context, Screen, Stated } from 'webscope/plugin';
import { readApp } from './app.ts';

export async function screens(context: Context): Promise<Stated<Screen>> {
  const { pages, gaps } = await context.cached(readApp);
  const facts = pages.map(({ path, name, hash, file, layouts, views }) => ({
    path,
    ...(name && { name }),
    ...(hash && { hash }),
    file,
    line: 1,
    parts: [...new Set([...layouts, ...views.map((view) => view.file)])].filter((part) => part !== file),
  }));
  return { facts, gaps };
}
