import { definePlugin } from 'webscope/plugin';
import { detectLaravel } from './detect.ts';

export default definePlugin({
  name: 'laravel',
  apiVersion: 1,
  detectors: [{ stack: 'laravel', detect: detectLaravel }],
  facts: {
    route: async (context) => {
      const { endpoints, gaps } = await (await import('./routes/endpoints.ts')).endpointsOf(context);
      return { facts: endpoints.map(({ route }) => route), gaps };
    },
  },
});
