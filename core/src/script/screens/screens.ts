import type { Gap, Screen } from '../../api/facts/index.ts';
import type { App } from './app.ts';
import { missingProps } from './missing-props.ts';
import { unplacedComponents } from './unaccounted.ts';

/** Every screen. With `only`, those in other files have no more than their place. */
export function screensOf(app: App, only?: string[]): { facts: Screen[]; gaps: Gap[] } {
  const shown = new Map(app.pages.map((page) => [`${page.path} ${page.file}`, page]));
  const facts = app.outline.map(({ path, name, hash, file }): Screen => {
    const place = { path, ...(name && { name }), ...(hash && { hash }), file, line: 1 };
    const page = shown.get(`${path} ${file}`);
    if (!page || only?.includes(file) === false) return place;
    const missing = missingProps(app, page);
    return {
      ...place,
      parts: [...new Set([...page.layouts, ...page.views.map((view) => view.file)])].filter((part) => part !== file),
      ...(missing.length > 0 && { missingProps: missing }),
    };
  });
  return { facts, gaps: [...app.gaps, ...unplacedComponents(app)] };
}
