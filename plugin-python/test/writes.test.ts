import { expect, test } from 'vitest';
import { django, fromRepository, gapLines, openFiles, routeLines, useLines } from './support/projects.ts';
import { python } from './support/servers.ts';

const writesOf = async (app) =>
  Object.fromEntries((await app.facts('reach')).map(({ handler, writes }) => [handler, writes.toSorted()]));

const SETTINGS = `
SECRET_KEY = "test"
ALLOWED_HOSTS = ["*"]
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}`;

test('the tables written are those that Django writes', async () => {
  const app = await openFiles(
    django(
      {
        'shop/models.py': `
          from django.db import models
          from django.dispatch import Signal
          landed = Signal()
          class Tag(models.Model): ...
          class Log(models.Model): ...
          class Stock(models.Model): ...
          class Badge(models.Model): ...
          class Kite(models.Model):
              title = models.TextField()
              tags = models.ManyToManyField(Tag)
              def save(self, **options):
                  Stock.objects.create()
                  super().save(**options)
          class Tail(models.Model):
              kite = models.ForeignKey(Kite, on_delete=models.CASCADE)`,
        'shop/signals.py': `
          from django.db.models.signals import post_save
          from django.dispatch import receiver
          from .models import Badge, Log, Tag, Tail, landed
          @receiver(post_save, sender="shop.Kite")
          def add_tail(sender, instance, **rest):
              Tail.objects.create(kite=instance)
          @receiver(landed)
          def note(**rest):
              Log.objects.create()
          @receiver(post_save)
          def count_tags(sender, instance, **rest):
              if sender not in (Tag,) or not isinstance(instance, Tag):
                  return
              Badge.objects.create()
          def award(**rest):
              Badge.objects.create()`,
        'shop/apps.py': `
          from django.apps import AppConfig
          class Shop(AppConfig):
              name = "shop"
              def ready(self):
                  from django.contrib.auth import get_user_model
                  from django.db.models.signals import post_save
                  from . import signals
                  post_save.connect(signals.award, sender=get_user_model())`,
        'shop/urls.py': `
          from django import forms
          from django.contrib.auth.forms import UserCreationForm
          from django.contrib.auth.models import Group
          from django.http import HttpResponse
          from django.urls import path
          from django.views.generic import CreateView, DeleteView, UpdateView
          from rest_framework import generics, serializers
          from .models import Kite, Log, Tag, landed
          class KiteForm(forms.ModelForm):
              class Meta:
                  model = Kite
                  fields = ["title", "tags"]
          class Add(CreateView):
              form_class = KiteForm
              success_url = "/"
          class Preview(UpdateView):
              model = Kite
              fields = ["title"]
              def form_valid(self, form):
                  return HttpResponse(form.save(commit=False).title)
          class Remove(DeleteView):
              model = Kite
              success_url = "/"
          class TagSerializer(serializers.ModelSerializer):
              class Meta:
                  model = Tag
                  fields = ["id"]
              def create(self, data):
                  Log.objects.create()
                  return super().create(data)
          class Tags(generics.CreateAPIView):
              serializer_class = TagSerializer
          def rename(request):
              Kite.objects.update(title="box")
              landed.send(None)
              return HttpResponse()
          def join(request):
              user = UserCreationForm(request.POST).save()
              user.groups.add(Group.objects.create(name="pilots"))
              return HttpResponse()
          urlpatterns = [
              path("Tags", Tags.as_view()),
              path("Add", Add.as_view()),
              path("Preview/<pk>", Preview.as_view()),
              path("rename", rename),
              path("Remove/<pk>", Remove.as_view()),
              path("join", join),
          ]`,
      },
      SETTINGS,
    ),
  );
  const form = { title: 'delta', tags: [1], username: 'ann', password1: 'long enough', password2: 'long enough' };
  const requests = ['/Tags', '/Add', '/Preview/1', '/rename', '/Remove/1', '/join'].map((path) => [path, form]);
  const judged = JSON.parse(
    python(app.root, [fromRepository('plugin-python/test/support/writes.py'), JSON.stringify(requests)]),
  );
  expect(judged['/Add']).toEqual(['shop_kite', 'shop_kite_tags', 'shop_stock', 'shop_tail']);
  expect(await writesOf(app)).toEqual(
    Object.fromEntries(Object.entries(judged).map(([path, tables]) => [path.split('/')[1], tables])),
  );
  expect(gapLines(await app.facts('reach'))).toEqual([]);
});

