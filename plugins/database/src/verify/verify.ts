import { type ActionContext, type Answer, z } from 'webscope/plugin';
import { connect } from '../connection/connect.ts';
import { studyApp } from './app.ts';
import { Inspection } from './inspection.ts';
import { report } from './report.ts';
import { isTree } from './sent.ts';

const USAGE =
  'Usage: verify ["press", "Save"], or with options first: [{"tenant": "north", "accept": ["Captcha"]}, "crud", {…}]';
const optionsShape = z.strictObject({
  connection: z.string().optional(),
  tenant: z.coerce.string().optional(),
  accept: z.array(z.string()).default([]),
});

export async function verify(context: ActionContext, args: unknown[]): Promise<Answer> {
  const [leading, action, ...actionArgs] = isTree(args[0]) ? args : [{}, ...args];
  const options = optionsShape.safeParse(leading);
  if (!options.success || typeof action !== 'string') throw new Error(USAGE);
  const { accept, ...choice } = options.data;
  const app = await studyApp(context, await connect(context, choice));

  const inspection = new Inspection(context, app, accept);
  const shown = new Set<string>();
  let pageUrl = '';
  try {
    const outcome = await context.runAction(action, actionArgs, {
      async beforeStep() {
        pageUrl = await context.page.url();
      },
      afterStep: (step) => inspection.afterStep(step, pageUrl),
      onShown: (label) => void shown.add(label),
      keysOf: async (marker) => inspection.keysOf(marker),
    });
    await inspection.finish();
    return report(app, { action, outcome, rounds: inspection.rounds, shown: [...shown] });
  } finally {
    app.watch.close();
  }
}
