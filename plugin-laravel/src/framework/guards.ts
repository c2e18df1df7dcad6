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
export async function guardsOf(codebase: Codebase): Promise<{ guards: Guard[]; usualModel: string }> {
  const evaluator = new Evaluator(codebase);
  const read = async (key: string) => textOf(await setting(evaluator, `auth.${key}`));
  const listed = await setting(evaluator, 'auth.guards');
  const guards: Guard[] = [];
  for (const [name, { at }] of listed instanceof PhpArray ? listed.entries : []) {
    const provider = `providers.${await read(`guards.${name}.provider`)}`;
    const isToken = (await read(`guards.${name}.driver`)) === 'token';
    guards.push({
      name: String(name),
      at: at ?? { file: codebase.path('config/auth.php'), line: 1 },
      model: await read(`${provider}.model`),
      table: await read(`${provider}.table`),
      tokenColumn: isToken ? ((await read(`guards.${name}.storage_key`)) ?? 'api_token') : undefined,
    });
  }
  const usual = (await read('defaults.guard')) ?? 'web';
  const model = guards.find(({ name }) => name === usual)?.model ?? (await read('providers.users.model'));
  return { guards, usualModel: model ?? 'App\\Models\\User' };
}

/** The model of each guard; the default guard's is under the empty name. */
export async function userModelsOf(codebase: Codebase): Promise<Map<string, string>> {
  const { guards, usualModel } = await guardsOf(codebase);
  return new Map(guards.flatMap(({ name, model }) => (model ? [[name, model] as const] : []))).set('', usualModel);
}
