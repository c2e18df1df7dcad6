import type { PhpClass } from '../php/ast.ts';
import type { Codebase } from '../php/codebase.ts';

const WRITES_NOTHING =
  /^(Illuminate|Filament|Staudenmeir|Laravel\\(Sanctum|Passport|Fortify|Jetstream|Cashier|Pennant|Scout)|Spatie\\(Translatable|Sluggable)|Cviebrock\\EloquentSluggable)\\/;
/** These clear their own rows when the record goes. */
const WRITES_ON_DELETE = /^Spatie\\(Permission|MediaLibrary)\\/;
/** Logs of changes, under their default names. */
const LOGS = new Map([
  ['Spatie\\Activitylog\\Traits\\LogsActivity', 'activity_log'],
  ['Spatie\\Activitylog\\Models\\Concerns\\LogsActivity', 'activity_log'],
  ['Venturecraft\\Revisionable\\RevisionableTrait', 'revisions'],
  ['OwenIt\\Auditing\\Auditable', 'audits'],
]);

interface PackageTrait {
  name: string;
  /** The model's events on which it may write. */
  events: string[];
  table?: string;
}

/** A model's traits that are not in the project. Eloquent boots each, so any may listen to the model's events. */
export function packageTraitsOf(codebase: Codebase, model: PhpClass): PackageTrait[] {
  return codebase
    .lineage(model)
    .flatMap(({ declaration }) => declaration.traits)
    .filter((name) => !codebase.find(name) && !WRITES_NOTHING.test(name))
    .map((name) => ({
      name,
      events: WRITES_ON_DELETE.test(name) ? ['deleted'] : ['saved', 'deleted'],
      table: LOGS.get(name),
    }));
}
