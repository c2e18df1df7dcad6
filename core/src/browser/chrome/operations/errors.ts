import { fieldsOf, isTree } from '../bodies.ts';

/** The words of an `error` or `errors` field: a text, an object with a `message`, or a list or map of those. */
export function messagesOf(errors: unknown): string[] {
  if (!isTree(errors)) return errors ? [errors === true ? 'error' : String(errors)] : [];
  const { message, messages, reason } = fieldsOf(errors);
  const own = message ?? messages ?? reason;
  return own ? messagesOf(own) : Object.values(errors).flatMap(messagesOf);
}
