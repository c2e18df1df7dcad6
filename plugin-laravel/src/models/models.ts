import type { Context, Gap, Model, ValueType } from 'webscope/plugin';
import { Evaluator } from '../evaluate/evaluator.ts';
import { classConstant } from '../evaluate/members.ts';
import { Instance, Opaque, PhpArray, textOf, textsOf, type Value } from '../evaluate/values.ts';
import type { PhpClass } from '../php/ast.ts';
import { type Codebase, codebaseOf, isMigration } from '../php/codebase.ts';
import { shortName } from '../php/names.ts';
import { TENANT } from '../tables/migrate.ts';
import { migrationsOf } from '../tables/migrations.ts';
import { relationsOf } from './relations.ts';
import { modelSetting, tableOf } from './table-name.ts';

/** Eloquent's own base classes, and the models of packages. */
const MODEL_BASE = /^Eloquent$|\\(Model|(Morph)?Pivot|Auth\\User|DatabaseNotification|PersonalAccessToken)$|\\Models\\/;

const CAST_TYPES = new Map<string, ValueType>([
  ['int', 'integer'],
  ['integer', 'integer'],
  ['bool', 'boolean'],
  ['boolean', 'boolean'],
  ['decimal', 'decimal'],
  ['date', 'date'],
  ['immutable_date', 'date'],
]);

export interface ModelClass {
  declaration: PhpClass;
  model: Model;
  /** Other models extend it, and it has a table in name only. */
  isBase: boolean;
}

export const modelsOf = (context: Context) => context.cached(findModels);

async function findModels(context: Context): Promise<{ classes: ModelClass[]; gaps: Gap[] }> {
  const codebase = await codebaseOf(context);
  const { hierarchy } = codebase;
  const seeds = [
    ...new Set(codebase.leads.modelBases.filter((line) => hierarchy.mayExtend(line)).map(({ file }) => file)),
    ...codebase.phpFiles.filter((file) => /(^|\/)Models\//.test(file)),
  ];
  const roots = await modelsIn(codebase, seeds);
  const heirs = hierarchy.filesBelow(roots.map(({ name }) => name));
  const declarations = [...new Set([...roots, ...(await modelsIn(codebase, heirs))])];
  declarations.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));

  const evaluator = new Evaluator(codebase);
  const isUnguarded = codebase.filesWith('unguarding').some((file) => file.endsWith('Provider.php'));
  const classes: ModelClass[] = [];
  const parents = new Set(declarations.map(({ parent }) => parent));
  for (const declaration of declarations) {
    const isBase =
      declaration.isAbstract || (parents.has(declaration.name) && /Model$|^Base/.test(shortName(declaration.name)));
    classes.push({ declaration, isBase, model: describe(evaluator, declaration, isUnguarded) });
  }
  for (const relation of classes.flatMap(({ model }) => model.relations)) {
    const { model, kind, name } = relation;
    if (!model && kind !== 'morphTo') evaluator.gap(relation, `relation ${name} leads to a computed class`);
    else if (model && codebase.autoloader.owns(model) && !codebase.find(model))
      evaluator.gap(relation, `class ${model} not found`);
  }
  for (const { parent, file, line } of codebase.files(seeds).flatMap((each) => each.classes)) {
    if (parent && codebase.autoloader.owns(parent) && !codebase.find(parent))
      evaluator.gap({ file, line }, `class ${parent} not found`);
  }
  const inherited = declarations.flatMap((each) => codebase.lineage(each)).map(({ declaration }) => declaration.file);
  return { classes, gaps: [...evaluator.gaps, ...codebase.faultsIn([...seeds, ...heirs, ...inherited])] };
}

async function modelsIn(codebase: Codebase, paths: string[]): Promise<PhpClass[]> {
  const files = codebase.files(paths.filter((path) => !isMigration(path)));
  const classes = files
    .flatMap((file) => file.classes)
    .filter(({ kind, name }) => kind === 'class' && !name.includes('@'));
  const models: PhpClass[] = [];
  for (const each of classes) {
    const base = codebase.foreignParent(each) ?? '';
    if (!codebase.autoloader.owns(base) && (MODEL_BASE.test(base) || (await extendsPackageModel(codebase, each, base))))
      models.push(each);
  }
  return models;
}

/** As Jetstream's `Team` does. The parent may name another table, so a migration must make this one. */
async function extendsPackageModel(codebase: Codebase, declared: PhpClass, base: string): Promise<boolean> {
  if (!declared.name.includes('\\Models\\') || shortName(base) !== shortName(declared.name)) return false;
  const table = tableOf(new Evaluator(codebase), declared);
  return (await migrationsOf(codebase.context)).named(table).length > 0;
}

function describe(evaluator: Evaluator, declaration: PhpClass, isUnguarded: boolean): Model {
  const { codebase } = evaluator;
  const { name, file, line } = declaration;
  const setting = (key: string) => modelSetting(evaluator, declaration, key);
  const [computedCasts] = evaluator.results(new Instance(declaration), 'casts') ?? [];
  const casts = [...new PhpArray().merge(setting('casts')).merge(computedCasts).entries];
  const connection = textOf(setting('connection')) ?? connectionByTrait(codebase, declaration);
  const model: Model = {
    name,
    table: tableOf(evaluator, declaration),
    relations: relationsOf(evaluator, declaration),
    assignable: isUnguarded
      ? { except: [] }
      : assignable(codebase, declaration, setting('fillable'), setting('guarded') ?? setting('unguarded')),
    file,
    line,
  };
  if (connection) model.connection = connection;
  if (casts.length > 0) model.casts = Object.fromEntries(casts.map(([field, { value }]) => [field, castName(value)]));
  const castTypes = casts.flatMap(([column, { value, at = { file, line } }]) => {
    const [, word = '', scale] = /^(\w+)(?::(\d+)$)?/.exec(textOf(value) ?? '') ?? [];
    const type = CAST_TYPES.get(word);
    return type
      ? { ...at, column: String(column), type, ...(type === 'decimal' && scale && { scale: Number(scale) }) }
      : [];
  });
  if (castTypes.length > 0) model.castTypes = castTypes;
  if (codebase.inherits(declaration, 'SoftDeletes')) {
    model.softDelete = textOf(classConstant(evaluator, name, 'DELETED_AT')) ?? 'deleted_at';
  }
  return model;
}

function assignable(
  codebase: Codebase,
  model: PhpClass,
  fillable: Value | undefined,
  guarded: Value | undefined,
): Model['assignable'] {
  const except = textsOf(guarded);
  if (textsOf(fillable).length > 0) return { only: textsOf(fillable) };
  if (guarded !== undefined) return except.includes('*') ? { only: [] } : { except };
  const base = codebase.foreignParent(model) ?? '';
  if (base.endsWith('Pivot')) return { except: [] };
  // A package's model has a guard of its own, which is not read.
  return base.startsWith('Illuminate\\') ? { only: [] } : undefined;
}

const connectionByTrait = (codebase: Codebase, model: PhpClass): string | undefined =>
  ['UsesTenantConnection', 'TenantConnection'].some((trait) => codebase.inherits(model, trait)) ? TENANT : undefined;

const castName = (cast: Value): string =>
  shortName(textOf(cast) ?? (cast instanceof Opaque ? cast.origin : '')) || 'computed';
