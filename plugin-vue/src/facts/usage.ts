import type { Context } from 'webscope/plugin';
import { isLayoutFile } from 'webscope/script';
import { findUsers } from '../project/users.ts';
import { outlineApp, type Started } from './app.ts';

/** Use through `context.cached`. */
export const readUsage = async (context: Context): Promise<Usage> => new Usage(await context.cached(outlineApp));

/** Which files may use which, known before any component is parsed. */
export class Usage {
  readonly #users: Map<string, string[]>;
  readonly #layouts: Set<string>;
  readonly #routed: Set<string>;
  readonly #registered: Set<string>;

  constructor(private readonly app: Started) {
    const { project, tags, pages, shell, booted } = app;
    this.#users = findUsers(project, tags, booted);
    this.#layouts = new Set(pages.flatMap(({ layouts }) => layouts));
    this.#routed = new Set([...this.#layouts, ...shell, ...pages.map(({ file }) => file)]);
    this.#registered = new Set(
      [...project.registry.components.values()].flatMap((one) => (one.kind === 'thing' && one.component) || []),
    );
  }

  isLayout(file: string): boolean {
    return this.#layouts.has(file) || isLayoutFile(file);
  }

  /** It has run before any page is read. */
  runsFirst(file: string): boolean {
    return this.app.shell.includes(file) || this.app.booted.has(file);
  }

  /** The file, the scripts that may pass on what it holds, and the first components that may use any of those. */
  nearest(start: string): Set<string> {
    const found = new Set([start]);
    // A router only names its pages.
    const counts = (user: string) => !(this.#routed.has(start) && this.app.booted.has(user));
    for (const file of found)
      if (file === start || !this.#isComponent(file))
        for (const user of this.#users.get(file)?.filter(counts) ?? []) found.add(user);
    return found;
  }

  /** These files and all their users. Undefined where a store or a global may be one: any screen can reach those. */
  withUsers(starts: string[]): Set<string> | undefined {
    const [pending, found] = [new Set(starts), new Set<string>()];
    for (const start of pending)
      for (const file of this.nearest(start)) {
        if (file !== start && this.app.booted.has(file) && !this.#registered.has(start)) return undefined;
        found.add(file);
        if (this.#isComponent(file)) pending.add(file);
      }
    return found;
  }

  #isComponent(file: string): boolean {
    return Boolean(this.app.project.machine.world.sources.get(file)?.isComponent);
  }
}
