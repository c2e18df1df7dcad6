import { expect, test } from 'vitest';
import { pathFromRegex } from '../src/django/regex-path.ts';
import { django, openFiles, routeLines } from './support/projects.ts';

test.each([
  ['^a/(?P<pk>\\d+)/$', 'a/<pk>/', { pk: '\\d+' }],
  ['^robots.txt$', 'robots.txt', {}],
  ['^(\\w+)/(?P<kind>(in|out)box)/?$', '<arg1>/<kind>/', { arg1: '(\\w+)', kind: '(in|out)box' }],
  ['^page(?:/(?P<n>[0-9)]+))?$', 'page<n>', { n: '(?:/(?:[0-9)]+))?' }],
  ['^app/.*', 'app/<arg1>', { arg1: '.*' }],
])('re_path %s is %s', (regex, path, constraints) => {
  expect(pathFromRegex(regex)).toEqual({ path, constraints });
});

test('Django: wrappers, mixins, language prefixes, loops and conditions', async () => {
  const files = django(
    {
      'shop/views.py': `
        from django.contrib.auth.mixins import LoginRequiredMixin
        from django.views.decorators.http import require_http_methods
        from django.views.generic import View
        def staff_only(view):
            def inner(request): return view(request)
            return inner
        @require_http_methods(["GET", "POST"])
        def cart(request): pass
        class Base(View):
            def get(self, request): pass
        class Pay(LoginRequiredMixin, Base):
            def post(self, request): pass`,
      'shop/urls.py': `
        from django.conf import settings
        from django.conf.urls.i18n import i18n_patterns
        from django.urls import include, path
        from . import views
        urlpatterns = i18n_patterns(path("cart/", views.staff_only(views.cart)))
        for name in ["pay"]:
            urlpatterns.append(path(f"{name}/", views.Pay.as_view()))
        if settings.BETA:
            urlpatterns = [path("beta/", views.cart)] + urlpatterns
        urlpatterns += [path("a/", include("allauth.urls")), path("b/", include("shop.gone")), path("c/", include("shop.urls"))]`,
    },
    'BETA = os.getenv("BETA") == "1"',
  );
  expect(await routeLines(files)).toEqual([
    'GET|POST /<language>/cart/ cart [staff_only]',
    'GET /pay/ Pay.get [LoginRequiredMixin]',
    'POST /pay/ Pay.post [LoginRequiredMixin]',
    'GET|POST /beta/ cart (only if settings.BETA)',
    'shop/urls.py:10 the routes of allauth.urls under /a/',
    'shop/urls.py:10 the module shop.gone is missing',
    'shop/urls.py:10 these URL patterns include themselves',
  ]);
});

test('Django: a custom converter constrains its parameter', async () => {
  const app = await openFiles(
    django({
      'shop/urls.py': `
        from django.urls import path, register_converter
        class Year:
            regex = "[0-9]{4}"
        register_converter(Year, "yyyy")
        def archive(request, year): pass
        urlpatterns = [path("<yyyy:year>/", archive)]`,
    }),
  );
  expect((await app.facts('route')).map(({ constraints }) => constraints)).toEqual([{ year: '[0-9]{4}' }]);
});

test('Django: settings that lead nowhere are reported with the remedy', async () => {
  const app = await openFiles(django({}), { options: { settings: 'missing' } });
  expect((await app.facts('route')).gaps.map(({ reason }) => reason)).toEqual([
    'no ROOT_URLCONF was found through missing: set the Python pack\'s "settings" option',
  ]);
});

