import { Evaluator } from './evaluator.ts';
import { Assumed, isScalar, PhpArray, plain, textOf, UNKNOWN, type Value } from './values.ts';

const readFiles = new WeakMap<Evaluator, Map<string, Value | undefined>>();

/** What `config('file.key')` gives when no environment variable is set. */
export function setting(evaluator: Evaluator, key: Value, fallback?: Value): Value {
  const path = textOf(key);
  if (path === undefined) return UNKNOWN;
  const [file = '', ...steps] = path.split('.');
  let value = settingsFile(evaluator, file);
  if (value === undefined && fallback === undefined) return UNKNOWN;
  for (const step of steps)
    value = value instanceof PhpArray ? value.get(step) : plain(value) === null ? undefined : value && UNKNOWN;
  const known = plain(value === undefined ? (fallback ?? null) : value) ?? null;
  return isScalar(known) ? new Assumed(known, `config('${path}')`) : known;
}

function settingsFile(evaluator: Evaluator, name: string): Value | undefined {
  const files = readFiles.get(evaluator) ?? new Map<string, Value | undefined>();
  readFiles.set(evaluator, files);
  if (!files.has(name)) {
    // Set first, since a settings file may read itself.
    files.set(name, undefined);
    const { codebase } = evaluator;
    const usual = codebase.path('config', `${name}.php`);
    const path = codebase.has(usual)
      ? usual
      : codebase.phpFiles.find((file) => file.toLowerCase().endsWith(`/config/${name}.php`));
    const reader = new Evaluator(codebase);
    readFiles.set(reader, files);
    files.set(name, path === undefined ? undefined : reader.include(path));
  }
  return files.get(name);
}
