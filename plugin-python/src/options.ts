import { type Context, z } from 'webscope/plugin';

export const options = z.strictObject({
  python: z.array(z.string()).min(1).optional().describe('The command that starts Python in the app’s folder'),
  settings: z.string().optional().describe('Django’s settings module, such as config.settings.local'),
});

export type PythonContext = Context<z.output<typeof options>>;
