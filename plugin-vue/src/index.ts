import { definePlugin } from 'webscope/plugin';

export default definePlugin({
  name: 'vue',
  apiVersion: 1,
  detectors: [{ stack: 'vue', detect: async (context) => (await import('./detect.ts')).detect(context) }],
});
