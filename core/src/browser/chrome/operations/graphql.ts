// GraphQL sends reads and writes to one address, and answers a refusal with 200.
import type { FieldNode, OperationDefinitionNode } from 'graphql';
import { parse } from 'graphql/language/parser.js';
import { getOperationAST } from 'graphql/utilities/getOperationAST.js';
import { valueFromASTUntyped } from 'graphql/utilities/valueFromASTUntyped.js';
import type { Operation } from '../../../api/requests.ts';
import { fieldsOf, parseJson, textsIn } from '../bodies.ts';
import { messagesOf } from './errors.ts';

interface Call {
  name: string;
  isRead: boolean;
  /** What it asks for at its root, such as `deleteTeam`, with the variables put into the arguments. */
  fields: { name: string; args: unknown }[];
}

/** A body with any other part, such as a saved search's `name`, only holds a query as data. */
const PARTS = ['query', 'variables', 'operationName', 'extensions', 'documentId'];
const KEY_NAME = /^_?(ids?|pk|uuid|nodeId)$/i;
const WRAPPER = /^(input|data|where|filter|pk_columns|payload|params)$/;

export function graphqlOperation(sent: unknown): Operation | undefined {
  const calls = callsIn(sent);
  if (!calls) return undefined;
  const isRead = calls.every((call) => call.isRead);
  return {
    name: calls.flatMap((call) => (call.isRead && !isRead ? [] : call.name)).join('+'),
    isRead,
    errorsIn: (reply) => [reply].flat().flatMap((result) => errorsOf(result, isRead)),
  };
}

/** The ids of the records that its mutations name. Nothing when it is not GraphQL. */
export const graphqlKeys = (sent: unknown): string[] | undefined =>
  callsIn(sent)?.flatMap(({ isRead, fields }) =>
    isRead ? [] : fields.flatMap(({ name, args }) => keysOf(name, args)),
  );

/** One call, a batch, or an upload, which has them as JSON under `operations`. */
function callsIn(sent: unknown): Call[] | undefined {
  const { operations, map } = fieldsOf(sent);
  const calls = [typeof operations === 'string' && map ? parseJson(operations) : sent].flat().map(callOf);
  return calls.length > 0 && calls.every((call) => call !== undefined) ? calls : undefined;
}

function callOf(body: unknown): Call | undefined {
  const { query, operationName, variables, extensions, documentId } = fieldsOf(body);
  if (!Object.keys(fieldsOf(body)).every((part) => PARTS.includes(part))) return undefined;
  const given = typeof operationName === 'string' && operationName ? operationName : undefined;
  const values = fieldsOf(typeof variables === 'string' ? parseJson(variables) : variables);
  const definition = definitionIn(query, given);
  if (!definition) {
    // The text of a persisted operation is on the server, so it may well be a mutation.
    const name = given ?? 'GraphQL';
    const isGraphql = given || documentId || fieldsOf(extensions).persistedQuery;
    return isGraphql ? { name, isRead: false, fields: [{ name, args: values }] } : undefined;
  }
  const fields = definition.selectionSet.selections.map((field) => ({
    name: field.kind === 'InlineFragment' ? '' : field.name.value,
    args: field.kind === 'Field' ? argumentsOf(field as FieldNode, values) : values,
  }));
  const name = definition.name?.value ?? fields.map((field) => field.name).join('+');
  return { name, isRead: definition.operation !== 'mutation', fields };
}

function definitionIn(query: unknown, name: string | undefined): OperationDefinitionNode | undefined {
  try {
    return (typeof query === 'string' && getOperationAST(parse(query, { noLocation: true }), name)) || undefined;
  } catch {
    return undefined;
  }
}

const argumentsOf = (field: FieldNode, variables: Record<string, unknown>) =>
  Object.fromEntries(
    field.arguments?.map(({ name, value }) => [name.value, valueFromASTUntyped(value, variables)]) ?? [],
  );

/** `teamId` names the record in `deleteTeam`, and only its parent in `addTeamMember` or `updatePlayer`. */
function keysOf(field: string, args: unknown): string[] {
  const ownName = `${field.replace(/^[A-Z]?[a-z]+_?/, '').replace(/_/g, '')}id`.toLowerCase();
  const nounFirst = `${field.replace(/(Update|Delete|Remove)$/, '')}id`.toLowerCase();
  return Object.entries(fieldsOf(args)).flatMap(([name, value]) => {
    if (KEY_NAME.test(name) || [ownName, nounFirst].includes(name.replace(/_/g, '').toLowerCase()))
      return textsIn(value);
    return WRAPPER.test(name) ? [value].flat().flatMap((inner) => keysOf(field, inner)) : [];
  });
}

/** Many schemas put what the user did wrong into the mutation's own result. */
function errorsOf(result: unknown, isRead: boolean): string[] {
  const { data, errors } = fieldsOf(result);
  const payloads = isRead ? [] : Object.values(fieldsOf(data)).map(fieldsOf);
  return [errors, ...payloads.map((payload) => payload.userErrors ?? payload.errors)].flatMap(messagesOf);
}
