import { z } from 'zod';
import { count } from '../../../api/answers.ts';
import { defineAction } from '../../actions/action.ts';
import { words } from '../../actions/arguments.ts';
import { describeRequest } from '../../actions/report.ts';
import { labelled, listOf, quote } from '../../actions/wording.ts';
import { isEmpty } from '../form.ts';
import { TrialForm } from './trial-form.ts';

export const emptySubmit = defineAction({
  description: "Submits the open form unfilled: each field's error, and whether a request left",
  usage: '[button?]',
  writes: true,
  args: z.tuple([words.optional()]),
  async run(driver, [button]) {
    const form = await TrialForm.open(driver);
    const { write, fieldErrors, disabled, told, effect, held, left } = await form.guard.during(() =>
      form.submit(button),
    );
    const isHeld = held.length > 0 && (!write || write.simulated);
    const silent = form.fields.filter(
      (field) => field.required && isEmpty(field) && !fieldErrors.some(({ label }) => label === field.label),
    );
    const sent = isHeld ? `${listOf(held, 3)} held` : write ? await describeRequest(driver, write) : 'no request sent';
    return [
      `emptySubmit: ${disabled ? told : `${count(fieldErrors.length, 'field error')}, ${sent}`}`,
      ...fieldErrors.map(({ label, message }) => `${label}: ${quote(message)}`),
      ...labelled(
        'required, with no error',
        silent.map(({ label }) => label),
      ),
      ...labelled(
        'already had a value',
        form.fields.filter((field) => !isEmpty(field)).map(({ label }) => label),
      ),
      // What a page says of a request that was held is not the server's word.
      ...(isHeld ? [`? ${form.doubt}`] : labelled('notices', effect?.notices.map((notice) => quote(notice)) ?? [])),
      ...(left ? [`left: ${left}`] : []),
    ].join('\n');
  },
});
