import { setTimeout as sleep } from 'node:timers/promises';
import type { Mock } from '../../chrome/cdp/mocks.ts';
import { Journal } from '../../chrome/journal.ts';
import type { Keystroke } from '../../chrome/keys.ts';
import { Exchange, Traffic } from '../../chrome/traffic.ts';
import { DialogOpen, type Frame, type NativeDialog, type Size, Stale, type Transport } from '../../chrome/transport.ts';
import { type Click, type Point, type Ref, STALE } from '../../page/protocol.ts';
import type { PlaywrightDialog, PlaywrightFrame, PlaywrightPage, PlaywrightRequest } from './library.ts';

/** The text of dist/page.js, which the build puts here. */
declare const PAGE_SCRIPT: string;

const TYPES = ['Document', 'XHR', 'Fetch', 'EventSource', 'Script', 'Stylesheet'];
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];
const PARSED = { waitUntil: 'domcontentloaded' } as const;
const GONE = new RegExp(`${STALE}|context was destroyed|[Ff]rame was detached|Cannot find context`);
/** Each document names itself, so that a ref from the one before finds nothing. */
const NAMING = 'globalThis.webscopeFrame = Math.random().toString(36).slice(2);';

/** A Playwright page, as Webscope's `Page` needs it. All input goes through Playwright. */
export class PlaywrightTransport implements Transport {
  readonly journal = new Journal();
  readonly traffic = new Traffic();
  dialog: NativeDialog | undefined;
  #mocks?: Mock[];
  #navigation?: PlaywrightRequest;
  #ownSize?: Size | null;
  #openDialog?: PlaywrightDialog;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #frames = new Map<string, PlaywrightFrame>();

  private constructor(private readonly page: PlaywrightPage) {}

  static async on(page: PlaywrightPage): Promise<PlaywrightTransport> {
    const transport = new PlaywrightTransport(page);
    await page.exposeFunction('webscopeReport', (json) => transport.journal.add(JSON.parse(json)));
    await page.addInitScript(NAMING + PAGE_SCRIPT);
    transport.#watchRequests();
    page.on('dialog', (dialog) => transport.#onDialog(dialog));
    return transport;
  }

  get url(): string {
    return this.page.url();
  }

  get loading(): boolean {
    return this.#navigation !== undefined;
  }

  async frames(): Promise<Frame[]> {
    const names = new Map<PlaywrightFrame | null, string>();
    const found: Frame[] = [];
    const add = async (frame: PlaywrightFrame) => {
      const name = String(await frame.evaluate('globalThis.webscopeFrame'));
      const outer = names.get(frame.parentFrame());
      const owner = outer && (await (await frame.frameElement()).evaluate(refInPage, outer));
      names.set(frame, name);
      this.#frames.set(name, frame);
      found.push({ name, owner: owner as Ref | undefined });
    };
    await this.#unlessDialog(() => add(this.page.mainFrame()));
    for (const frame of this.page.frames()) {
      // An inner frame may go at any moment, and one with no address has not loaded.
      if (names.has(frame.parentFrame()) && frame.url()) await this.#unlessDialog(() => add(frame)).catch(() => {});
    }
    return found;
  }

  ask(frame: string, primitive: string, args: unknown[]): Promise<unknown> {
    const [name, call] = [JSON.stringify(frame), JSON.stringify([frame, primitive, args])];
    const stale = `Promise.reject(new Error(${JSON.stringify(STALE)}))`;
    return this.#unlessDialog(() =>
      this.#frameOf(frame).evaluate(`globalThis.webscopeFrame === ${name} ? webscope.call(...${call}) : ${stale}`),
    );
  }

  pointer(action: 'move' | Click, { x, y }: Point): Promise<void> {
    const { mouse } = this.page;
    const how = { button: action === 'right' ? 'right' : 'left', clickCount: action === 'double' ? 2 : 1 } as const;
    return this.#unlessDialog(() => (action === 'move' ? mouse.move(x, y) : mouse.click(x, y, how)));
  }

  async carry(action: 'grab' | 'move' | 'drop', point: Point): Promise<void> {
    if (action !== 'drop') await this.pointer('move', point);
    if (action !== 'move') await this.#unlessDialog(() => this.page.mouse[action === 'grab' ? 'down' : 'up']());
  }

  async resize(size?: Size): Promise<void> {
    this.#ownSize ??= this.page.viewportSize();
    const wanted = size ?? this.#ownSize;
    if (wanted) await this.page.setViewportSize(wanted);
  }

  async keys(strokes: Keystroke[]): Promise<void> {
    const { keyboard } = this.page;
    for (const { key, text, modifiers } of strokes) {
      const chord = [...MODIFIERS.filter((_, bit) => modifiers & (1 << bit)), key].join('+');
      await this.#unlessDialog(() => (text === key && !modifiers ? keyboard.type(text) : keyboard.press(chord)));
    }
  }

