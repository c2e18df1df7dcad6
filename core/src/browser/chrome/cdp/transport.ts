import { readFile } from 'node:fs/promises';
import type { Protocol } from 'devtools-protocol';
import { packageFile } from '../../../config/package.ts';
import { type Click, type Point, type Ref, STALE } from '../../page/protocol.ts';
import { WAITS } from '../../page/waits.ts';
import { AS_JSON } from '../as-json.ts';
import { ChromeGone, type Method, type Params, type Result, type Session } from '../connection.ts';
import type { Keystroke } from '../keys.ts';
import { Setback } from '../setback.ts';
import { DialogOpen, type Frame, NotLoaded, type Size, Stale, TabClosed, type Transport } from '../transport.ts';
import { revealClosedRoots } from './closed-roots.ts';
import { thrownText } from './console.ts';
import { REVEAL_LISTENERS } from './listeners.ts';
import type { Mock } from './mocks.ts';
import type { Tab } from './tab.ts';
import { Watchdog } from './watchdog.ts';
import type { World } from './worlds.ts';

/** On macOS these chords belong to the menu bar, so the command is named. */
const EDITING_COMMANDS: Record<string, string> = { a: 'selectAll', z: 'undo' };

/** Scripts may run side by side, and each frees its own objects. */
let evaluated = 0;

/** One call's way into a tab, with trusted input. */
export class CdpTransport implements Transport {
  readonly #watchdog: Watchdog;

  constructor(
    private readonly tab: Tab,
    signal: AbortSignal,
    private readonly limits: { answerMs: number; navigationMs: number },
  ) {
    this.#watchdog = new Watchdog(tab, signal, limits.answerMs);
  }

  get url() {
    return this.tab.url;
  }
  get loading() {
    return this.tab.loading;
  }
  get dialog() {
    return this.tab.dialog;
  }
  get journal() {
    return this.tab.journal;
  }
  get traffic() {
    return this.tab.traffic;
  }

  /** Waits until the tab is attached, unless it is in no state to answer. */
  async ready(): Promise<void> {
    if (!this.tab.obstacle)
      await this.#watchdog.run(() => this.tab.ready).catch((error) => this.tab.obstacle ?? Promise.reject(error));
  }

  pause(ms: number): Promise<void> {
    return this.#watchdog.pause(ms);
  }

  intercept(mocks: Mock[]): Promise<void> {
    const applied = this.tab.intercept(mocks);
    // Behind a native dialog the part that the page handles must wait, but requests are already caught.
    return this.#watchdog
      .run(() => applied)
      .catch((error) => (error instanceof DialogOpen ? void applied.catch(() => {}) : Promise.reject(error)));
  }

