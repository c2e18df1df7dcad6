import { expect, test } from 'vitest';
import { callsOf, openApp, openPages } from './support.ts';

const SCHEMA = `datasource db {\n provider = "sqlite"\n}
  ${['Kite', 'Spool', 'Visit'].map((name) => `model ${name} {\n id Int @id\n}`).join('\n')}`;

async function mapOf(dependencies, files) {
  const app = await openApp(dependencies, { 'prisma/schema.prisma': SCHEMA, ...files }, ['webscope-plugin-orm']);
  return (await app.run('map_back', '/kites')).text;
}

test("tRPC's procedures are endpoints, each with its own tables and its middleware's", async () => {
  const files = {
    'server/trpc.ts': `import { initTRPC } from '@trpc/server';
      export const t = initTRPC.context().create();
      export const counted = t.procedure.use(async ({ ctx, next }) => { await ctx.db.visit.create({ data: {} }); return next(); });`,
    'server/root.ts': `import { counted, t } from './trpc';
      const kite = t.router({
        list: t.procedure.query(({ ctx }) => ctx.db.kite.findMany()),
        save: counted.input(schema).mutation(({ ctx }) => ctx.db.kite.create({ data: {} })),
      });
      export const appRouter = t.mergeRouters(t.router({ kite }), t.router({
        spool: { remove: t.procedure.mutation(({ ctx }) => ctx.db.spool.deleteMany()) },
      }));
      export type AppRouter = typeof appRouter;`,
    'app/rpc/trpc/[trpc]/route.ts': 'export const POST = () => {};',
    'app/kites/page.tsx': `'use client';
      import { useMutation } from '@tanstack/react-query';
      import { createTRPCReact } from '@trpc/react-query';
      import { createTRPCContext } from '@trpc/tanstack-react-query';
      const [api, { useTRPC }] = [createTRPCReact(), createTRPCContext()];
      export default function Page() {
        api.kite.list.useQuery();
        const utils = api.useUtils();
        const save = api.kite.save.useMutation({ onSuccess: () => utils.kite.list.invalidate() });
        const remove = useMutation(useTRPC().spool.remove.mutationOptions());
        const gone = api.kite.gone.useMutation();
        return <form onSubmit={() => save.mutate()}><button onClick={() => remove.mutate()} />
          <button onClick={() => gone.mutate()} /></form>;
      }`,
  };

  expect(await mapOf({ next: '^15.0.0', '@trpc/client': '^11.0.0' }, files)).toMatchInlineSnapshot(`
    "/kites: 1 screen, 4 endpoints, 3 tables, partly read
    screen /kites app/kites/page.tsx:1
      GET /rpc/trpc/kite.list kite.list server/root.ts:3 ← app/kites/page.tsx:7 via Page
        → Kite → reads Kite
      POST /rpc/trpc/kite.save kite.save server/root.ts:4 ← app/kites/page.tsx:12
        → Visit, Kite → writes Visit, Kite
      POST /rpc/trpc/spool.remove spool.remove server/root.ts:7 ← app/kites/page.tsx:12
        → Spool → writes Spool
    not read: forms and buttons with no known target (app/kites/page.tsx:13)"
  `);
});

test("TanStack Start's server functions and server routes lead to their tables", async () => {
  const files = {
    'src/routes/api/spools.$id.ts': `import { createFileRoute } from '@tanstack/react-router';
      export const Route = createFileRoute('/api/spools/$id')({ server: { handlers: {
        GET: () => db.spool.findMany(),
        DELETE: () => db.spool.deleteMany(),
      } } });`,
    'src/routes/kites.tsx': `import { createFileRoute } from '@tanstack/react-router';
      import { createServerFn, useServerFn } from '@tanstack/react-start';
      const save = createServerFn({ method: 'POST' }).inputValidator((data) => data)
        .handler(({ data }) => db.kite.create({ data }));
      export const Route = createFileRoute('/kites')({ component: Kites });
      function Kites({ id }) {
        const send = useServerFn(save);
        return <form onSubmit={() => send({})}><button onClick={() => fetch(\`/api/spools/\${id}\`, { method: 'DELETE' })} /></form>;
      }`,
  };

  expect(
    await mapOf({ '@tanstack/react-router': '^1.0.0', '@tanstack/react-start': '^1.0.0' }, files),
  ).toMatchInlineSnapshot(`
    "/kites: 1 screen, 2 endpoints, 2 tables
    screen /kites src/routes/kites.tsx:1
      DELETE /api/spools/:id DELETE src/routes/api/spools.$id.ts:4 ← src/routes/kites.tsx:8
        → Spool → writes Spool
      ACTION routes/kites@save save src/routes/kites.tsx:4 ← src/routes/kites.tsx:8
        → Kite → writes Kite"
  `);
});

