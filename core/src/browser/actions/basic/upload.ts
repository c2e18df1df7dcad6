import { basename } from 'node:path';
import { z } from 'zod';
import { readableFile } from '../../../project/shared-files.ts';
import { defineAction } from '../action.ts';
import { words } from '../arguments.ts';
import { step } from '../effect.ts';
import { receiverOf } from '../receiver.ts';
import { answerWith } from '../report.ts';
import { quote } from '../wording.ts';

export const upload = defineAction({
  description: 'Gives a file to a file input, or to the chooser that a button opens',
  usage: '[label, path]',
  details: 'The file must lie under the root or the temp folder, and not be a secret. Further paths add further files.',
  writes: true,
  args: z.tuple([words, words], words),
  async run(driver, [label, ...paths]) {
    const { page } = driver;
    const files = await Promise.all(paths.map((path) => readableFile(driver.call.host.settings.root, path)));
    const receiver = await receiverOf(page, label);
    const effect = await step(driver, { action: 'upload', args: [label, ...paths] }, () =>
      page.transport.setFiles(files, receiver),
    );
    return answerWith(
      driver,
      `gave ${files.map((file) => quote(basename(file))).join(', ')} to ${quote(label)}`,
      effect,
    );
  },
});