const MODELS = `
from abc import ABC, abstractmethod
from fastapi import Depends, FastAPI
from sqlalchemy import Column, ForeignKey, Integer, String, delete, event
from sqlalchemy.orm import Session, declarative_base, relationship
import gadget
app, Base = FastAPI(), declarative_base()
class Kite(Base):
    __tablename__ = "kites"
    id = Column(Integer, primary_key=True)
    colour = Column(String(20))
    tails = relationship("Tail", cascade="all")
class Tail(Base):
    __tablename__ = "tails"
    id = Column(Integer, primary_key=True)
    kite_id = Column(ForeignKey("kites.id"))
`;
const post = (body, parameters = '') => `@app.post("/")\ndef act(db: Session, ${parameters}):\n    ${body}\n`;

test.each([
  ['a read', post('db.query(Kite).all()'), []],
  ['an assignment', post('db.get(Kite, 1).colour = "red"'), ['kites']],
  ['a cascade', post('db.delete(db.get(Kite, 1))'), ['kites', 'tails']],
  [
    'a decorator',
    `def logged(view):\n    def inner(): Tail()\n${post('...').replace('\ndef', '\n@logged\ndef')}`,
    ['tails'],
  ],
  ['a setter', `    @size.setter\n    def size(self, value): Kite()\n${post('db.get(Tail, 1).size = 1')}`, ['kites']],
  ['a model that only looks something up', `    def find(self): ...\n${post('Tail(id=1).find()')}`, []],
  ['a statement', post('db.execute(delete(Tail))'), ['tails']],
  ['SQL for a table with no model', post('db.execute("insert into gusts (speed) values (1)")'), ['gusts']],
  ['a task', `@gadget.task\ndef build(): Tail()\n${post('build.delay()')}`, ['tails']],
  [
    'a listener',
    `@event.listens_for(Kite, "after_insert")\ndef grow(mapper, link, kite): link.execute(Tail.__table__.insert())\n${post('db.add(Kite())')}`,
    ['kites', 'tails'],
  ],
  [
    'a generic repository',
    `class Crud:\n    def __init__(self, model): self.model = model\n    def create(self): self.model()\ntails = Crud(Tail)\n${post('tails.create()')}`,
    ['tails'],
  ],
  [
    'an interface',
    `class Shed(ABC):\n    @abstractmethod\n    def keep(self): ...\nclass Barn(Shed):\n    def keep(self): Kite()\n${post('shed.keep()', 'shed: Shed')}`,
    ['kites'],
  ],
  [
    'a dependency',
    `def own(db: Session): return db.get(Kite, 1)\n${post('kite.colour = "red"', 'kite=Depends(own)')}`,
    ['kites'],
  ],
])('SQLAlchemy: %s', async (_, code, tables) => {
  const app = await openFiles({ 'main.py': `#${MODELS}${code}` });
  expect([await writesOf(app), gapLines(await app.facts('reach'))]).toEqual([{ act: tables }, []]);
});

test.each([
  [post('gadget.queries().create_kite(db)'), 'writes to an unknown table'],
  [post('gadget.render_delete_page(db.get(Kite, 1))'), 'writes to an unknown table'],
  [post('db.commit()'), 'writes to an unknown table'],
  [post('gadget.find().colour = "red"'), 'writes to an unknown table'],
  [`class Barn:\n    def keep(self): Kite()\n${post('gadget.find().keep()')}`, 'a call on an object of unknown class'],
])('a write that is not followed is a gap: %s', async (code, reason) => {
  const app = await openFiles({ 'main.py': `#${MODELS}${code}` });
  expect(gapLines(await app.facts('reach'))).toEqual([expect.stringContaining(reason)]);
});

