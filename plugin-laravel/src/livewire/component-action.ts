import { type ActionContext, count, fail, maskData, type Reply } from 'webscope/plugin';
import { Analysis } from '../analysis/analysis.ts';
import { appOf } from '../analysis/app.ts';
import { publicProperties } from './state.ts';

interface Mounted {
  name: string;
  data?: Record<string, unknown>;
}

/** The part of the DOM that the probe uses. */
interface PageElement {
  parentElement: PageElement | null;
  __livewire?: { name: string; canonical?: Record<string, unknown> };
}

declare const document: { querySelectorAll(selector: string): Iterable<PageElement> };

/** Runs in the page: the components around an element, innermost first, or else all of them. */
function mountedComponents(target?: PageElement): Mounted[] {
  const all = document.querySelectorAll('[wire\\:id]');
  const around: PageElement[] = [];
  for (let element = target ?? null; element; element = element.parentElement) around.push(element);
  return (target ? around : [...all]).flatMap(({ __livewire: own }) =>
    own ? { name: own.name, data: target && own.canonical } : [],
  );
}

const LONGEST_DATA = 600;

export async function component(context: ActionContext, target?: string): Promise<Reply> {
  const { page } = context;
  const mounted = await (target === undefined
    ? page.evaluate(mountedComponents)
    : page.evaluateOn(target, mountedComponents));
  const [inner, ...outer] = mounted;
  if (!inner)
    return fail(
      target === undefined ? 'No Livewire component is on this page.' : `"${target}" is in no Livewire component.`,
    );

  const { livewire, tracer } = new Analysis(await appOf(context));
  const title = ({ name }: Mounted) => {
    const found = livewire.components.find(name);
    if (!found) return `${name} (not in the project)`;
    const view = livewire.mount(found).templates.find(({ file }) => file.endsWith('.blade.php'))?.file;
    return `${found.label} ${found.class.file}${view && view !== found.class.file ? `, view ${view}` : ''}`;
  };
  if (target === undefined) {
    const titles = [...new Set(mounted.map(title))];
    return [
      `${count(titles.length, 'component')} mounted, in page order. Give a target for properties.`,
      ...titles.map((each) => `  ${each}`),
    ].join('\n');
  }
  // Filament adds dozens of its own, and keeps a form's state in `data`.
  const declared = livewire.components.find(inner.name)?.class;
  const own = declared && publicProperties(tracer.knowledge, declared);
  const shown = Object.entries(inner.data ?? {}).filter(([name]) => name === 'data' || own?.has(name));
  const data = JSON.stringify(maskData(Object.fromEntries(shown)));
  return [
    `"${target}" is in ${title(inner)}`,
    `  properties: ${data.length > LONGEST_DATA ? `${data.slice(0, LONGEST_DATA)}…` : data}`,
    ...outer.map((each) => `inside ${title(each)}`),
  ].join('\n');
}
