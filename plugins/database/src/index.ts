import { definePlugin } from 'webscope/plugin';
import { onClose } from './on-close.ts';

const CHOICE = '--connection NAME and --tenant NAME choose another database.';

export default definePlugin({
  name: 'database',
  apiVersion: 1,
  adapters: {
    sql: {
      description: 'read-only',
      usage: '<statement>',
      details: `One statement on the app's database. --limit N rows (50), --timeout SECONDS (10). ${CHOICE}`,
      live: true,
      run: async (context, args) => (await import('./adapters/sql.ts')).sql(context, args),
    },
    schema: {
      description: 'columns, keys',
      usage: '[table]',
      details: `The tables and their sizes, or one table. From the code when there is no database. ${CHOICE}`,
      run: async (context, args) => (await import('./adapters/schema.ts')).schema(context, args),
    },
    migrations: {
      description: 'pending',
      details: `The migrations that the database has not run: Laravel's, Django's and Alembic's. ${CHOICE}`,
      live: true,
      run: async (context, args) => (await import('./adapters/migrations.ts')).migrations(context, args),
    },
    fields: {
      description: 'fill, rules, use per column',
      usage: '<table>',
      details: `Type, default, rows filled, files that read and write it, and rules. Counts, never values. ${CHOICE}`,
      run: async (context, args) => (await import('./adapters/fields.ts')).fields(context, args),
    },
    snap: {
      description: 'remember rows for snap_diff',
      usage: '<table or query>',
      details: `Up to 10,000 rows, kept while this server runs. A query's first column is its key. ${CHOICE}`,
      extra: true,
      live: true,
      run: async (context, args) => (await import('./adapters/snap.ts')).snap(context, args),
    },
    snap_diff: {
      description: 'rows added, changed and removed since snap',
      usage: '[table or query]',
      extra: true,
      live: true,
      run: async (context, args) => (await import('./adapters/snap.ts')).snapDiff(context, args),
    },
    cleanup_test_rows: {
      description: 'list leftover test rows',
      usage: '[prefix]',
      details: `Rows with a value that starts with the test prefix, and their children. Deletes nothing. ${CHOICE}`,
      extra: true,
      live: true,
      run: async (context, args) => (await import('./adapters/cleanup-test-rows.ts')).cleanupTestRows(context, args),
    },
  },
  actions: {
    verify: {
      description: 'Runs an action, and checks each value that was entered against the rows that changed',
      usage: '[{connection, tenant, accept}?, action, …args]',
      writes: true,
      check: true,
      run: async (context, args) => (await import('./verify/verify.ts')).verify(context, args),
    },
  },
  facts: { drift: async (context, query) => (await import('./drift.ts')).driftFacts(context, query) },
  doctor: async (context) => (await import('./doctor.ts')).doctor(context),
  close() {
    for (const release of onClose) release();
  },
});
