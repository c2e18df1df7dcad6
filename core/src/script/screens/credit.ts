import type { Request } from '../machine/machine.ts';
import { conditionOver } from '../views/conditions.ts';
import type { View } from '../views/view.ts';
import type { ShownPage } from './app.ts';

export interface Credit {
  request: Request;
  /** The file of the component that makes it. */
  by: string;
  condition?: string;
}

/** The components that several screens show. What they do under a condition may be meant for another screen. */
export function sharedFiles(pages: ShownPage[]): Set<string> {
  const firstScreen = new Map<string, string>();
  const shared = new Set<string>();
  for (const page of pages)
    for (const { file } of page.views) {
      if (!firstScreen.has(file)) firstScreen.set(file, page.file);
      if (firstScreen.get(file) !== page.file) shared.add(file);
    }
  return shared;
}

/** The requests of a page, its layouts aside; first those that depend on no shared component's condition. */
export function creditsOf({ views, wrappers }: ShownPage, shared: Set<string>): Credit[] {
  const content = views.filter((view) => !wrappers.has(view));
  const children = new Set(content.flatMap((view) => view.children));
  const gate = (parent: View, child: View) => (shared.has(parent.file) ? parent.conditions.get(child) : undefined);
  const shownIf = new Map<View, string | undefined>();
  for (const root of content.filter((view, index) => index === 0 || !children.has(view))) shownIf.set(root, undefined);
  for (const [view] of shownIf)
    for (const child of view.children) if (!gate(view, child)) shownIf.set(child, undefined);
  for (const [view, condition] of shownIf)
    for (const child of view.children) if (!shownIf.has(child)) shownIf.set(child, condition ?? gate(view, child));

  const credits = content.flatMap((view): Credit[] => {
    const condition = shownIf.get(view);
    const ofControls = view.controls.flatMap(({ element, ancestors, requests }) =>
      requests.map((request) => ({
        request,
        by: view.file,
        condition: condition ?? (shared.has(view.file) ? conditionOver(element, ancestors) : undefined),
      })),
    );
    const credit = (request: Request) => ({ request, by: view.file, condition });
    return [...view.onLoad.map(credit), ...ofControls, ...view.indirect.map(credit)];
  });
  return credits.sort((a, b) => Number(Boolean(a.condition)) - Number(Boolean(b.condition)));
}
