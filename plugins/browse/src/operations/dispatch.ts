import { BrowseError } from '../errors.ts';
import { DEFAULT_SESSION, type Pool } from '../session/pool.ts';
import type { Session } from '../session/session.ts';
import { readInput } from './arguments.ts';
import { perform } from './perform.ts';
import { type Name, OPERATIONS, type Operation, sessionId } from './table.ts';

/** Runs an operation on a server, in the session that `session_id` names. */
export async function dispatch(
  pool: Pool,
  name: Name,
  { session_id: snake, sessionId: camel, ...given }: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<{ result: object; session?: Session }> {
  const stated = snake ?? camel ?? undefined;
  const { data: id = DEFAULT_SESSION, error } = sessionId.safeParse(typeof stated === 'number' ? `${stated}` : stated);
  if (error) throw new BrowseError('INVALID_PARAM', 'session_id must be text of 1 to 200 characters.');
  if (name === 'session_list') return { result: { count: pool.size, sessions: pool.list() } };
  if (name === 'session_close') {
    const ids = readInput(name, given).all ? pool.list().map(({ session_id }) => session_id) : [id];
    const existed = await Promise.all(ids.map((one) => pool.closeSession(one)));
    return { result: { closed: ids.filter((_, index) => existed[index]) } };
  }
  const { opens = false } = OPERATIONS[name] as Operation;
  return pool.use(id, opens, async (session) => ({ result: await perform(session, name, given, signal), session }));
}
