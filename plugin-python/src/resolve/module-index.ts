import { posix } from 'node:path';

// A project folder with one of these names, such as a monorepo's django/, does not hide the library.
const LIBRARIES = new Set(['django', 'fastapi', 'flask', 'sqlalchemy', 'sqlmodel', 'pydantic', 'rest_framework']);

/** Maps dotted module names to paths. A module's path is its file without `.py`, or its package's folder. */
export class ModuleIndex {
  private readonly files: Set<string>;
  private readonly folders = new Set<string>();
  private readonly roots: string[];
  private readonly tops = new Map<string, string | undefined>();

  constructor(files: string[], dir: string) {
    this.files = new Set(files);
    for (const file of files) {
      for (let folder = posix.dirname(file); !this.folders.has(folder); folder = posix.dirname(folder)) {
        this.folders.add(folder);
      }
    }
    // Projects put folders such as apps/ on sys.path, so the parent of any outermost package is a root too.
    const packageParents = [...this.folders]
      .filter((folder) => this.isPackage(folder) && !this.isPackage(posix.dirname(folder)))
      .map((folder) => posix.dirname(folder));
    this.roots = [...new Set([dir, posix.join(dir, 'src'), ...packageParents])];
  }

  /** The path of the module that `name`, which may be relative, means in the file `from`. */
  find(name: string, from?: string): string | undefined {
    const levels = /^\.*/.exec(name)?.[0].length ?? 0;
    const [top = '', ...rest] = name.slice(levels).split('.');
    const start = levels > 0 ? posix.join(from ?? '', '../'.repeat(levels), top || '.') : this.findTop(top, from);
    const path = start && [start, ...rest].join('/');
    return path && this.has(path) ? path : undefined;
  }

  has(path: string): boolean {
    return this.folders.has(path) || this.files.has(`${path}.py`);
  }

  fileOf(path: string): string | undefined {
    return [posix.join(path, '__init__.py'), `${path}.py`].find((file) => this.files.has(file));
  }

  pathOf(file: string): string {
    return posix.basename(file) === '__init__.py' ? posix.dirname(file) : file.slice(0, -'.py'.length);
  }

  nameOf(path: string): string {
    const [dir = '.', src = 'src'] = this.roots;
    const root = path.startsWith(`${src}/`) && !this.isPackage(src) ? src : dir;
    return (root === '.' ? path : path.slice(root.length + 1)).replaceAll('/', '.');
  }

  private isPackage(folder: string): boolean {
    return this.files.has(posix.join(folder, '__init__.py'));
  }

  private findTop(top: string, from?: string): string | undefined {
    if (!top || LIBRARIES.has(top)) return undefined;
    if (!this.tops.has(top)) {
      const path = this.roots.map((root) => posix.join(root, top)).find((candidate) => this.has(candidate));
      this.tops.set(top, path);
    }
    const found = this.tops.get(top);
    if (found || !from) return found;
    // A script sees its siblings.
    const sibling = posix.join(from, '..', top);
    const isScript = !this.isPackage(posix.dirname(from));
    return isScript && this.has(sibling) && sibling !== this.pathOf(from) ? sibling : undefined;
  }
}