  async frames(): Promise<Frame[]> {
    const { worlds, mainFrameId } = this.tab;
    const giveUpAt = performance.now() + this.limits.answerMs;
    while (!worlds.ofFrame(mainFrameId)) {
      if (this.tab.obstacle) throw this.tab.obstacle;
      if (performance.now() > giveUpAt) throw new Setback(`Tab ${this.tab.id} shows no page.`, 'loadAgain');
      await this.pause(WAITS.recheck);
    }
    const main = worlds.ofFrame(mainFrameId) as World;
    const inner = worlds.all().filter((world) => world !== main);
    await Promise.allSettled(inner.filter(({ owner }) => !owner).map((world) => this.#findOwner(world)));
    return [main, ...inner.filter(({ owner }) => owner)].map(({ name, owner }) => ({ name, owner }));
  }

  async ask(frame: string, primitive: string, args: unknown[]): Promise<unknown> {
    const { session, uniqueContextId } = this.#world(frame);
    const expression = `webscope.call(...${JSON.stringify([frame, primitive, args])})`;
    const extraMs = primitive === 'quiet' ? Number(args[1]) : 0;
    const params = { expression, uniqueContextId, returnByValue: true, awaitPromise: true };
    const reply = await this.#watchdog.run(() => session.send('Runtime.evaluate', params), { extraMs });
    return resultOf(reply, (text) => text.replace(/^Error: /, ''));
  }

  async load(frame: string, script: string): Promise<void> {
    const { session, uniqueContextId, loaded } = this.#world(frame);
    if (loaded.has(script)) return;
    const expression = await readFile(packageFile(`dist/${script}`), 'utf8');
    resultOf(await this.#send('Runtime.evaluate', { expression, uniqueContextId }, session));
    loaded.add(script);
  }

  async pointer(action: 'move' | Click, point: Point): Promise<void> {
    const [button, buttons] = action === 'right' ? (['right', 2] as const) : (['left', 1] as const);
    const events: Params<'Input.dispatchMouseEvent'>[] = [{ type: 'mouseMoved', ...point }];
    for (const clickCount of { move: [], click: [1], right: [1], double: [1, 2] }[action]) {
      const press = { ...point, button, clickCount };
      events.push({ type: 'mousePressed', buttons, ...press }, { type: 'mouseReleased', ...press });
    }
    await this.#input(() => events.map((event) => this.#send('Input.dispatchMouseEvent', event)));
  }

  async carry(action: 'grab' | 'move' | 'drop', point: Point): Promise<void> {
    if (action === 'grab') await this.pointer('move', point);
    const type = ({ grab: 'mousePressed', move: 'mouseMoved', drop: 'mouseReleased' } as const)[action];
    const held = { button: 'left', buttons: Number(action !== 'drop'), clickCount: Number(action !== 'move') } as const;
    await this.#input(() => [this.#send('Input.dispatchMouseEvent', { type, ...point, ...held })]);
  }

  async resize(size?: Size): Promise<void> {
    if (size) await this.#send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
    else await this.#send('Emulation.clearDeviceMetricsOverride', undefined);
  }

  async keys(strokes: Keystroke[]): Promise<void> {
    for (const { key, code, keyCode, text, modifiers } of strokes) {
      const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
      const command = modifiers === 2 || modifiers === 4 ? EDITING_COMMANDS[key] : undefined;
      await this.#input(() => [
        this.#send('Input.dispatchKeyEvent', {
          ...event,
          type: text ? 'keyDown' : 'rawKeyDown',
          text,
          commands: command ? [command] : [],
        }),
        this.#send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' }),
      ]);
    }
  }

  async insertText(text: string): Promise<void> {
    await this.#send('Input.insertText', { text });
  }

  async evaluate(expression: string, extraMs = 0): Promise<unknown> {
    // The console's mode allows `await` and a repeated `const`, but hands back a promise unawaited.
    const objectGroup = `webscope-evaluate-${++evaluated}`;
    const params = { expression, replMode: true, awaitPromise: true, objectGroup };
    const { session } = this.tab;
    try {
      const reply = await this.#send('Runtime.evaluate', params, session, extraMs);
      const { objectId } = reply.result;
      return objectId && !reply.exceptionDetails
        ? await this.#callOn(session, objectId, 'value => value', extraMs)
        : resultOf(reply);
    } finally {
      session.post('Runtime.releaseObjectGroup', { objectGroup });
    }
  }

  async evaluateOn(ref: Ref, functionSource: string): Promise<unknown> {
    const { session, backendNodeId } = await this.#nodeOf(ref);
    const { object } = await this.#send('DOM.resolveNode', { backendNodeId }, session);
    const objectId = object.objectId as string;
    return this.#callOn(session, objectId, functionSource).finally(() =>
      session.post('Runtime.releaseObject', { objectId }),
    );
  }

  async revealListeners(): Promise<void> {
    await this.frames();
    const reveal = ({ session, uniqueContextId }: Pick<World, 'session' | 'uniqueContextId'>) =>
      this.#send(
        'Runtime.evaluate',
        { expression: REVEAL_LISTENERS, uniqueContextId, includeCommandLineAPI: true, silent: true },
        session,
      );
    await Promise.allSettled(this.tab.worlds.ofApp().map(reveal));
  }

  async revealClosedRoots(): Promise<void> {
    await this.frames();
    await this.#watchdog.run(() => Promise.allSettled(this.tab.worlds.all().map(revealClosedRoots)));
  }

  async navigate(url?: string): Promise<void> {
    const { tab } = this;
    if (tab.dialog) await this.answerDialog(false);
    const options = {
      extraMs: this.limits.navigationMs,
      tolerates: (obstacle: Error) => tab.crashed && !(obstacle instanceof ChromeGone),
    };
    // Going to the same address with a fragment would only scroll.
    if (url === undefined || (url === tab.url && url.includes('#') && !tab.crashed)) {
      tab.loading = true;
      await this.#watchdog.run(() => tab.session.send('Page.reload'), options);
      return;
    }
    const refusedBefore = tab.gatekeeper?.refusedCertificate;
    const { errorText, isDownload } = await this.#watchdog.run(
      () => tab.session.send('Page.navigate', { url }),
      options,
    );
    const refused = tab.gatekeeper?.refusedCertificate;
    if (errorText && refused && refused !== refusedBefore)
      throw new Error(
        `The certificate of ${new URL(refused.url).host} is not valid (${refused.error}). That is let pass only on this machine: have Chrome trust its issuer.`,
      );
    if (errorText?.endsWith('ERR_INVALID_AUTH_CREDENTIALS'))
      throw new NotLoaded(
        `${url} asks for HTTP authentication. Give {"as": {"user": …, "password": …}}, or put user:password@ into project.base_url.`,
        'it asks for HTTP authentication',
      );
    // An error status with an empty body is the server's answer, and is reported as such.
    if (!errorText || isDownload || /ERR_ABORTED|RESPONSE_CODE_FAILURE/.test(errorText)) return;
    const reason = errorText.replace('net::', '');
    throw new NotLoaded(`${url} did not load (${reason}). Is the app running there?`, reason);
  }

  async back(admit: (url: string) => Promise<void> | void): Promise<boolean> {
    if (this.tab.dialog) await this.answerDialog(false);
    const { currentIndex, entries } = await this.#watchdog.run(() =>
      this.tab.session.send('Page.getNavigationHistory'),
    );
    const entry = entries[currentIndex - 1];
    if (!entry?.url.startsWith('http')) return false;
    await admit(entry.url);
    await this.#send('Page.navigateToHistoryEntry', { entryId: entry.id });
    return true;
  }

  async answerDialog(accept: boolean): Promise<void> {
    const { session, dialog } = this.tab;
    const params = { accept, promptText: dialog?.reply };
    await this.#watchdog.run(() => session.send('Page.handleJavaScriptDialog', params), {
      tolerates: (obstacle) => obstacle instanceof DialogOpen,
    });
    if (this.tab.dialog === dialog) this.tab.dialog = undefined;
  }

  async setFiles(files: string[], to: Ref | { open: () => Promise<void> }): Promise<void> {
    const { session, backendNodeId } =
      typeof to === 'string' ? await this.#nodeOf(to) : await this.#chooserFrom(to.open);
    await this.#send('DOM.setFileInputFiles', { files, backendNodeId }, session);
  }

  async #chooserFrom(open: () => Promise<void>): Promise<{ session: Session; backendNodeId: number }> {
    let chooser: { session: Session; backendNodeId: number } | undefined;
    this.tab.onFileChooser = (session, backendNodeId) => {
      if (backendNodeId) chooser = { session, backendNodeId };
    };
    try {
      await open();
      const giveUpAt = performance.now() + WAITS.fileChooser;
      while (!chooser && performance.now() < giveUpAt) await this.pause(WAITS.recheck);
    } finally {
      this.tab.onFileChooser = undefined;
    }
    if (!chooser) throw new Error('Pressing it opened no file chooser.');
    return chooser;
  }

  #send<Name extends Method>(
    method: Name,
    params: Params<Name>,
    session = this.tab.session,
    extraMs = 0,
  ): Promise<Result<Name>> {
    return this.#watchdog.run(() => session.send(method, params), { extraMs });
  }

  /** Input that closes its own window is never acknowledged, but it did arrive. */
  async #input(dispatch: () => Promise<unknown>[]): Promise<void> {
    const wasOpen = !this.tab.obstacle;
    await Promise.all(dispatch()).catch((error) => (wasOpen && error instanceof TabClosed) || Promise.reject(error));
  }

  #world(name: string): World {
    const world = this.tab.worlds.all().find((one) => one.name === name);
    if (!world) throw this.tab.obstacle ?? new Stale();
    return world;
  }

  async #callOn(session: Session, objectId: string, functionSource: string, extraMs = 0): Promise<unknown> {
    const functionDeclaration = `async function () { return (${AS_JSON})(await (${functionSource}\n)(this)); }`;
    const params = { objectId, functionDeclaration, returnByValue: true, awaitPromise: true };
    const json = resultOf(await this.#send('Runtime.callFunctionOn', params, session, extraMs));
    return typeof json === 'string' ? JSON.parse(json) : undefined;
  }

  async #nodeOf(ref: Ref): Promise<{ session: Session; backendNodeId: number }> {
    const { session, uniqueContextId } = this.#world(ref.split(':')[0] ?? '');
    const reply = await this.#send(
      'Runtime.evaluate',
      { expression: `webscope.elementOf("${ref}")`, uniqueContextId },
      session,
    );
    const { objectId } = reply.result;
    if (reply.exceptionDetails || !objectId) throw new Stale();
    const { node } = await this.#send('DOM.describeNode', { objectId }, session);
    session.post('Runtime.releaseObject', { objectId });
    return { session, backendNodeId: node.backendNodeId };
  }

  async #findOwner(world: World): Promise<void> {
    const parent = this.tab.worlds.parentOf(world);
    if (!parent) return;
    const { session, contextId: executionContextId, name } = parent;
    const { backendNodeId } = await this.#send('DOM.getFrameOwner', { frameId: world.frameId }, session);
    const { object } = await this.#send('DOM.resolveNode', { backendNodeId, executionContextId }, session);
    const functionDeclaration = `function () { return webscope.refOf("${name}", this); }`;
    world.owner = resultOf(
      await this.#send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration }, session),
    ) as Ref;
    session.post('Runtime.releaseObject', { objectId: object.objectId as string });
  }
}

function resultOf(
  { result, exceptionDetails }: Protocol.Runtime.EvaluateResponse,
  reword = (text: string) => text,
): unknown {
  if (!exceptionDetails) return result.unserializableValue ?? result.value;
  const text = thrownText(exceptionDetails).split(/\n\s+at /)[0] ?? '';
  throw text.includes(STALE) ? new Stale() : new Error(reword(text));
}
