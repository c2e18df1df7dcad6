import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Codebase } from '../php/codebase.ts';
import { derive, type Invocation, Native, PhpArray, phpString, textOf, UNKNOWN, type Value } from './values.ts';

export const APP_FOLDERS = new Map([
  ['base_path', '.'],
  ['app_path', 'app'],
  ['config_path', 'config'],
  ['database_path', 'database'],
  ['resource_path', 'resources'],
  ['storage_path', 'storage'],
  ['module_path', 'Modules'],
]);

/** Functions on paths. The project's root stands in for `/`, and only its PHP files exist. */
export function callFileFunction(codebase: Codebase, { name, args }: Invocation): Value | undefined {
  const folder = APP_FOLDERS.get(name);
  if (folder) return derive(args, (...parts) => posix.join('/', codebase.path(folder, ...parts.map(phpString))));
  const given = textOf(args[0]);
  if (given === undefined) return undefined;
  const path = posix.join('/', given).replace(/\/$/, '');
  const matching = (pattern: string) => treeOf(codebase).filter(matcher(pattern));
  const below = () => treeOf(codebase).filter((entry) => entry.startsWith(`${path}/`));
  const children = () => below().filter((entry) => posix.dirname(entry) === path);
  const isFile = (entry: string) => codebase.has(entry.slice(1));
  switch (name) {
    case 'file_exists':
    case 'is_file':
    case 'is_dir':
    case 'File::exists':
    case 'File::isDirectory':
      return isFile(path) || (!path.endsWith('.php') && (below().length > 0 || UNKNOWN));
    case 'glob':
    case 'File::glob':
      return PhpArray.of(matching(path));
    case 'scandir':
      return PhpArray.of(children().map((entry) => posix.basename(entry)));
    case 'File::directories':
      return PhpArray.of(children().filter((entry) => !isFile(entry)));
    case 'File::files':
    case 'File::allFiles':
      return PhpArray.of(
        (name === 'File::files' ? children() : below()).filter(isFile).map((file) => new FileInfo(file)),
      );
    default:
      return undefined;
  }
}

class FileInfo extends Native {
  constructor(readonly path: string) {
    super();
  }

  call({ name, args }: Invocation): Value {
    if (name === 'getPathname' || name === 'getRealPath') return this.path;
    if (name === 'getFilename' || name === 'getBasename') return posix.basename(this.path, textOf(args[0]));
    if (name === 'getFilenameWithoutExtension') return posix.basename(this.path, '.php');
    return name === 'getExtension' ? 'php' : UNKNOWN;
  }
}

export const pathOf = (value: Value | undefined): string | undefined =>
  value instanceof FileInfo ? value.path : textOf(value);

const trees = new WeakMap<Codebase, string[]>();

/** Every PHP file and every folder above one. */
function treeOf(codebase: Codebase): string[] {
  let tree = trees.get(codebase);
  if (!tree) {
    const entries = new Set(codebase.phpFiles.map((file) => `/${file}`));
    for (const entry of entries) entries.add(posix.dirname(entry));
    tree = [...entries].sort();
    trees.set(codebase, tree);
  }
  return tree;
}

function matcher(pattern: string): (entry: string) => boolean {
  const matches = picomatch(pattern, { noglobstar: true });
  return (entry) => matches(entry);
}
