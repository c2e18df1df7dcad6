// Chrome cannot intercept a WebSocket's messages, so while a guard is on, the page's `send` asks first.
import { WAITS } from '../../page/waits.ts';
import type { Session } from '../connection.ts';
import { socketAddress } from './sockets.ts';
import type { Worlds } from './worlds.ts';

const ASK = 'webscopeAsk';

interface Socket {
  url: string;
  readyState: number;
  send(data: unknown): void;
  close(...args: unknown[]): void;
}

interface Gate {
  shut(): void;
  open(): void;
  answer(passes: boolean): void;
}

interface Scope {
  WebSocket: { prototype: Socket };
  webscopeAsk(question: string): void;
  webscopeGate?: Gate;
}

/** Sent to the page as text, so it may name nothing outside itself. What waits behind a question keeps its order. */
function gateIn(scope: Scope, patienceMs: number): Gate {
  const { prototype } = scope.WebSocket;
  const queue: { go(): void; asks: boolean }[] = [];
  let own: Pick<Socket, 'send' | 'close'> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const inTurn = (go: () => void) => (queue.length > 0 ? void queue.push({ go, asks: false }) : go());
  const gate: Gate = {
    shut() {
      if (own) return;
      const { send, close } = prototype;
      own = { send, close };
      prototype.send = function (data) {
        const go = () => send.call(this, data);
        if (typeof data !== 'string' || this.readyState !== 1) return inTurn(go);
        queue.push({ go, asks: true });
        scope.webscopeAsk(JSON.stringify([this.url, data]));
        // With nobody left to answer, the page gets its socket back.
        timer ??= setTimeout(() => {
          gate.open();
          while (queue.length > 0) gate.answer(false);
        }, patienceMs);
      };
      prototype.close = function (...args) {
        inTurn(() => close.apply(this, args));
      };
    },
    open() {
      Object.assign(prototype, own);
      own = undefined;
    },
    answer(passes) {
      const asked = queue.shift();
      if (passes) asked?.go();
      while (queue[0] && !queue[0].asks) queue.shift()?.go();
      if (queue.length === 0) timer = void clearTimeout(timer);
    },
  };
  return gate;
}

const SHUT = `(globalThis.webscopeGate ??= (${gateIn})(globalThis, ${WAITS.socketVerdict})).shut()`;
const OPEN = 'globalThis.webscopeGate?.open()';

/** Keeps the messages that a rule forbids from leaving a tab's pages. */
export class SocketGate {
  /** The script that shuts the gate in each new document. */
  readonly #scripts = new WeakMap<Session, Promise<{ identifier: string }>>();

  constructor(
    private readonly worlds: Worlds,
    private readonly holds: (url: string, text: string) => boolean,
  ) {}

  watch(session: Session): void {
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId: contextId }) => {
      if (name !== ASK) return;
      session.post('Runtime.evaluate', { expression: `webscopeGate.answer(${this.#passes(payload)})`, contextId });
    });
  }

  async apply(session: Session, isShut: boolean): Promise<void> {
    const script = this.#scripts.get(session);
    if (isShut === (script !== undefined)) return;
    if (script) {
      this.#scripts.delete(session);
      script.then((added) => session.post('Page.removeScriptToEvaluateOnNewDocument', added)).catch(() => {});
    } else {
      session.post('Runtime.addBinding', { name: ASK });
      const adding = session.send('Page.addScriptToEvaluateOnNewDocument', { source: SHUT });
      adding.catch(() => {});
      this.#scripts.set(session, adding);
    }
    const expression = isShut ? SHUT : OPEN;
    const frames = this.worlds.ofApp().filter((frame) => frame.session === session);
    // A frame may go at any moment.
    await Promise.allSettled(
      frames.map(({ uniqueContextId }) => session.send('Runtime.evaluate', { expression, uniqueContextId })),
    );
  }

  /** The page's own scripts can call the binding too, with anything. */
  #passes(question: string): boolean {
    try {
      const [url, text] = JSON.parse(question);
      return !this.holds(socketAddress(url), text);
    } catch {
      return false;
    }
  }
}
