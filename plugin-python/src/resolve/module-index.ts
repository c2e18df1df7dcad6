import { posix } from 'node:path';
import { inDir } from 'webscope/plugin';

// A project folder with one of these names, such as a monorepo's django/, does not hide the library.
const LIBRARIES = new Set(['django', 'fastapi', 'flask', 'sqlalchemy', 'sqlmodel', 'pydantic', 'rest_framework']);

const isInit = (file: string): boolean => file === '__init__.py' || file.endsWith('/__init__.py');

/** `shop` of `shop.views`. */
export function topOf(name: string): string {
  const dot = name.indexOf('.');
  return dot < 0 ? name : name.slice(0, dot);
}

/** Maps dotted module names to paths. A module's path is its file without `.py`, or its package's folder. */
export class ModuleIndex {
  /** Each module's file, by its path. */
  private readonly files = new Map<string, string>();
  private readonly packages = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly mainRoots: [dir: string, src: string];
  private readonly roots: string[];
  private readonly tops = new Map<string, string | undefined>();

  constructor(files: string[], dir: string) {
    for (const file of files) {
      const path = this.pathOf(file);
      if (isInit(file)) this.packages.add(path);
      // A package hides a module of its name.
      if (isInit(file) || !this.files.has(path)) this.files.set(path, file);
      for (let folder = posix.dirname(file); !this.folders.has(folder); folder = posix.dirname(folder)) {
        this.folders.add(folder);
      }
    }
    // Projects put folders such as apps/ on sys.path, so the parent of any outermost package is a root too.
    const packageParents = [...this.folders]
      .filter((folder) => this.packages.has(folder) && !this.packages.has(posix.dirname(folder)))
      .map((folder) => posix.dirname(folder));
    this.mainRoots = [dir, inDir(dir, 'src')];
    this.roots = [...new Set([...this.mainRoots, ...packageParents])];
  }

  /** The path of the module that `name`, which may be relative, means in the file `from`. */
  find(name: string, from?: string): string | undefined {
    const path = name.startsWith('.') ? this.relativePath(name, from ?? '') : this.absolutePath(name, from);
    return path && this.has(path) ? path : undefined;
  }

  /** `posix.join` normalizes, which is slow for a call that every import makes. */
  join(folder: string, name: string): string {
    return folder === '.' ? name : `${folder}/${name}`;
  }

  /** The package or module, straight below a root, that holds this one. */
  outermostPackage(path: string): string {
    let outermost = path;
    for (
      let parent = posix.dirname(path);
      parent !== '.' && !this.mainRoots.includes(parent);
      parent = posix.dirname(parent)
    )
      outermost = parent;
    return outermost;
  }

  /** Whether a module right in this folder is imported by its own name alone. */
  isRoot(folder: string): boolean {
    return this.roots.includes(folder);
  }

  has(path: string): boolean {
    return this.folders.has(path) || this.files.has(path);
  }

  fileOf(path: string): string | undefined {
    return this.files.get(path);
  }

  pathOf(file: string): string {
    return isInit(file) ? posix.dirname(file) : file.slice(0, -'.py'.length);
  }

  nameOf(path: string): string {
    const [dir, src] = this.mainRoots;
    const root = path.startsWith(`${src}/`) && !this.packages.has(src) ? src : dir;
    return (root === '.' ? path : path.slice(root.length + 1)).replaceAll('/', '.');
  }

  private relativePath(name: string, from: string): string {
    let [folder, levels] = [from, 0];
    for (; name[levels] === '.'; levels++) folder = posix.dirname(folder);
    return levels < name.length ? this.join(folder, name.slice(levels).replaceAll('.', '/')) : folder;
  }

  private absolutePath(name: string, from?: string): string | undefined {
    const top = topOf(name);
    const start = this.findTop(top, from);
    return start && start + name.slice(top.length).replaceAll('.', '/');
  }

  private findTop(top: string, from?: string): string | undefined {
    if (!top || LIBRARIES.has(top)) return undefined;
    if (!this.tops.has(top)) {
      const path = this.roots.map((root) => this.join(root, top)).find((candidate) => this.has(candidate));
      this.tops.set(top, path);
    }
    const found = this.tops.get(top);
    if (found || !from) return found;
    // A script sees its siblings.
    const folder = posix.dirname(from);
    const sibling = this.join(folder, top);
    return !this.packages.has(folder) && this.has(sibling) && sibling !== this.pathOf(from) ? sibling : undefined;
  }
}
