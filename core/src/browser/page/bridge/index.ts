// The module that a snippet imports. It runs among the app's own scripts, and does what Node orders.
import { agent } from '../agent.ts';
import type { Primitives } from '../protocol.ts';
import { startReporting } from '../report.ts';
import { announceFocus } from './focus.ts';
import { insertText, keys } from './keyboard.ts';
import { watchNavigation } from './navigation.ts';
import { connect, disconnect, plainFetch, tell } from './outbox.ts';
import { pointer } from './pointer.ts';
import type { Commands, Order } from './protocol.ts';
import { captureRequests, intercept, replyOf, watchForUnfollowed } from './requests.ts';
import { mentionFrames, watchSurroundings } from './surroundings.ts';

const INSTALLED = Symbol.for('webscope.bridge');

const commands: Commands = {
  ask(frame, primitive, args) {
    if (primitive === 'glance') mentionFrames();
    return agent.call(frame, primitive as keyof Primitives, args);
  },
  load: async (address) => void (await import(address)),
  apply: (functionSource, ref) => compile(functionSource)(ref && agent.elementOf(ref)),
  ...{ pointer, keys, insertText, intercept, replyOf },
};

function compile(functionSource: string): (element: unknown) => unknown {
  try {
    return new Function(`return ${functionSource}`)();
  } catch (error) {
    if (!(error instanceof EvalError)) throw error;
    throw new Error("The page's content security policy blocks eval, which this action needs in a snippet.");
  }
}

/** Every snippet imports a copy of this module, and the first serves the document for good. */
export default function start(): Promise<string> {
  const page = window as { [INSTALLED]?: (address: string) => Promise<string> };
  page[INSTALLED] ??= install();
  return page[INSTALLED](import.meta.url);
}

function install(): (address: string) => Promise<string> {
  const documentId = Math.random().toString(36).slice(2);
  let turn = Promise.resolve('');
  captureRequests();
  startReporting((event) => tell({ kind: 'event', event }));
  return (address) => {
    const next = () => run(address, documentId);
    turn = turn.then(next, next);
    return turn;
  };
}

async function run(address: string, documentId: string): Promise<string> {
  const over = new AbortController();
  const { signal } = over;
  const response = await plainFetch(address, { method: 'POST', body: documentId, signal });
  if (!response.ok) return `UNSURE ${await response.text()}`;
  return new Promise((resolve) => {
    const finish = (text: string) => {
      if (signal.aborted) return;
      over.abort();
      disconnect();
      intercept(false);
      resolve(text);
    };
    const broken = (reason: string) => finish(`UNSURE ${reason} The action may be half done.`);
    announceFocus(signal);
    watchForUnfollowed(new URL('/', address).href, signal);
    watchSurroundings(signal);
    watchNavigation(signal, finish);
    const obey = (order: Order) => {
      if ('channel' in order) connect(order.channel, broken);
      else if ('text' in order) finish(order.text);
      else void execute(order);
    };
    const cut = () => broken('The connection to Webscope broke.');
    readOrders(response, obey).then(cut, cut);
  });
}

async function readOrders({ body }: Response, obey: (order: Order) => void): Promise<void> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (rest + part.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) obey(JSON.parse(line));
  }
}

async function execute({ id, command, args }: Extract<Order, { id: number }>): Promise<void> {
  try {
    tell({ kind: 'result', id, value: await Reflect.apply(commands[command], undefined, args) });
  } catch (error) {
    tell({ kind: 'result', id, error: String(error) });
  }
}