  insertText(text: string): Promise<void> {
    return this.#unlessDialog(() => this.page.keyboard.insertText(text));
  }

  evaluate(expression: string): Promise<unknown> {
    return this.#unlessDialog(() => this.page.mainFrame().evaluate(expression));
  }

  evaluateOn(ref: Ref, functionSource: string): Promise<unknown> {
    return this.#unlessDialog(() => this.#frameOf(ref).evaluate(`(${functionSource})(${elementAt(ref)})`));
  }

  async navigate(url?: string): Promise<void> {
    await (url ? this.page.goto(url, PARSED) : this.page.reload(PARSED));
  }

  /** A spec has no forbidden addresses, and each of its tabs starts on a blank page. */
  async back(): Promise<boolean> {
    if (this.dialog) await this.answerDialog(false);
    await this.page.goBack(PARSED);
    return this.url.startsWith('http');
  }

  async answerDialog(accept: boolean): Promise<void> {
    const reply = this.dialog?.reply;
    this.dialog = undefined;
    await (accept ? this.#openDialog?.accept(reply) : this.#openDialog?.dismiss());
  }

  async setFiles(paths: string[], to: Ref | { open: () => Promise<void> }): Promise<void> {
    if (typeof to === 'string') return (await this.#frameOf(to).evaluateHandle(elementAt(to))).setInputFiles(paths);
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), to.open()]);
    await chooser.setFiles(paths);
  }

  pause(ms: number): Promise<void> {
    return sleep(ms);
  }

  /** Answers requests in the server's place; the last mock that fits wins. */
  async intercept(mocks: Mock[]): Promise<void> {
    const isRouted = this.#mocks !== undefined;
    this.#mocks = mocks;
    if (isRouted) return;
    await this.page.route(
      () => true,
      (route) => {
        const mock = this.#mocks?.findLast(({ matches }) => matches(route.request().method(), route.request().url()));
        if (!mock) return route.fallback();
        const { status, body, contentType } = mock;
        return status === 0 ? route.abort() : route.fulfill({ status, body, contentType });
      },
    );
  }

  #frameOf(nameOrRef: string): PlaywrightFrame {
    const frame = this.#frames.get(nameOrRef.split(':')[0] ?? '');
    if (!frame) throw new Stale();
    return frame;
  }

  /** A native dialog blocks whatever is asked of the page until it is answered. */
  #unlessDialog<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.dialog) return Promise.reject(new DialogOpen(this.dialog));
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      work()
        .then(resolve, (error) => reject(GONE.test(String(error)) ? new Stale() : error))
        .finally(() => this.#waiting.delete(reject));
    });
  }

  #onDialog(dialog: PlaywrightDialog): void {
    const type = dialog.type();
    if (type === 'confirm' || type === 'prompt') {
      this.#openDialog = dialog;
      this.dialog = { type, message: dialog.message() };
      for (const reject of this.#waiting) reject(new DialogOpen(this.dialog));
      return;
    }
    if (type === 'alert') this.journal.add({ kind: 'alert', text: dialog.message() });
    dialog.accept().catch(() => {});
  }

  #watchRequests(): void {
    const { page } = this;
    const exchanges = new WeakMap<PlaywrightRequest, Exchange>();
    page.on('request', (request) => {
      const type = TYPES.find((one) => one.toLowerCase() === request.resourceType());
      if (!type) return;
      const started = { method: request.method(), url: request.url(), type, headers: request.headers() };
      const fetchReply = () =>
        request
          .response()
          .then((response) => response?.text())
          .catch(() => undefined);
      const exchange = new Exchange({ ...started, fetchReply }, this.journal.redactor);
      exchange.setBody(request.postData() ?? undefined);
      exchange.streams = type === 'EventSource';
      exchanges.set(request, exchange);
      this.traffic.add(exchange);
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#navigation = request;
    });
    page.on('response', (response) => {
      const exchange = exchanges.get(response.request());
      if (exchange) Object.assign(exchange, { status: response.status(), respondedAt: performance.now() });
    });
    page.on('requestfinished', (request) => exchanges.get(request)?.end());
    page.on('requestfailed', (request) => {
      if (request === this.#navigation) this.#navigation = undefined;
      const exchange = exchanges.get(request);
      const reason = request.failure()?.errorText;
      if (exchange && exchange.status === undefined)
        Object.assign(exchange, { status: 0, failure: reason === 'net::ERR_ABORTED' ? 'cancelled' : reason });
      exchange?.end();
    });
    page.on('domcontentloaded', () => {
      this.#navigation = undefined;
      this.journal.add({ kind: 'document', text: page.url() });
    });
  }
}

const elementAt = (ref: Ref) => `webscope.elementOf(${JSON.stringify(ref)})`;

/** Runs in the page. */
const refInPage = (element: unknown, frame: string): unknown => Object(globalThis).webscope.refOf(frame, element);
