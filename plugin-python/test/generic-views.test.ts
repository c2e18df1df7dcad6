import { expect, test } from 'vitest';
import { django, gapLines, openFiles } from './support/projects.ts';

const shop = (views, files = {}) =>
  openFiles(
    django({
      'shop/models.py': `
        from django.db import models
        class Kite(models.Model): pass
        class Log(models.Model): pass`,
      'shop/urls.py': `
        from django.contrib.auth.views import LogoutView
        from django.urls import path
        from django.views.generic import CreateView, DeleteView, UpdateView
        from gadget import AuditMixin
        from rules.contrib.views import PermissionRequiredMixin
        from .models import Kite, Log
        ${views}`,
      ...files,
    }),
  );

test.each([
  ['PermissionRequiredMixin, CreateView', []],
  ['PermissionRequiredMixin, UpdateView', []],
  ['PermissionRequiredMixin, DeleteView', []],
  ['AuditMixin, UpdateView', ['shop/urls.py:7 views in libraries']],
])('a view of %s is flagged only for a mixin that may do more than guard it', async (bases, gaps) => {
  const app = await shop(`class Edit(${bases}): model = Kite
        urlpatterns = [path("edit", Edit.as_view())]`);
  const reach = await app.facts('reach');
  expect([reach[0].writes, gapLines(reach)]).toEqual([['shop_kite'], gaps]);
});

test.each([
  ['Django==3.1.13', ['shop_kite', 'shop_log'], 'GET|POST'],
  ['Django>=2.2,<4.0', ['shop_kite', 'shop_log'], 'GET|POST'],
  ['Django>=3.2,<4.3', ['shop_kite'], 'GET|POST'],
  ['Django~=5.2', ['shop_kite'], 'POST'],
  ['Django>=3.2', ['shop_kite'], 'POST'],
  ['Django', ['shop_kite'], 'POST'],
])("%s decides whether a POST runs a view's delete(), and whether a link signs out", async (required, writes, out) => {
  const app = await shop(
    `class Remove(DeleteView):
            model = Kite
            def delete(self, *args, **kwargs):
                Log.objects.create()
                return super().delete(*args, **kwargs)
        urlpatterns = [path("remove", Remove.as_view()), path("out", LogoutView.as_view())]`,
    { 'requirements.txt': required },
  );
  const posted = (await app.facts('reach')).find(({ handler }) => handler === 'Remove');
  expect(posted.writes.toSorted()).toEqual(writes);
  expect((await app.facts('route')).find(({ path }) => path === '/out').method).toBe(out);
});
