import { inherited, libraryName } from './classes.ts';
import type { Frame } from './frame.ts';
import type { Resolver } from './resolver.ts';
import {
  type Arguments,
  argument,
  assume,
  assumptionOf,
  type Class,
  constant,
  dict,
  itemsOf,
  NONE,
  shortName,
  textOf,
  UNKNOWN,
  type Value,
} from './values.ts';

const PLAIN_READER = /^os\.(getenv|environ\.(get|setdefault))$/;
// django-environ, environs, python-decouple and Starlette's Config.
const TYPED_READER =
  /^(environs?\.(FileAware)?Env(\.(str|bool|int|list|url|path))?|decouple\.config|starlette\.config\.Config)$/;
const DATABASE_READER = /^(environs?\.(FileAware)?Env\.(db|db_url|dj_db_url)|dj_database_url\.config)$/;
const MOST_PROXIES = 10;

/** An environment variable. One that is not set takes its default, which is then an assumption. */
export function readVariable(name: string | undefined, fallback: Value | undefined, resolver: Resolver): Value {
  if (name === undefined) return UNKNOWN;
  const set = resolver.surroundings.environment?.[name];
  if (set !== undefined) return constant(set);
  return fallback ? assume(fallback, `${name} at its default`) : UNKNOWN;
}

/** `"NAME" in os.environ`, where the variables are known. */
export function testVariable(operator: string, left: Value, right: Value, resolver: Resolver): Value | undefined {
  const isTest = operator.endsWith('in') && right.kind === 'library' && right.name === 'os.environ';
  if (!isTest || !textOf(left) || !resolver.surroundings.environment) return undefined;
  const value = readVariable(textOf(left), NONE, resolver);
  return constant((textOf(value) !== undefined) === (operator === 'in'), assumptionOf(value));
}

export function callEnvironment(callee: Value, given: Arguments, { scope: { resolver } }: Frame): Value | undefined {
  const reader = libraryName(callee);
  const variable = textOf(given.args[0] ?? given.kwargs.get('env') ?? given.kwargs.get('var'));
  if (PLAIN_READER.test(reader)) return readVariable(variable, argument(given, 'default', 1) ?? NONE, resolver);
  if (reader === 'dj_database_url.parse') return dict([['URL', given.args[0] ?? UNKNOWN]]);
  const isConstructor = callee.kind === 'library' && /[.][A-Z]\w*$/.test(reader);
  const isDatabase = DATABASE_READER.test(reader);
  if (isConstructor || !(isDatabase || TYPED_READER.test(reader))) return undefined;

  const holder = callee.kind === 'member' ? callee.of : callee;
  // `Env(DEBUG=(bool, False))` declares defaults up front.
  const declared = holder.kind === 'made' && variable ? itemsOf(holder.kwargs.get(variable))[1] : undefined;
  const fallback = argument(given, 'default', 1) ?? declared;
  let value = readVariable(variable ?? (isDatabase ? 'DATABASE_URL' : undefined), fallback, resolver);
  // To django-environ, `$OTHER` names another variable.
  for (let hops = 0; reader.startsWith('environ.') && textOf(value)?.startsWith('$'); hops++)
    value = hops < MOST_PROXIES ? readVariable(textOf(value)?.replace(/^\$+/, ''), fallback, resolver) : UNKNOWN;
  if (isDatabase) return dict([['URL', value]]);
  const isFlag = shortName(callee) === 'bool' || shortName(given.kwargs.get('cast')) === 'bool';
  const text = textOf(value);
  return isFlag && text !== undefined ? constant(/^(true|on|y|yes|1)$/i.test(text)) : value;
}

/** A field of a Pydantic `BaseSettings` class, which the environment may override in any letter case. */
export function readSettingsField(cls: Class, name: string, declared: Value, resolver: Resolver): Value {
  const [config, legacy] = [inherited(cls, 'model_config'), inherited(cls, 'Config')];
  const options = config?.kind === 'made' ? config.kwargs : config?.kind === 'dict' ? config.entries : undefined;
  const prefix = textOf(legacy?.kind === 'class' ? inherited(legacy, 'env_prefix') : options?.get('env_prefix')) ?? '';
  const fallback =
    declared.kind === 'made' && shortName(declared) === 'Field' ? argument(declared, 'default', 0) : declared;
  const variable = (prefix + name).toUpperCase();
  const spelled = Object.keys(resolver.surroundings.environment ?? {}).find((key) => key.toUpperCase() === variable);
  return readVariable(spelled ?? variable, fallback?.kind === 'member' ? undefined : fallback, resolver);
}
