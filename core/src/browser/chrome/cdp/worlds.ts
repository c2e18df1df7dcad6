import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { packageFile } from '../../../config/package.ts';
import type { PageEvent, Ref } from '../../page/protocol.ts';
import type { Session } from '../connection.ts';

/** The page script in one document. */
export interface World {
  name: string;
  frameId: string;
  session: Session;
  contextId: number;
  uniqueContextId: string;
  owner?: Ref;
  /** The further scripts that it has been given. */
  loaded: Set<string>;
}

let script: string | undefined;
let named = 0;

/** Puts the page script into every frame of a tab, in an isolated world, and keeps track of the copies. */
export class Worlds {
  /** Unique, so that two servers in one tab do not meet. */
  readonly #worldName = `webscope-${randomUUID()}`;
  readonly #byFrame = new Map<string, World>();
  readonly #appContexts = new Map<string, Pick<World, 'session' | 'uniqueContextId'>>();
  readonly #parents = new Map<string, string>();

  constructor(
    private readonly onEvent: (event: PageEvent) => void,
    private readonly onChange: () => void,
  ) {}

  async install(session: Session): Promise<void> {
    script ??= readFileSync(packageFile('dist/page.js'), 'utf8');
    session.on('Runtime.executionContextCreated', ({ context: { id, uniqueId, name, auxData } }) => {
      if (auxData?.isDefault) this.#appContexts.set(auxData.frameId, { session, uniqueContextId: uniqueId });
      if (name !== this.#worldName) return;
      const { frameId } = auxData;
      const place = { frameId, session, contextId: id, uniqueContextId: uniqueId };
      this.#byFrame.set(frameId, { ...place, name: String(++named), loaded: new Set() });
      this.onChange();
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) =>
      this.remove((world) => world.uniqueContextId === executionContextUniqueId),
    );
    session.on('Runtime.executionContextsCleared', () => this.remove((world) => world.session === session));
    session.on(
      'Runtime.bindingCalled',
      ({ name, payload }) => name === 'webscopeReport' && this.onEvent(JSON.parse(payload)),
    );
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.#parents.set(frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.#parents.delete(frameId));
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: 'webscopeReport', executionContextName: this.#worldName }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: script,
        worldName: this.#worldName,
        runImmediately: true,
      }),
    ]);
    this.#noteParents(frameTree);
  }

  all(): World[] {
    return [...this.#byFrame.values()];
  }

  /** Where each frame's own scripts run. */
  ofApp(): Pick<World, 'session' | 'uniqueContextId'>[] {
    return this.all().flatMap(({ frameId }) => this.#appContexts.get(frameId) ?? []);
  }

  ofFrame(frameId: string | undefined): World | undefined {
    return this.#byFrame.get(frameId ?? '');
  }

  parentOf(world: World): World | undefined {
    return this.ofFrame(this.#parents.get(world.frameId));
  }

  remove(matches: (world: World) => boolean): void {
    for (const world of this.all().filter(matches)) this.#byFrame.delete(world.frameId);
  }

  #noteParents({ frame, childFrames = [] }: Protocol.Page.FrameTree): void {
    if (frame.parentId) this.#parents.set(frame.id, frame.parentId);
    for (const child of childFrames) this.#noteParents(child);
  }
}
