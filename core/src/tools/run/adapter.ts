import { type Answer, fail } from '../../api/answers.ts';
import type { Adapter } from '../../api/definition.ts';
import { messageOf } from '../../api/errors.ts';
import { jointVerdict, toAnswer } from '../../host/answer.ts';
import type { Call } from '../../host/call.ts';
import type { Registered } from '../../host/registry.ts';

/** Runs an adapter once for each folder that its pack is listed with. */
export async function runAdapter(call: Call, adapter: Registered<Adapter>, args: string[]): Promise<Answer> {
  const { definition, owners } = adapter;
  const answers: (Answer & { dir: string })[] = [];
  for (const owner of owners) {
    let answer: Answer;
    try {
      answer = toAnswer(await definition.run(call.contextFor(owner), args));
    } catch (error) {
      // A plain Error is the adapter's word to the agent; anything else is a fault in the plugin.
      const deliberate = error instanceof Error && error.name === 'Error';
      answer = fail(deliberate ? error.message : `Plugin ${owner.plugin.name} failed: ${messageOf(error)}`);
    }
    // An audit that found nothing among missing facts has not passed.
    if (call.incomplete && answer.verdict === 'PASS') answer = { ...answer, verdict: undefined };
    if (owners.length === 1) return answer;
    answers.push({ ...answer, dir: owner.dir });
  }
  const isJudged = answers.every(({ verdict }) => verdict) || answers.some(({ verdict }) => verdict === 'FAIL');
  return {
    verdict: isJudged ? jointVerdict(answers) : undefined,
    text: answers.map(({ dir, text }) => `[${dir}] ${text}`).join('\n'),
    isError: answers.some(({ isError }) => isError),
    images: answers.flatMap(({ images = [] }) => images),
    more: answers.find(({ more }) => more)?.more,
  };
}
