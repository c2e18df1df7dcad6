import { definePlugin } from 'webscope/plugin';

export default definePlugin({
  name: 'maps',
  apiVersion: 1,
  pure: true,
  adapters: {
    overview: {
      description: 'start here',
      details: 'Stacks, versions, entry points, and modules with their counts.',
      pure: true,
      run: async (context) => (await import('./overview.ts')).overview(context),
    },
    routes: {
      description: 'URL → handler',
      usage: '[filter]',
      details:
        'Each word of the filter is a method, or part of a path, name or handler. A concrete URL gives the route that serves it. A short list adds names and middleware.',
      pure: true,
      run: async (context, args) => (await import('./routes.ts')).routes(context, args),
    },
    map_back: {
      description: 'screen → endpoint → table',
      usage: '<module|file|path>',
      details:
        "A module is part of a folder, file or route name. An endpoint, a handler, a service or a table works too. Also lists calls that match no route. --seen marks each endpoint tested or pending, from this server's browser traffic.",
      pure: true,
      run: async (context, args) => (await import('./map-back.ts')).mapBack(context, args),
    },
    consumers: {
      description: 'writes, reads',
      usage: '<table> <column>',
      details:
        "Uses of one table's column, in code and templates. Under maybe, the name matches but nothing ties it to a table.",
      pure: true,
      run: async (context, args) => (await import('./consumers.ts')).consumers(context, args),
    },
    model: {
      description: 'fields, relations',
      usage: '<name>',
      details: "A model's table, fields, casts, relations and what may be mass-assigned. Its table's name works too.",
      run: async (context, args) => (await import('./model.ts')).model(context, args),
    },
    audit_types: {
      description: 'rules vs columns',
      usage: '[module]',
      details:
        'Finds validation rules that are longer than the column, nullable into NOT NULL, of the wrong type or without a bound. A finding that is not tied to one table is heuristic and does not fail the run.',
      pure: true,
      run: async (context, args) => (await import('./audit/audit-types.ts')).auditTypes(context, args),
    },
    plan: {
      description: 'The cases that a full test pass needs',
      usage: '<module>',
      extra: true,
      pure: true,
      run: async (context, args) => (await import('./plan.ts')).plan(context, args),
    },
    changed: {
      description: 'Endpoints, screens and saved flows that a git diff touches',
      usage: '[ref]',
      details:
        'Compares the working tree, new files included, with ref (HEAD by default). --json gives screens, flows, and as untied the files that lead to neither.',
      extra: true,
      live: true,
      run: async (context, args) => (await import('./changed/changed.ts')).changed(context, args),
    },
  },
  analyses: {
    model: async (context, name) => (await import('./model.ts')).describeModel(context, name),
    impact: async (context, diff) => (await import('./changed/changed.ts')).impactOf(context, diff),
    moduleMap: async (context) => (await import('./report/module-map.ts')).buildModuleMap(context),
  },
  commands: {
    report: {
      description: 'Writes a page of screens, endpoints and tables, or the same as JSON',
      usage: '[--json]',
      run: async (context, args) => (await import('./report/report.ts')).report(context, args),
    },
  },
});
