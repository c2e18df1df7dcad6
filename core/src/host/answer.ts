import { type Answer, count, type Reply, type Verdict, worstOf } from '../api/answers.ts';

export const CHARACTERS_PER_TOKEN = 4;

export function toAnswer(reply: Reply): Answer {
  if (typeof reply === 'string') return { text: reply };
  if (isAnswer(reply)) return reply.verdict ? { ...reply, isError: reply.verdict !== 'PASS' } : reply;
  if (reply === undefined) return { text: 'No value.' };
  return { text: JSON.stringify(reply, (_, value) => (typeof value === 'bigint' ? String(value) : value)) ?? '' };
}

/** The verdict of several answers together. A failure that has none shows no defect; with no check, there is none. */
export function jointVerdict(answers: Answer[]): Verdict | undefined {
  const verdicts = answers.flatMap(({ verdict, isError }) => verdict ?? (isError ? 'UNSURE' : []));
  return verdicts.length > 0 ? worstOf(verdicts) : undefined;
}

/** For a reader that gets nothing but text: a failure's starts with its verdict. */
export function ledByVerdict({ text, isError, verdict = 'UNSURE' }: Answer, subject = ''): string {
  return !isError || text.startsWith(`${verdict} `) ? text : `${verdict} ${subject}${text}`;
}

const ANSWER_KEYS = ['text', 'isError', 'verdict', 'images', 'more', 'isMasked', 'digest'];

// Data that merely has a `text` key among others is still data.
const isAnswer = (reply: Reply): reply is Answer =>
  typeof Object(reply).text === 'string' && Object.keys(Object(reply)).every((key) => ANSWER_KEYS.includes(key));

/** Cuts text to `limit` characters, at a line's end where it can, and says what is missing and how to get it. */
export function cutToLimit(text: string, limit: number, more = 'Ask for less, or raise token_limit.'): string {
  if (text.length <= limit) return text.toWellFormed();
  const notice = (missing: string) =>
    `\n[cut: ${count(missing.split('\n').length, 'more line')}, ${missing.length} characters. ${more.slice(0, 200)}]`;
  const room = Math.max(0, limit - notice(text).length);
  const lineEnd = text.lastIndexOf('\n', room);
  const atLineEnd = lineEnd > room / 2;
  const kept = text.slice(0, atLineEnd ? lineEnd : room).replace(/[\uD800-\uDBFF]$/, '');
  return (kept + notice(text.slice(kept.length + (atLineEnd ? 1 : 0)))).toWellFormed();
}
