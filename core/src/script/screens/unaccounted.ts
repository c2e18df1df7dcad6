import type { Gap } from '../../api/facts/index.ts';
import { under } from '../loading/under.ts';
import { mayChangeData } from '../machine/unseen.ts';
import { importsOf } from '../syntax/ir.ts';
import { type Element, isElement } from '../syntax/markup.ts';
import { componentTest } from '../views/components.ts';
import type { Control, View } from '../views/view.ts';
import type { App } from './app.ts';

/** Events that nobody sets off in order to save. */
const PASSIVE =
  /^(link$|update:|mouse|pointer|touch|drag(?!end)|scroll|infinite|focus|load|error|resize|wheel|transition|animation)/i;

/** The forms, submit bindings and templates of the app's screens that ended in no request. */
export function unaccountedControls({ pages, project }: App): Gap[] {
  const views = new Set(pages.flatMap((page) => page.views));
  return [...views].flatMap((view) => {
    const source = project.machine.world.sources.get(view.file);
    const gap = (line: number, reason: string) => ({ file: view.file, line, reason, unread: true });
    const template = source?.template ?? view.fields;
    if (!template) return /\btemplate\s*:/.test(source?.text ?? '') ? gap(1, 'templates in strings') : [];
    return [
      ...view.controls.filter(sendsUnseen).map(({ element }) => element),
      ...elementsBelow(template).filter((element) => element.tag === 'form' && isIdle(view, element)),
    ].map(({ line }) => gap(line, 'forms and buttons with no known target'));
  });
}

/** A handler that was followed to its end is no gap. Reloading the list after a save is not the save. */
const sendsUnseen = ({ event, requests, unseen = [] }: Control): boolean =>
  unseen.some(mayChangeData) && !PASSIVE.test(event) && requests.every(({ method }) => method === 'GET');

/** A form that the browser posts to the page's own address, or that no control in or on it handles. */
function isIdle({ controls }: View, form: Element): boolean {
  const inside = elementsBelow(form);
  if (':' in form.directives || inside.some(({ tag }) => tag === 'slot')) return false;
  const handled = controls.some(({ element, ancestors }) => element === form || ancestors.includes(form));
  return (
    !handled &&
    !form.preventsSubmit &&
    form.attributes.method !== 'dialog' &&
    inside.some(({ tag }) => /button|btn/i.test(tag))
  );
}

function elementsBelow(element: Element, found: Element[] = []): Element[] {
  found.push(element);
  for (const child of element.children) if (isElement(child)) elementsBelow(child, found);
  return found;
}

/** With a home-made router, or mounted in a server's pages, components send requests for screens that are not known. */
export function unplacedComponents({ framework, outline, views, project: { dir, manifest } }: App): Gap[] {
  // Astro's pack places its islands.
  const first = outline.length === 0 && !manifest.requires.astro ? views.files[0] : undefined;
  return first
    ? [{ file: first, line: 1, reason: `which screens show the ${framework} components`, unread: true, within: dir }]
    : [];
}

/** A fault in a script is about each screen that imports it, however indirectly. */
export function withImporters(gaps: Gap[], app: App): Gap[] {
  const { pages, project, views } = app;
  const isComponent = componentTest(project, views);
  const isInScript = ({ file, screens }: Gap) =>
    !screens && !isComponent(file) && under(project.dir, file) !== undefined;
  if (!gaps.some(isInScript)) return gaps;
  const scripts = pages.map((page) => ({
    page,
    files: scriptsOf(
      app,
      page.views.filter((view) => !page.wrappers.has(view)),
    ),
  }));
  return gaps.map((gap) => {
    const screens = isInScript(gap)
      ? scripts.filter(({ files }) => files.has(gap.file)).map(({ page }) => page.file)
      : [];
    return screens.length > 0 ? { ...gap, screens } : gap;
  });
}

/** The files of these views, and the scripts that they import, however indirectly. */
export function scriptsOf({ project, views }: App, shown: View[]): Set<string> {
  const { world } = project.machine;
  const isComponent = componentTest(project, views);
  const files = new Set(shown.map(({ file }) => file));
  for (const file of files) {
    const script = world.sources.get(file)?.script;
    for (const link of script ? importsOf(script) : []) {
      const target = world.resolve(link.from, file);
      if (target && !isComponent(target)) files.add(target);
    }
  }
  return files;
}
