// What a request stands for, where its method and address do not say.
import { messageOf } from '../../../api/errors.ts';
import type { Operation, RawRequest, RequestHooks } from '../../../api/requests.ts';
import { fieldsOf, parseJson } from '../bodies.ts';
import { messagesOf } from './errors.ts';
import { graphqlOperation } from './graphql.ts';

/** The packs are asked first, and then the rules that hold on any stack. */
export function operationOf(request: RawRequest, packs: RequestHooks[]): Operation | undefined {
  for (const pack of packs) {
    try {
      const operation = pack.operationOf?.(request);
      if (operation) return operation;
    } catch (error) {
      return { name: `(a pack failed to read it: ${messageOf(error)})` };
    }
  }
  if (request.method !== 'POST') return undefined;
  return graphqlOperation(request.sent) ?? jsonRpcCall(request.sent) ?? serverAction(request.headers);
}

function jsonRpcCall(sent: unknown): Operation | undefined {
  const calls = [sent].flat().map(fieldsOf);
  if (calls.length === 0 || !calls.every(({ jsonrpc, method }) => jsonrpc && method)) return undefined;
  return {
    name: calls.map(({ method }) => method).join('+'),
    errorsIn: (reply) => [reply].flat().flatMap((result) => messagesOf(fieldsOf(result).error)),
  };
}

/** It is posted to the page's own address, and a header such as `next-action` says which function is meant. */
function serverAction(headers: RawRequest['headers']): Operation | undefined {
  const [, id] = Object.entries(headers).find(([name]) => name.endsWith('-action')) ?? [];
  if (!id) return undefined;
  return {
    name: `action ${/#(\w+)$/.exec(id)?.[1] ?? id.replace(/^([\da-f]{8})[\da-f]+$/, '$1')}`,
    errorsIn: actionErrors,
  };
}

/** The reply is rows of a stream. Row 0 points at the action's result, which starts with `E` if it threw. */
function actionErrors(reply: unknown): string[] {
  const row = /^0:\{"a":"\$@([\da-f]+)"/m.exec(String(reply))?.[1];
  const [, threw, json = ''] = (row && new RegExp(`^${row}:(E?)(\\{.*)$`, 'm').exec(String(reply))) || [];
  const { digest, message, error, errors } = fieldsOf(parseJson(json));
  if (threw) return /^[A-Z_]*REDIRECT/.test(String(digest)) ? [] : [String(message ?? 'it threw')];
  // The stream spells `undefined` as "$undefined".
  return [error, errors].flatMap(messagesOf).filter((text) => !text.startsWith('$'));
}
