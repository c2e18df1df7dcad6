import type { Location } from 'webscope/plugin';
import { Evaluator } from '../evaluate/evaluator.ts';
import { setting } from '../evaluate/settings.ts';
import { PhpArray, textOf } from '../evaluate/values.ts';
import type { Codebase } from '../php/codebase.ts';

interface Guard {
  name: string;
  at: Location;
  model?: string;
  /** Of a provider that has no model. */
  table?: string;
  /** The column in which a `token` guard looks the user up. */
  tokenColumn?: string;
}

/** The guards in config/auth.php, and the model of the default one. */
export function guardsOf(codebase: Codebase): { guards: Guard[]; usualModel: string } {
  const evaluator = new Evaluator(codebase);
  const read = (key: string) => textOf(setting(evaluator, `auth.${key}`));
  const listed = setting(evaluator, 'auth.guards');
  const guards: Guard[] = [];
  for (const [name, { at }] of listed instanceof PhpArray ? listed.entries : []) {
    const provider = `providers.${read(`guards.${name}.provider`)}`;
    const isToken = read(`guards.${name}.driver`) === 'token';
    guards.push({
      name: String(name),
      at: at ?? { file: codebase.path('config/auth.php'), line: 1 },
      model: read(`${provider}.model`),
      table: read(`${provider}.table`),
      tokenColumn: isToken ? (read(`guards.${name}.storage_key`) ?? 'api_token') : undefined,
    });
  }
  const usual = read('defaults.guard') ?? 'web';
  const model = guards.find(({ name }) => name === usual)?.model ?? read('providers.users.model');
  return { guards, usualModel: model ?? 'App\\Models\\User' };
}

/** The model of each guard; the default guard's is under the empty name. */
export function userModelsOf(codebase: Codebase): Map<string, string> {
  const { guards, usualModel } = guardsOf(codebase);
  return new Map(guards.flatMap(({ name, model }) => (model ? [[name, model] as const] : []))).set('', usualModel);
}
