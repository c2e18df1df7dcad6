import { type ActionContext, type Answer, z } from 'webscope/plugin';
import { connect } from '../connection/connect.ts';
import { describeDrift } from '../drift.ts';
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
  for (const line of await describeDrift(context, app.database)) context.note(line);

  const whole = new Inspection(context, app, accept);
  let current = whole;
  let [pageUrl, hasScreens] = ['', false];
  try {
    const outcome = await context.runAction(action, actionArgs, {
      async beforeStep() {
        pageUrl = await context.page.url();
      },
      afterStep: (step) => current.afterStep(step, pageUrl),
      onShown: (label) => void current.shown.add(label),
      onLost: (label) => void current.lost.add(label),
      keysOf: async (marker) => current.keysOf(marker),
      async aroundScreen(screen, check) {
        // What signing in has changed is not the check's doing.
        await app.watch.changes();
        hasScreens = true;
        const own = new Inspection(context, app, accept);
        current = own;
        const outcome = await check().finally(() => (current = whole));
        return report(app, { action, outcome, screen, ...(await own.finish()) });
      },
    });
    if (hasScreens && action !== 'steps') return outcome;
    return report(app, { action, outcome, hasScreens, ...(await whole.finish()) });
  } finally {
    app.watch.close();
  }
}
