import { definePlugin } from 'webscope/plugin';
import { detect } from './detect.ts';
import { options } from './options.ts';

export default definePlugin({
  name: 'python',
  apiVersion: 1,
  pure: true,
  options,
  reads: ['.py', '.html', 'django-ninja', 'django-simple-history', 'django-taggit'],
  requests: {
    csrf: [
      { header: 'X-CSRFToken', cookie: 'csrftoken', field: 'csrfmiddlewaretoken' },
      { header: 'X-CSRFToken', field: 'csrf_token' },
    ],
  },
  detectors: [{ stack: 'python', detect }],
  adapters: {
    map_py: {
      description: 'Python packages, imports',
      usage: '[module]',
      details: 'Packages with what each imports, and the entry points. With a module: its files and their definitions.',
      pure: true,
      run: async (context, args) => (await import('./package-map.ts')).mapPackages(context, args),
    },
    pytest: {
      description: 'Runs pytest; failures only',
      usage: '[selector…]',
      details: 'Arguments go to pytest: a file, a node id, or -k and a word. Each failure keeps its project frames.',
      extra: true,
      writes: true,
      live: true,
      run: async (context, args) => (await import('./failures/pytest.ts')).runPytest(context, args),
    },
  },
  actions: {
    traceback: {
      description: 'The exception behind a 500, from the debug reply',
      usage: '[action, …args]',
      run: async (context, args) => (await import('./failures/traceback.ts')).traceback(context, args),
    },
  },
  facts: {
    stack: async (context) => (await import('./stack.ts')).stackFacts(context),
    route: async (context) => (await import('./routes/index.ts')).routeFacts(context),
    reach: async (context, query) => (await import('./tracer/reach.ts')).reachFacts(context, query),
    screen: async (context) => (await import('./templates/screens.ts')).screenFacts(context),
    call: async (context) => (await import('./templates/calls.ts')).callFacts(context),
    model: async (context) => (await import('./schema/index.ts')).modelFacts(context),
    table: async (context) => (await import('./schema/index.ts')).tableFacts(context),
    rule: async (context) => (await import('./inputs/rules.ts')).ruleFacts(context),
    columnUse: async (context, query) => (await import('./tracer/column-uses.ts')).columnUseFacts(context, query),
    probe: async (context) => (await import('./probe/probe.ts')).probeFacts(context),
    connection: async (context) => (await import('./connections/index.ts')).connectionFacts(context),
    migration: async (context) => (await import('./live/migrations.ts')).migrationFacts(context),
  },
  analyses: { whatToBoot: async (context) => (await import('./live/boot.ts')).whatToBoot(context) },
  boot: async (context, seconds) => (await import('./live/boot.ts')).boot(context, seconds),
});
