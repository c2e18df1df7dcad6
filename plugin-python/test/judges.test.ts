import { expect, test } from 'vitest';
import { fromRepository, openFixture } from './support/projects.ts';
import { copyFixture, python } from './support/servers.ts';

const TARGETS = { django: 'config.settings.local', fastapi: 'garden.main:create_app', flask: 'notes:create_app' };

/** Django prints a `re_path` as its expression. */
const plainPath = (path) => path.replace(/\(\?P<(\w+)>[^)]*\)/g, '<$1>').replace(/[\\$]/g, '');

// The admin's own pages, and the redirect from each model's old address, are stated as one route.
const isStated = ({ path, name }) => !path.startsWith('/admin/') || /^admin:(library_|index$|log(in|out)$)/.test(name);

test.each(Object.keys(TARGETS))('routes and tables equal what %s itself reports', async (name) => {
  const judge = fromRepository('plugin-python/test/support/judge.py');
  const judged = JSON.parse(python(copyFixture(name), [judge, name, TARGETS[name]]));
  const app = await openFixture(name);
  const routes = await app.facts('route');

  // The resolver can't tell a function view's methods, so for those only the rest is compared.
  const anyMethod = new Set(judged.routes.filter(({ method }) => method === 'ANY').map((route) => route.name));
  const line = (method, { path, name, handler }) =>
    path.startsWith('/admin/')
      ? `${path} ${name}`
      : `${anyMethod.has(name) ? 'ANY' : method} ${plainPath(path)} ${name} ${handler.split('.')[0]}`;
  const stated = routes
    .filter(isStated)
    .flatMap((route) => route.method.split('|').map((method) => line(method, route)));
  expect(new Set(stated)).toEqual(new Set(judged.routes.filter(isStated).map((route) => line(route.method, route))));
  expect(routes.gaps).toEqual([]);

  const columnLines = (tables, targetOf) =>
    tables
      .flatMap((table) =>
        table.columns.map((column) =>
          [table.name, column.name, column.nullable, column.length, targetOf(column)].join(' '),
        ),
      )
      .sort();
  // Django's abstract user brings two link tables to its own models.
  const own = judged.tables.filter((table) => !/^loans_member_(groups|user_permissions)$/.test(table.name));
  expect(columnLines(await app.facts('table'), ({ references }) => references?.table)).toEqual(
    columnLines(own, ({ references }) => references),
  );
});