test('REST framework: generic views, mapped actions, merged and nested routers', async () => {
  const files = django({
    'shop/urls.py': `
      from django.urls import path
      from rest_framework import generics, permissions, routers, viewsets
      from rest_framework.decorators import action, api_view
      from rest_framework_nested.routers import NestedSimpleRouter
      class Carts(viewsets.ViewSet):
          permission_classes = [permissions.IsAdminUser]
          @action(detail=False)
          def lock(self, request): pass
          @lock.mapping.delete
          def unlock(self, request): pass
      class Lines(viewsets.ViewSet):
          def list(self, request): pass
      class Me(generics.RetrieveUpdateAPIView): pass
      @api_view(["POST"])
      def echo(request): pass
      carts = routers.SimpleRouter()
      carts.register("carts", Carts, "cart")
      router = routers.DefaultRouter(trailing_slash=False)
      router.registry.extend(carts.registry)
      lines = NestedSimpleRouter(carts, "carts", lookup="cart")
      lines.register("lines", Lines, "line")
      urlpatterns = router.urls + lines.urls + [path("me", Me.as_view()), path("echo", echo)]`,
  });
  expect(await routeLines(files)).toEqual([
    'GET /carts/lock Carts.lock [IsAdminUser]',
    'DELETE /carts/lock Carts.unlock [IsAdminUser]',
    'GET / APIRootView',
    'GET /carts/<cart_pk>/lines/ Lines.list',
    'GET|PUT|PATCH /me Me',
    'POST /echo echo',
  ]);
});

test('FastAPI: class-based controllers, a router used twice, sockets, and a router that nothing includes', async () => {
  const files = {
    'main.py': `
      from fastapi import APIRouter, Depends, FastAPI
      from fastapi.staticfiles import StaticFiles
      def signed_in(): pass
      router = APIRouter()
      class Tools:
          @router.put("/tools/{id}")
          def update(self, id): pass
      orphan = APIRouter()
      @orphan.get("/lost")
      def lost(): pass
      app = FastAPI()
      def wire(target):
          for version in (1, 2):
              target.include_router(router, prefix=f"/v{version}", dependencies=[Depends(signed_in)])
      wire(app)
      app.mount("/static", StaticFiles(directory="static"))
      @app.websocket("/live")
      async def live(socket): pass`,
  };
  expect(await routeLines(files)).toEqual([
    'PUT /v1/tools/{id} Tools.update [signed_in]',
    'PUT /v2/tools/{id} Tools.update [signed_in]',
    'WS /live live',
    'main.py:8 routers that no app is seen to include',
  ]);
});

test('Flask: a factory called twice, an overridden prefix, a decorator of the project, and resources', async () => {
  const files = {
    'web.py': `
      from flask import Blueprint, Flask
      from flask_login import login_required
      from flask_restful import Api, Resource
      bp = Blueprint("shop", __name__, url_prefix="/ignored")
      def page(rule):
          def register(view):
              return bp.route(rule)(view)
          return register
      @bp.post("/cart")
      @login_required
      def cart(): pass
      @page("/help")
      def help(): pass
      class Item(Resource):
          def delete(self, id): pass
      Api(bp, prefix="/api").add_resource(Item, "/items/<id>")
      def create_app():
          app = Flask(__name__)
          app.register_blueprint(bp, url_prefix="/shop/")
          return app`,
    'wsgi.py': 'from web import create_app\napp = create_app()\nother = create_app()\n',
  };
  expect(await routeLines(files)).toEqual([
    'POST /shop/cart cart [login_required]',
    'GET /shop/help help [page]',
    'DELETE /shop/api/items/<id> Item.delete',
  ]);
});

test('Django: URL patterns outside the installed apps are read when a string names their package', async () => {
  const urls = (line) => `from django.urls import include, path\ndef view(request): pass\nurlpatterns = [${line}]\n`;
  const files = django({
    'shop/urls.py': urls('path(f"{name}/", include(name + ".urls")) for name in ["api"]'),
    'api/urls.py': urls('path("v1/", include("legacy.urls"))'),
    'legacy/urls.py': urls('path("ping/", view)'),
    'unused/urls.py': 'urlpatterns = [include("unused.more")',
  });
  expect(await routeLines(files)).toEqual(['ANY /api/v1/ping/ view']);
});
