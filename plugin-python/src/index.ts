import { definePlugin } from 'webscope/plugin';
import { detect } from './detect.ts';
import { options } from './options.ts';

export default definePlugin({
  name: 'python',
  apiVersion: 1,
  options,
  detectors: [{ stack: 'python', detect }],
  facts: {
    route: async (context) => (await import('./routes/index.ts')).routeFacts(context),
  },
});
