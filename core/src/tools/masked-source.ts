import type { Reply } from '../api/answers.ts';
import { toAnswer } from '../host/answer.ts';
import type { Call } from '../host/call.ts';

/** A secret may be a plain word that code uses too, and an agent would copy its stars into an edit. */
export function notingMasks(call: Call, quotedSource: Reply): Reply {
  const { text } = toAnswer(quotedSource);
  if (call.host.secrets.mask(text) !== text) {
    call.notes.add("*** hides text that equals a secret's value; the file itself differs there.");
  }
  return quotedSource;
}
