// What a WebSocket message says, by the shapes that most protocols share.
import type { Operation } from '../../../api/requests.ts';
import { fieldsOf, isTree, parseJson } from '../bodies.ts';
import { messagesOf } from './errors.ts';
import { graphqlOperation } from './graphql.ts';

/** Stands where a request has its method. */
export const MESSAGE = 'WS';

export interface Message {
  operation: Operation;
  /** Its values, out of their envelope. */
  content: unknown;
  /** The envelope's own `id`, which a reply may repeat. */
  id?: unknown;
}

const NAMING = ['action', 'op', 'cmd', 'command', 'event', 'method', 'type', 'target', 'msg'];
/** An envelope of such a name leaves the naming to what is in it. */
const UNTELLING = ['message', 'event'];
const ENVELOPES = ['payload', 'params', 'arguments', 'args', 'data', 'value'];
const HEARTBEAT = /^(\w+:)?(ping|pong|heartbeat|keep-?alive|ka)$/i;
const READING =
  /^(get|fetch|load|search)(?![a-z])|(^|[.:/])(list|get|find)$|^(phx_(join|leave)|(\w+:)?(un)?sub(scribe)?|auth(enticate)?|connect(ion_init)?|hello)$/;

/** A frame's JSON, without the digits that come before it or the record separator after it in some protocols. */
const unframed = (text: string): unknown =>
  parseJson(text.replace(/^\d+(\/[^,]*,)?\d*(?=[[{])/, '').split('\x1e')[0] ?? '') ?? text;

/** Nothing for a heartbeat. */
export function readMessage(text: string): Message | undefined {
  const frame = unframed(text);
  const content = contentOf(frame);
  const outer = nameIn(frame);
  const name = (outer && UNTELLING.includes(outer) ? nameIn(content) : outer) ?? outer ?? '';
  const isBare = typeof frame === 'string' ? HEARTBEAT.test(frame) || /^\d*(probe)?$/.test(frame) : !isTree(frame);
  const saysNothing = isTree(frame) && Object.entries(frame).every(([key, value]) => key === 'type' && Number(value));
  if (isBare || saysNothing || HEARTBEAT.test(name)) return undefined;
  const graphql = graphqlOperation(content);
  // A socket.io packet of type 40 only connects.
  const isRead = READING.test(name) || text.startsWith('40');
  const errorsIn = (replies: unknown) => {
    const [reply] = [replies].flat();
    const { payload } = fieldsOf(reply);
    const refusal = refusalIn(reply);
    return refusal.length > 0 ? refusal : (graphql?.errorsIn?.(payload) ?? []);
  };
  return { operation: { name, isRead, ...graphql, errorsIn }, content, id: fieldsOf(frame).id };
}

/** What the server said, as data. Nothing for a heartbeat. */
export const readReply = (text: string): unknown => (readMessage(text) ? unframed(text) : undefined);

/** In a list, as in `["save", {…}]`, the name comes last before the values. */
function nameIn(frame: unknown): string | undefined {
  const values = Array.isArray(frame) ? frame.findIndex(isTree) : -1;
  const candidates = Array.isArray(frame)
    ? [frame[0], ...frame.slice(0, Math.max(values, 0)).reverse()]
    : NAMING.map((key) => fieldsOf(frame)[key]);
  return candidates.find((one): one is string => typeof one === 'string' && /^[a-z$_][\w$:./-]{0,59}$/i.test(one));
}

/** The envelope's fields and those inside it, whose `id` wins: the outer one then only numbers the message. */
function contentOf(frame: unknown): unknown {
  if (Array.isArray(frame)) {
    const inner = frame.find(isTree);
    // `["delete", 7]`
    const id = nameIn([frame[0]]) && !isTree(frame[1]) && /\d/.test(String(frame[1])) ? frame[1] : undefined;
    return id === undefined ? (inner ? contentOf(inner) : frame) : { id, ...fieldsOf(contentOf(inner)) };
  }
  if (!isTree(frame)) return frame;
  const { jsonrpc, id, ...rest } = frame;
  const own = jsonrpc ? rest : frame;
  const opened = (value: unknown) => (typeof value === 'string' ? parseJson(value) : value);
  const key = ENVELOPES.find((name) => isTree(opened(own[name])));
  if (!key) return own;
  const { [key]: inside, ...outer } = own;
  const inner = contentOf(opened(inside));
  if (graphqlOperation(inner)) return inner;
  return Array.isArray(inner) ? own : { ...outer, ...fieldsOf(inner) };
}

function refusalIn(reply: unknown): string[] {
  const fields = fieldsOf(Array.isArray(reply) ? reply.find(isTree) : reply);
  const { error, errors, status, ok, success, message, payload, response } = fields;
  const stated = messagesOf(error ?? errors);
  const isRefusal = nameIn(reply) === 'error' || status === 'error' || ok === false || success === false;
  if (stated.length > 0 || !isRefusal) return stated;
  const reasons = messagesOf(message ?? payload ?? response);
  return reasons.length > 0 ? reasons : ['error'];
}
