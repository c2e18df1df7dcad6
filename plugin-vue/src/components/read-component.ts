import {
  componentFiles,
  declared,
  itemsOf,
  type Machine,
  member,
  runLeftovers,
  truthOf,
  type View,
  Views,
} from 'webscope/script';
import type { VueProject } from '../project/load.ts';
import { type Instance, instantiate } from './instance.ts';
import { readTemplate } from './read-template.ts';
import type { Tags } from './tags.ts';

export function vueViews(project: VueProject, tags: Tags, files: string[]): Views {
  return new Views(project.machine, files, (reading) => {
    const { machine, view, source, readProp, observe } = reading;
    let instance: Instance | undefined;
    view.onLoad = observe(1, () => {
      instance = instantiate(project, source, readProp);
      view.props = instance.props.expected(source.script);
      view.layout = layoutOf(machine, instance);
    }).requests;
    if (!instance) return [];
    const uses = readTemplate(reading, instance, tags);
    runLeftovers(reading, instance.methods, declared('this', instance.scope));
    const placed = new Set([source.file, ...uses.map(({ file }) => file)]);
    return [...uses, ...[...new Set(reading.seen.opened)].flatMap((file) => (placed.has(file) ? [] : { file }))];
  });
}

function layoutOf(machine: Machine, { options }: Instance): View['layout'] {
  const layout = options
    .map((part) => member(machine, part, 'layout'))
    .findLast((value) => value.kind !== 'unknown' && (value.kind !== 'constant' || value.value === false));
  if (!layout) return undefined;
  if (layout.kind === 'text') return layout.text;
  if (truthOf(layout) === false) return false;
  return [layout, ...itemsOf(layout)].flatMap((one) => componentFiles(machine, one));
}
