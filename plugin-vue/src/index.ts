import { definePlugin } from 'webscope/plugin';

export default definePlugin({
  name: 'vue',
  apiVersion: 1,
  detectors: [{ stack: 'vue', detect: async (context) => (await import('./detect.ts')).detect(context) }],
  facts: {
    stack: async (context) => (await import('./facts/stack.ts')).stack(context),
    screen: async (context) => (await import('./facts/screens.ts')).screens(context),
    call: async (context) => (await import('./facts/calls.ts')).calls(context),
    route: async (context) => (await import('./facts/server-routes.ts')).serverRoutes(context),
  },
});
