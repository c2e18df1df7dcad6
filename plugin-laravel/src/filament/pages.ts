import type { Shape } from '../tracer/shapes.ts';
import { saveRelations, submit } from './forms.ts';
import { changeRecord, type Place, recordOf } from './place.ts';
import type { Surface } from './surfaces.ts';

/** The method that the main button of each kind of page calls. */
export const SAVES = new Map([
  ['CreateRecord', 'create'],
  ['EditRecord', 'save'],
  ['EditProfile', 'save'],
  ['EditTenantProfile', 'save'],
  ['SettingsPage', 'save'],
  ['Register', 'register'],
  ['RegisterTenant', 'register'],
]);

const STEPS = {
  create: { mutator: 'mutateFormDataBeforeCreate', handler: 'handleRecordCreation' },
  save: { mutator: 'mutateFormDataBeforeSave', handler: 'handleRecordUpdate' },
  register: { mutator: 'mutateFormDataBeforeRegister', handler: 'handleRegistration' },
};

/** What Filament's `create()`, `save()` and `register()` do, with the hooks that the page has. */
export function savePage(place: Place, { component, kind, forms }: Surface): void {
  const { tracer, scope } = place;
  const verb = SAVES.get(kind);
  if (verb !== 'create' && verb !== 'save' && verb !== 'register') return;
  const own = (name: string) => tracer.knowledge.codebase.method(component.class, name);
  const form = [forms.get('form') ?? []].flat();
  const operation = verb === 'save' ? 'edit' : 'create';
  const [mutator, handler] = [own(STEPS[verb].mutator), own(STEPS[verb].handler)];

  let data: Shape = submit(place, form, operation);
  if (mutator) data = tracer.call(scope, mutator, scope.this, [data]);
  if (handler) tracer.call(scope, handler, scope.this, verb === 'save' ? [recordOf(place), data] : [data]);
  else if (kind === 'SettingsPage') scope.trace.changes.push({ table: 'settings', how: 'save' });
  else changeRecord(place, verb === 'save' ? 'update' : 'create', data);
  saveRelations(place, form, operation);
  for (const name of ['Validate', verb].flatMap((step) => [`before${step}`, `after${step}`])) {
    const hook = own(name);
    if (hook) tracer.call(scope, hook, scope.this, []);
  }
}