test("Continuum's tables are written with the model's, and a bare name is a use", async () => {
  const app = await openFiles({
    'main.py': `#${MODELS.replace('"kites"', '"kites"\n    __versioned__ = {}')}${post('db.add(Kite())')}`,
    'history.py': `
      import main
      from sqlalchemy_continuum import make_versioned
      make_versioned()
      def describe(changes, request):
          if "colour" in request.form: ...
          return "colour" in changes`,
  });
  expect(await writesOf(app)).toEqual({ act: ['kites', 'kites_version', 'transaction'] });
  expect(await useLines(app, 'kites', 'colour')).toEqual(['maybe history.py:6', 'read main.py:10']);
});

test('blueprints that hooks register have routes', async () => {
  const lines = await routeLines({
    'app.py': `
      from flask import Flask
      from pluggy import PluginManager
      plugins = PluginManager("club")
      def create_app():
          app = Flask(__name__)
          plugins.hook.load_pages(app=app)
          return app`,
    'crew.py': `
      from flask import Blueprint
      from pluggy import HookimplMarker
      impl = HookimplMarker("club")
      def roster(): ...
      @impl(tryfirst=True)
      def load_pages(app):
          crew = Blueprint("crew", __name__)
          crew.add_url_rule("/roster", view_func=roster)
          app.register_blueprint(crew, url_prefix="/crew")`,
  });
  expect(lines).toEqual(['GET /crew/roster roster']);
});

test("tags and tokens are written to their libraries' tables", async () => {
  const app = await openFiles(
    django(
      {
        'shop/models.py': `
          from django.db import models
          from taggit.managers import TaggableManager
          class Kite(models.Model):
              tags = TaggableManager()`,
        'shop/urls.py': `
          from django.urls import path
          from rest_framework.authtoken.models import Token
          from .models import Kite
          def label(request):
              Kite.objects.get().tags.add("red")
              Token.objects.get_or_create(user=request.user)
          urlpatterns = [path("", label)]`,
      },
      'INSTALLED_APPS += ["taggit", "rest_framework.authtoken"]',
    ),
  );
  expect(await writesOf(app)).toEqual({ label: ['authtoken_token', 'taggit_tag', 'taggit_taggeditem'] });
});

test("SQLModel's passed options cascade, and a model that is fetched by label is known", async () => {
  const app = await openFiles(
    django({
      'shop/models.py': 'from django.db import models\nclass Log(models.Model): ...',
      'shop/urls.py': `
        from django.apps import apps
        from django.urls import path
        from sqlmodel import Relationship, SQLModel
        Log = apps.get_model("shop", "Log")
        class Tail(SQLModel, table=True): ...
        class Kite(SQLModel, table=True):
            tails: list[Tail] = Relationship(sa_relationship_kwargs={"cascade": "all"})
        def drop(session, kite: Kite):
            session.delete(kite)
            Log.objects.create()
        urlpatterns = [path("", drop)]`,
    }),
  );
  expect(await writesOf(app)).toEqual({ drop: ['kite', 'shop_log', 'tail'] });
});

test("a form's chosen record is a row, whose columns its checks read, and its view names the form", async () => {
  const app = await openFiles(
    django({
      'shop/models.py': `
        from django.db import models
        class Kite(models.Model):
            stock = models.IntegerField()
        class Sale(models.Model):
            kite = models.ForeignKey(Kite, on_delete=models.CASCADE)`,
      'shop/forms.py': `
        from django import forms
        from .models import Kite, Sale
        class SaleForm(forms.ModelForm):
            spare = forms.ModelChoiceField(Kite.objects.all())
            class Meta:
                model = Sale
                fields = ["kite"]
            def clean(self):
                kite = self.cleaned_data.get("kite")
                assert kite.stock
                assert self.cleaned_data["spare"].stock`,
      'shop/urls.py': `
        from django.urls import path
        from django.views.generic import CreateView
        from . import forms
        class Sell(CreateView):
            form_class = forms.SaleForm
        urlpatterns = [path("", Sell.as_view())]`,
    }),
  );
  expect(await useLines(app, 'shop_kite', 'stock')).toEqual(['read shop/forms.py:10', 'maybe shop/forms.py:11']);
  expect(await app.facts('reach')).toMatchObject([{ inputs: [{ file: 'shop/forms.py', line: 3 }] }]);
});
