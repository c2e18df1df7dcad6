import { type Context, defineAction, definePlugin, z } from 'webscope/plugin';
import { detectLaravel } from './detect.ts';
import { live, liveOptions } from './live/index.ts';
import { livewireRequests } from './livewire-requests.ts';
import { leadsOf } from './php/leads.ts';

/** Every analysis starts from one search, which runs while its code loads. */
const withLeads = async <Module>(context: Context, loading: Promise<Module>): Promise<Module> =>
  (await Promise.all([loading, leadsOf(context)]))[0];

export default definePlugin({
  name: 'laravel',
  apiVersion: 1,
  pure: true,
  narrows: ['screen', 'call'],
  options: z.object(liveOptions),
  ...live,
  reads: [
    '.blade.php',
    'livewire/livewire',
    'livewire/flux',
    'livewire/volt',
    'filament/filament',
    'filament/forms',
    'filament/tables',
  ],
  requests: livewireRequests,
  detectors: [{ stack: 'laravel', detect: detectLaravel }],
  adapters: {
    ...live.adapters,
    unique_indexes: {
      description: 'Unique indexes with no rule or catch before them',
      usage: '[table]',
      extra: true,
      pure: true,
      run: async (context, args) =>
        (await withLeads(context, import('./audits/unique-indexes.ts'))).uniqueIndexes(context, args),
    },
    tenant_queries: {
      description: "Tenants' tables queried through the central connection",
      extra: true,
      pure: true,
      run: async (context) => (await withLeads(context, import('./audits/tenant-queries.ts'))).tenantQueries(context),
    },
  },
  actions: {
    ...live.actions,
    component: defineAction({
      description: 'The component, file and data behind a target',
      usage: '[target?]',
      appliesIf: String.raw`document.querySelector('[wire\\:id]') !== null`,
      args: z.tuple([z.string().optional()]),
      run: async (context, [target]) => (await import('./livewire/component-action.ts')).component(context, target),
    }),
  },
  facts: {
    ...live.facts,
    rule: async (context, query) => (await withLeads(context, import('./facts/rules.ts'))).rulesOf(context, query),
    reach: async (context, query) => (await withLeads(context, import('./facts/reach.ts'))).reachOf(context, query),
    columnUse: async (context, query) =>
      (await withLeads(context, import('./facts/column-uses.ts'))).columnUsesOf(context, query),
    screen: async (context, query) =>
      (await withLeads(context, import('./facts/pages.ts'))).screensNamed(context, query),
    call: async (context, query) => (await withLeads(context, import('./facts/pages.ts'))).callsOf(context, query),
    probe: async (context) => (await import('./probe/probe.ts')).probeOf(context),
    stack: async (context) => (await import('./stack.ts')).stackOf(context),
    table: async (context) => {
      const { facts, gaps } = await (await withLeads(context, import('./tables/migrations.ts'))).tablesOf(context);
      return { facts, gaps: [...gaps, ...(await (await import('./packages.ts')).packagesLoading(context, 'table'))] };
    },
    model: async (context) => {
      const { classes, gaps } = await (await withLeads(context, import('./models/models.ts'))).modelsOf(context);
      return { facts: classes.filter(({ isBase }) => !isBase).map(({ model }) => model), gaps };
    },
    route: async (context) => {
      const { endpoints, gaps } = await (await withLeads(context, import('./routes/endpoints.ts'))).endpointsOf(
        context,
      );
      const packages = await (await import('./packages.ts')).packagesLoading(context, 'route');
      return { facts: endpoints.map(({ route }) => route), gaps: [...gaps, ...packages] };
    },
  },
});
