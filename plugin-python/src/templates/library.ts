import { posix } from 'node:path';
import type { Gap } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { argument, itemsOf, shortName, textOf, textsOf } from '../resolve/values.ts';
import { inApp } from '../sources.ts';
import { readTemplate, type Template } from './read.ts';

export interface TemplateFile extends Template {
  file: string;
}

export interface Templates {
  /** By the name that the code loads them under. The first overrides the others. */
  namesakes: Map<string, TemplateFile[]>;
  all: TemplateFile[];
  /** The template that each of the project's inclusion tags shows. */
  byTag: Map<string, string>;
  gaps: Gap[];
}

export async function loadTemplates(context: PythonContext): Promise<Templates> {
  const resolver = await context.cached(loadProgram);
  const folders = templateFolders(resolver);
  const templates: Templates = { namesakes: new Map(), all: [], byTag: inclusionTags(resolver), gaps: [] };
  const files = await context.files.glob(inApp(context, '**/*.{html,htm,jinja,jinja2,j2,txt,tpl,xml,json,md}'));
  // The project's own folder, which is the shallowest, overrides those of its apps.
  for (const file of files.toSorted((a, b) => a.split('/').length - b.split('/').length)) {
    const parts = file.split('/');
    // A blueprint's folder may lie inside the app's, and its templates then have two names.
    const names = parts
      .slice(0, -1)
      .flatMap((part, index) => (folders.has(part) ? parts.slice(index + 1).join('/') : []));
    if (names.length === 0) continue;
    try {
      const template = { file, ...withFullNames(await context.cachedFile(file, readTemplate), names[0] ?? '') };
      templates.all.push(template);
      for (const name of names) templates.namesakes.set(name, [...(templates.namesakes.get(name) ?? []), template]);
    } catch (error) {
      templates.gaps.push({ file, line: 1, reason: `could not be read: ${(error as Error).message}` });
    }
  }
  return templates;
}

/** `./form.html` and `../base.html` start from the template's own name. */
function withFullNames(template: Template, own: string): Template {
  const full = (name: string) =>
    name.startsWith('.') ? posix.join(posix.dirname(own), name) : name.replace(/^\//, '');
  return {
    ...template,
    parent: template.parent && full(template.parent),
    includes: template.includes.map(full),
    readSteps: () =>
      template.readSteps().map((step) => (step.kind === 'include' ? { ...step, template: full(step.template) } : step)),
  };
}

function inclusionTags(resolver: Resolver): Map<string, string> {
  const tags = new Map<string, string>();
  for (const call of resolver.callsOf('inclusion_tag')) {
    const name = textOf(call.kwargs.get('name')) ?? shortName(call.calls[0]?.args[0]);
    const template = textOf(argument(call, 'filename', 0));
    if (name && template) tags.set(name, template);
  }
  return tags;
}

function templateFolders(resolver: Resolver): Set<string> {
  const ofDjango = itemsOf(resolver.setting('TEMPLATES')).flatMap((engine) =>
    engine.kind === 'dict' ? textsOf(engine.entries.get('DIRS')) : [],
  );
  const ofJinja = [
    ...resolver.callsOf('Jinja2Templates').map((call) => argument(call, 'directory', 0)),
    ...resolver.made.map(({ kwargs }) => kwargs.get('template_folder')).filter(Boolean),
  ].flatMap((folder) => textOf(folder) ?? []);
  return new Set(['templates', 'jinja2', ...[...ofDjango, ...ofJinja].map((path) => posix.basename(path))]);
}

/** A template and all that it extends and includes. */
export function withParts(
  template: TemplateFile,
  { namesakes, byTag }: Templates,
  { extended = true } = {},
): TemplateFile[] {
  const all = new Set([template]);
  const add = (name = '') => {
    const part = namesakes.get(name)?.[0];
    if (part) all.add(part);
  };
  for (const { includes, keywords, parent } of all) {
    for (const name of includes) if (extended || name !== parent) add(name);
    for (const keyword of keywords) add(byTag.get(keyword));
  }
  return [...all];
}
