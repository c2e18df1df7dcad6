import type { Answer, Context } from 'webscope/plugin';
import { callOf, DEFAULT_COLS, type Host, useProjectWords } from '../../../../core/src/entries/for-browse.ts';
import type { BrowseInput } from '../index.ts';
import { operationNamed, usageOf } from '../operations/arguments.ts';
import { dispatch } from '../operations/dispatch.ts';
import { type Name, operations } from '../operations/table.ts';
import { describe } from '../operations/wording.ts';
import { poolOf } from '../settings.ts';

const sessionsOf = ({ settings }: Host) => poolOf(settings, {}, DEFAULT_COLS);

async function answer(context: Context, name: Name, given: Record<string, unknown>, briefly: boolean): Promise<Answer> {
  const { host } = callOf(context);
  useProjectWords(host);
  const { result, session } = await dispatch(host.service(sessionsOf), name, given, context.signal);
  if (name === 'screenshot' && 'screenshot' in result)
    return { text: 'The view.', images: [{ mimeType: 'image/png', base64: String(result.screenshot) }] };
  return describe(name, result, session, briefly);
}

export const gridTool = (context: Context, name: Name, given: Record<string, unknown>): Promise<Answer> =>
  answer(context, name, given, false);

export async function browseTool(context: Context, { action, args, ...session }: BrowseInput): Promise<Answer> {
  if (action !== 'help') return answer(context, operationNamed(action), { ...args, ...session }, true);
  const lines = operations.flatMap(([name, { description, httpOnly }]) =>
    httpOnly ? [] : `${usageOf(name)}: ${description}`,
  );
  return {
    text: ['browse {action, args?, session_id?}. Acting steps take retries and retry_delay_ms.', ...lines].join('\n'),
  };
}
