import type { Context } from 'webscope/plugin';
import { type TemplateFiles, templatesOf } from '../blade/templates.ts';
import { Evaluator } from '../evaluate/evaluator.ts';
import { setting } from '../evaluate/settings.ts';
import { textOf } from '../evaluate/values.ts';
import { panelsOf } from '../filament/panels.ts';
import { type Surface, surfacesOf } from '../filament/surfaces.ts';
import { containerOf } from '../framework/container.ts';
import { userModelsOf } from '../framework/guards.ts';
import { Knowledge } from '../framework/knowledge.ts';
import { type Component, type Components, componentsOf } from '../livewire/components.ts';
import { modelsOf } from '../models/models.ts';
import { codebaseOf } from '../php/codebase.ts';
import { type Endpoint, endpointsOf } from '../routes/endpoints.ts';
import { migrationsOf } from '../tables/migrations.ts';
import { type Registrars, registrarsOf } from './reactions.ts';

/** What is known of the app before anything is traced. Every analysis starts from it, and none changes it. */
export interface App {
  knowledge: Knowledge;
  endpoints: Endpoint[];
  templates: TemplateFiles;
  components: Components;
  surfaces: Map<Component, Surface>;
  /** The model of Filament's tenant. */
  tenant?: string;
  /** The layout that config/livewire.php names. */
  usualLayout?: string;
  registrars: Registrars;
}

export const appOf = (context: Context): Promise<App> => context.cached(readApp);

async function readApp(context: Context): Promise<App> {
  const codebase = await codebaseOf(context);
  const [{ endpoints }, { classes }, migrations, templates] = await Promise.all([
    endpointsOf(context),
    modelsOf(context),
    migrationsOf(context),
    templatesOf(context),
  ]);
  const [components, surfaces, { panels }] = await Promise.all([
    componentsOf(context),
    surfacesOf(context),
    panelsOf(context),
  ]);
  const config = new Evaluator(codebase);
  return {
    knowledge: new Knowledge(codebase, classes, migrations, containerOf(codebase), userModelsOf(codebase)),
    endpoints,
    templates,
    components,
    surfaces,
    tenant: panels.flatMap(({ settings }) => textOf(settings.value('tenant')) ?? [])[0],
    usualLayout: textOf(setting(config, 'livewire.component_layout')) ?? textOf(setting(config, 'livewire.layout')),
    registrars: registrarsOf(codebase),
  };
}
