import { defineAction, definePlugin, z } from 'webscope/plugin';

export default definePlugin({
  name: 'vue',
  apiVersion: 1,
  pure: true,
  narrows: ['screen', 'call'],
  reads: ['.vue', '.js', '.mjs', '.ts', '.jsx', '.tsx'],
  detectors: [{ stack: 'vue', detect: async (context) => (await import('./detect.ts')).detect(context) }],
  adapters: {
    map: {
      description: 'Vue screens: fields, buttons, requests',
      usage: '<module>',
      details:
        'Each screen whose path, name or file contains <module>: its components, fields and controls, the condition and requests of each, and the E2E specs and saved flows that reach it. --walkthrough words it as numbered steps.',
      pure: true,
      run: async (context, args) => (await import('./facts/app.ts')).map(context, args),
    },
    i18n: {
      description: 'Translation keys that a locale lacks',
      usage: '[locale]',
      extra: true,
      pure: true,
      run: async (context, args) => (await import('./adapters/i18n.ts')).i18n(context, args),
    },
  },
  actions: {
    component: defineAction({
      description: 'The Vue component, file and props behind a target',
      usage: '[target?]',
      args: z.tuple([z.string().optional()]),
      run: async (context, [target]) => (await import('./actions/component.ts')).component(context, target),
    }),
    store: defineAction({
      description: 'Pinia state',
      usage: '[id?]',
      args: z.tuple([z.string().optional()]),
      run: async (context, [id]) => (await import('./actions/store.ts')).store(context, id),
    }),
  },
  facts: {
    stack: async (context) => (await import('./facts/stack.ts')).stack(context),
    screen: async (context, query) => (await import('./facts/screens.ts')).screens(context, query.screens),
    call: async (context, query) => (await import('./facts/screens.ts')).calls(context, query.screens),
    route: async (context) => (await import('./facts/server-routes.ts')).serverRoutes(context),
  },
});
