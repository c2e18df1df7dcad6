// The page's messages to Node, in order. Between two snippets they wait here.
import type { Answers, Message, Question } from './protocol.ts';

const MOST_WAITING_CHARACTERS = 2_000_000;

/** The bridge's own traffic must not pass through its capture. */
export const plainFetch = fetch.bind(window);
export const { open: plainOpen, send: plainSend } = XMLHttpRequest.prototype;

const waiting: { number: number; json: string }[] = [];
let numbered = 0;
let line: { address: string; onBroken(reason: string): void } | undefined;
let isSending = false;

export function connect(address: string, onBroken: (reason: string) => void): void {
  line = { address, onBroken };
  tell({ kind: 'ready' });
}

export function disconnect(): void {
  line = undefined;
}

export function tell(message: Message): void {
  const number = ++numbered;
  waiting.push({ number, json: JSON.stringify({ ...message, number, at: performance.now(), url: location.href }) });
  if (line) queueMicrotask(flush);
  else while (waiting.reduce((sum, { json }) => sum + json.length, 0) > MOST_WAITING_CHARACTERS) waiting.shift();
}

export const caveat = (text: string): void => tell({ kind: 'caveat', text });

/** Blocks the page until Node answers, as a native dialog would. Gives nothing when no snippet is running. */
export function ask<Asked extends Question>(question: Asked): Answers[Asked['kind']] | undefined {
  if (!line) return undefined;
  const request = new XMLHttpRequest();
  try {
    plainOpen.call(request, 'POST', line.address, false);
    plainSend.call(request, batch(question));
    if (request.status === 404) return undefined;
    const answer = JSON.parse(request.responseText);
    waiting.length = 0;
    return answer;
  } catch {
    line.onBroken('Webscope did not answer the page.');
    return undefined;
  }
}

const batch = (question?: Question) =>
  `{"now":${performance.now()},"messages":[${waiting.map(({ json }) => json)}],"question":${JSON.stringify(question ?? null)}}`;

async function flush(): Promise<void> {
  if (isSending || !line || waiting.length === 0) return;
  const [{ address, onBroken }, last] = [line, numbered];
  isSending = true;
  const response = await plainFetch(address, { method: 'POST', body: batch() }).catch(() => undefined);
  const text = await response?.text().catch(() => undefined);
  isSending = false;
  // The server has just ended this snippet, so the messages are kept for the next.
  if (response?.status === 404) {
    if (line?.address === address) disconnect();
  } else {
    while (waiting[0] && waiting[0].number <= last) waiting.shift();
    if (!response?.ok) onBroken(text ?? 'The connection to Webscope broke.');
  }
  void flush();
}
