import type { Context } from '../../api/context.ts';
import type { FactKind, FactQuery, Gap, Route } from '../../api/facts/index.ts';
import type { Host } from '../host.ts';
import type { Memory } from '../memory/memory.ts';
import { unloadedApps } from './apps.ts';
import { unreadDependencies } from './dependencies.ts';
import { unreadPatterns } from './patterns.ts';
import { suspectSources, unreadSources } from './sources.ts';

/** What the project holds that could give facts of one kind, and that no loaded pack reads. */
export class Unread {
  readonly #suspects: ReturnType<typeof suspectSources>;

  /** Its searches start at once, and run while the packs work. */
  constructor(
    private readonly host: Host,
    private readonly context: Context,
    private readonly memory: Memory,
    private readonly kind: FactKind,
  ) {
    host.memories.witness.dependOn(memory, 'listing');
    this.#suspects = memory.keep(`suspect sources ${kind}`, () => suspectSources(host, context, kind));
  }

  sources(facts: object[], narrowedTo?: FactQuery<'screen'>): Promise<Gap[]> {
    return this.memory.keep(`unread sources ${this.kind} ${JSON.stringify(narrowedTo)}`, async () =>
      unreadSources(this.host, this.context, await this.#suspects, facts),
    );
  }

  async gaps(facts: object[], sources: Gap[]): Promise<Gap[]> {
    const { host, memory, kind } = this;
    const { files } = this.context;
    const [apps, dependencies, links] = await memory.keep(`unread ${kind}`, () =>
      Promise.all([
        unloadedApps(host, files, memory, kind),
        unreadDependencies(host, files, kind),
        memory.keep('links', () => host.memories.witness.tell<Gap[]>(() => memory, ['unread links'])),
      ]),
    );
    const closed = [...host.project.unreadable]
      .sort()
      .map((file) => ({ file, line: 1, reason: `${file} (cannot be opened)`, within: '.' }));
    const parts = [...apps, ...dependencies, ...sources, ...links, ...closed];
    const patterns = kind === 'route' ? await memory.keep('patterns', () => unreadPatterns(facts as Route[])) : [];
    return [...parts.map((gap) => ({ ...gap, unread: true })), ...patterns];
  }
}
