import { type ActionContext, type Answer, count, fail, type SeenRequest } from 'webscope/plugin';
import type { PythonContext } from '../options.ts';
import { readDebugReply } from './debug-reply.ts';
import { projectFrames } from './frames.ts';

const MOST_SHOWN = 3;
const LONGEST_MESSAGE = 400;

const isServerError = ({ status = 0 }: SeenRequest) => status >= 500;

export async function traceback(context: ActionContext & PythonContext, [action, ...args]: unknown[]): Promise<Answer> {
  if (action === undefined) {
    const last = context.traffic().findLast(isServerError);
    return {
      text: last
        ? await explain(last, context)
        : 'No request has had a 5xx reply. To cause one: traceback ["press", "Save"].',
    };
  }
  if (typeof action !== 'string')
    return fail('traceback takes an action and its arguments, such as ["press", "Save"].');
  const explained: Promise<string>[] = [];
  const answer = await context.runAction(action, args, {
    // Chrome drops a reply when the page moves on, so each is read straight after its step.
    async afterStep({ requests }) {
      explained.push(...requests.filter(isServerError).map((request) => explain(request, context)));
      await Promise.all(explained);
    },
  });
  if (explained.length === 0) return { ...answer, text: `No 5xx reply.\n${answer.text}` };
  const distinct = [...new Set(await Promise.all(explained))];
  const hidden = distinct.length - MOST_SHOWN;
  const lines = [...distinct.slice(0, MOST_SHOWN), ...(hidden > 0 ? [`and ${count(hidden, 'more failure')}`] : [])];
  return { text: lines.join('\n'), verdict: 'FAIL' };
}

async function explain(request: SeenRequest, context: PythonContext): Promise<string> {
  const opening = `${request.method} ${new URL(request.url).pathname} ${request.status}`;
  const body = await request.readReply();
  if (body === undefined) return `${opening}: Chrome no longer holds the reply. Run the action again under traceback.`;
  const failure = readDebugReply(body);
  if (!failure) {
    return `${opening}: the reply has no traceback. Turn on DEBUG in Django, --debug in Flask or debug=True in FastAPI.`;
  }
  const frames = await projectFrames(failure.frames, context);
  return [`${opening} ${failure.exception.slice(0, LONGEST_MESSAGE)}`, ...frames].join('\n');
}
