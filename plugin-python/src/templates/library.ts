import { posix } from 'node:path';
import type { Gap } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { loadProgram } from '../program.ts';
import type { Resolver } from '../resolve/resolver.ts';
import { itemsOf, shortName, textOf, textsOf } from '../resolve/values.ts';
import { inApp } from '../sources.ts';
import { readTemplate, type Template } from './read.ts';

export interface TemplateFile extends Template {
  file: string;
}

export interface Templates {
  /** By the name that the code loads them under. The first overrides the others. */
  namesakes: Map<string, TemplateFile[]>;
  all: TemplateFile[];
  gaps: Gap[];
}

export async function loadTemplates(context: PythonContext): Promise<Templates> {
  const folders = templateFolders(await context.cached(loadProgram));
  const templates: Templates = { namesakes: new Map(), all: [], gaps: [] };
  const files = await context.files.glob(inApp(context, '**/*.{html,htm,jinja,jinja2,j2,txt,tpl,xml,json,md}'));
  // The project's own folder, which is the shallowest, overrides those of its apps.
  for (const file of files.toSorted((a, b) => a.split('/').length - b.split('/').length)) {
    const parts = file.split('/');
    const root = parts.findIndex((part, index) => folders.has(part) && index < parts.length - 1);
    if (root === -1) continue;
    try {
      const template = { file, ...(await context.cachedFile(file, readTemplate)) };
      const name = parts.slice(root + 1).join('/');
      templates.all.push(template);
      templates.namesakes.set(name, [...(templates.namesakes.get(name) ?? []), template]);
    } catch (error) {
      templates.gaps.push({ file, line: 1, reason: `could not be read: ${(error as Error).message}` });
    }
  }
  return templates;
}

function templateFolders(resolver: Resolver): Set<string> {
  const ofDjango = itemsOf(resolver.setting('TEMPLATES')).flatMap((engine) =>
    engine.kind === 'dict' ? textsOf(engine.entries.get('DIRS')) : [],
  );
  const ofJinja = resolver.made.flatMap(
    (call) =>
      textOf(
        shortName(call) === 'Jinja2Templates'
          ? (call.kwargs.get('directory') ?? call.args[0])
          : call.kwargs.get('template_folder'),
      ) ?? [],
  );
  return new Set(['templates', 'jinja2', ...[...ofDjango, ...ofJinja].map((path) => posix.basename(path))]);
}

/** A template and all that it extends and includes. */
export function withParts(template: TemplateFile, { namesakes }: Templates): TemplateFile[] {
  const all = new Set([template]);
  for (const { steps } of all) {
    for (const step of steps) {
      const part = step.kind === 'include' && namesakes.get(step.template)?.[0];
      if (part) all.add(part);
    }
  }
  return [...all];
}