test("a Hono app in a route file is followed from Hono's client", async () => {
  const files = {
    'app/api/[[...route]]/kites.ts': `import { Hono } from 'hono';
      export default new Hono()
        .post('/', check, () => db.spool.create({ data: {} }))
        .patch('/:id', check, () => db.kite.updateMany({ data: {} }));`,
    'app/api/[[...route]]/route.ts': `import { Hono } from 'hono';
      import { handle } from 'hono/vercel';
      import kites from './kites';
      const app = new Hono().basePath('/api');
      app.route('/kites', kites);
      export const PATCH = handle(app);`,
    'app/kites/page.tsx': `'use client';
      import { hc } from 'hono/client';
      const client = hc(process.env.NEXT_PUBLIC_APP_URL);
      export default () => <button onClick={() => client.api.kites[':id'].$patch({})} />;`,
  };

  expect(await mapOf({ next: '^15.0.0', hono: '^4.0.0' }, files)).toMatchInlineSnapshot(`
    "/kites: 1 screen, 2 endpoints, 1 table
    screen /kites app/kites/page.tsx:1
      PATCH /api/kites/:id patch app/api/[[...route]]/kites.ts:4 ← app/kites/page.tsx:4
        → Kite → writes Kite
    assumed: NEXT_PUBLIC_APP_URL is not set"
  `);
});

test("Better Auth's client, bound action creators, a wrapped base query and zsa send their requests", async () => {
  const app = await openPages(
    {
      Auth: `import { createAuthClient } from 'better-auth/react';
      const { signUp, useSession } = createAuthClient({});
      export default function Auth() { useSession(); return <form onSubmit={() => signUp.email({})} />; }`,
      Bound: `import { connect } from 'react-redux';
      import { add } from '../add';
      export default connect(null, { add })((props) => <form onSubmit={() => props.add()} />);`,
      Query: `import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query/react';
      const plain = fetchBaseQuery({ baseUrl: '/v1' });
      const api = createApi({
        baseQuery: async (args, ...rest) => await plain(args, ...rest),
        endpoints: (build) => ({ save: build.mutation({ query: () => ({ url: 'kites', method: 'PUT' }) }) }),
      });
      export default function Query() { const [save] = api.useSaveMutation(); return <form onSubmit={() => save()} />; }`,
      Zsa: `import { useServerAction } from 'zsa-react';
      import { trim } from '../actions';
      export default function Zsa() { const { execute } = useServerAction(trim); return <form onSubmit={() => execute()} />; }`,
    },
    {
      'add.ts': "export const add = () => (dispatch) => fetch('/spools', { method: 'POST' });",
      'actions.ts': "'use server';\nexport const trim = procedure.handler(() => {});",
    },
  );

  expect(await callsOf(app)).toEqual([
    'ACTION actions@trim ← Zsa',
    'POST /api/auth/sign-up/email ← Auth',
    'POST /spools ← Bound',
    'PUT /v1/kites ← Query',
  ]);
});

test("a mutation's options may be followed by a client, and a form that a fetcher submits keeps its own target", async () => {
  const app = await openApp(
    { '@remix-run/react': '^2.0.0' },
    {
      'tsconfig.json': { compilerOptions: { paths: { '#*': ['./*'] } } },
      'app/paths.ts': "export const UPLOAD = '/upload';",
      'app/routes/kites.tsx': `import { useFetcher } from '@remix-run/react';
        import { useMutation } from '@tanstack/react-query';
        import { UPLOAD } from '#app/paths';
        export default function Kites({ client }) {
          const fetcher = useFetcher();
          const { mutate } = useMutation({ mutationFn: () => fetch('/kites', { method: 'PUT' }) }, client);
          return <fetcher.Form method="POST" action={UPLOAD} onChange={(event) => fetcher.submit(event.currentTarget)}>
            <button onClick={() => mutate()} /></fetcher.Form>;
        }`,
    },
  );

  expect(await callsOf(app)).toEqual(['POST /upload ← kites', 'PUT /kites ← kites']);
});
