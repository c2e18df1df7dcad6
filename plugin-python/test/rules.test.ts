import { expect, test } from 'vitest';
import { django, openFiles, openFixture } from './support/projects.ts';

const ruleLines = async (app) =>
  (await app.facts('rule')).map(({ field, table, column, likelyTables, required, nullable, maxLength, min, max }) =>
    [
      field,
      table ? `-> ${table}${column ? `.${column}` : ''}` : likelyTables && `~ ${likelyTables}`,
      required && 'required',
      nullable && 'nullable',
      maxLength && `length ${maxLength}`,
      (min ?? max) !== undefined && `${min ?? ''}..${max ?? ''}`,
    ]
      .filter(Boolean)
      .join(' '),
  );

test.each([
  [
    'django',
    [
      'lending/forms.py:6 remark: no bound',
      'lending/forms.py:7 days: nullable into NOT NULL',
      'library/api.py:10 title: longer than the column (200 > 80)',
    ],
  ],
  ['fastapi', ['src/garden/models.py:30 name: nullable into NOT NULL, longer than the column (100 > 50)']],
  ['flask', ['notes/pages/views.py:12 heading: longer than the column (120 > 60)']],
])('audit_types finds what is planted in the %s fixture, and nothing else', async (name, planted) => {
  const { text, isError } = await (await openFixture(name)).run('audit_types');
  expect(isError).toBe(true);
  expect(
    text
      .split('\n')
      .slice(1)
      .map((line) => line.split(';')[0])
      .sort(),
  ).toEqual(planted);
});

const fastapi = (fields, body) => ({
  'main.py': `from typing import Annotated
from fastapi import Depends, FastAPI
from pydantic import BaseModel, Field, constr, model_validator
from sqlalchemy import Column, Integer, String
from sqlalchemy.orm import declarative_base
Base = declarative_base()
class Pet(Base):
    __tablename__ = "pets"
    id = Column(Integer, primary_key=True)
    name = Column(String(9), nullable=False)
    age = Column(Integer, nullable=False, default=0)
class Paging(BaseModel):
    page: int = 1
class Toy(BaseModel):
    label: constr(max_length=4)
class PetIn(BaseModel):
    ${fields.join('\n    ')}
app = FastAPI()
@app.post("/pets")
def save(data: PetIn, pet: Annotated[Pet, Depends()], paging: Paging = Depends()):
    ${body}
`,
});

test('Pydantic: aliases, bounds and nested models; injected models are no body', async () => {
  const fields = [
    'name: Annotated[str, Field(max_length=20, alias="petName")]',
    'age: int = Field(..., gt=0, lt=30)',
    'toys: list[Toy] = []',
  ];
  expect(await ruleLines(await openFiles(fastapi(fields, 'Pet(**data.model_dump(exclude={"age"}))')))).toEqual([
    'petName -> pets.name required length 20',
    'age ~ pets required 1..29',
    'toys.*.label ~ pets required length 4',
  ]);
});

test.each([
  ['pet.name = data.name', true],
  ['pet.name = data.name or ""', false],
  ['if data.name is not None: pet.name = data.name', false],
  ['Pet(**data.model_dump(exclude_none=True))', false],
  ['data.name = data.name or pet.name; Pet(**data.model_dump())', false],
  ['for key, value in data.model_dump().items(): setattr(pet, key, value)', true],
])('after `%s` a null reaches the column: %s', async (body, reaches) => {
  expect(await ruleLines(await openFiles(fastapi(['name: str | None'], body)))).toEqual([
    `name -> pets required${reaches ? ' nullable' : ''}`,
  ]);
});

test("a null is no finding when a validator sees to it, or when the column's default takes its place", async () => {
  const validated = [
    'name: str | None',
    '@model_validator(mode="after")',
    'def check(self): assert self.name is not None',
  ];
  expect(await ruleLines(await openFiles(fastapi(validated, 'pet.name = data.name')))).toEqual([
    'name -> pets required',
  ]);
  expect(await ruleLines(await openFiles(fastapi(['age: int | None = None'], 'Pet(age=data.age)')))).toEqual([
    'age -> pets',
  ]);
});

test("a ModelForm's looser field is still held to the model's limits, and a serializer's is not", async () => {
  const app = await openFiles(
    django({
      'shop/urls.py': `
        from django import forms
        from django.db import models
        from django.urls import path
        from django.views.generic import CreateView
        from rest_framework import generics, serializers
        class Pet(models.Model):
            name = models.CharField(max_length=9)
            seen = models.DateField(auto_now=True)
        class PetForm(forms.ModelForm):
            name = forms.CharField(max_length=50)
            class Meta:
                model = Pet
                fields = "__all__"
        class PetSerializer(serializers.ModelSerializer):
            title = serializers.CharField(source="name", max_length=50, allow_null=True)
            class Meta:
                model = Pet
                fields = ["id", "title"]
        class Api(generics.CreateAPIView):
            serializer_class = PetSerializer
        urlpatterns = [path("a", CreateView.as_view(form_class=PetForm)), path("b", Api.as_view())]`,
    }),
  );
  expect(await ruleLines(app)).toEqual([
    'name -> shop_pet required length 9',
    'title -> shop_pet.name required nullable length 50',
  ]);
});

test('a fault that later code may undo is heuristic, and a field of two types has none', async () => {
  const app = await openFiles({
    'app.py': `
      from flask import Flask
      from flask_sqlalchemy import SQLAlchemy
      from flask_wtf import FlaskForm
      from sqlalchemy.orm import validates
      from wtforms import HiddenField, IntegerField, StringField
      app, db = Flask(__name__), SQLAlchemy()
      class Kite(db.Model):
          id = db.Column(db.Integer, primary_key=True)
          name = db.Column(db.String(5))
          code = db.Column(db.String(5))
          note = db.Column(db.String(5))
          maker = db.Column(db.String(5))
          size = db.Column(db.Integer)
          @validates("code")
          def cut(self, key, value): return value[:5]
      class HiddenNumber(HiddenField, IntegerField): ...
      class KiteForm(FlaskForm):
          name = StringField()
          code = StringField()
          note = StringField()
          maker = StringField()
          size = HiddenNumber()
          def validate(self): return len(self.maker.data) < 5
      @app.post("/")
      def add():
          kite = Kite()
          KiteForm().populate_obj(kite)
          kite.note = kite.note[:5]`,
  });
  expect((await app.run('audit_types')).text.replace(/app.py:\d+ |: no bound.*varchar\(5\)/g, '').split('\n')).toEqual([
    'FAIL 1 finding and 3 heuristic in 5 rules (5 tied to a column)',
    'name',
    'code (heuristic: @validates may undo it)',
    'note (heuristic: a later assignment may undo it)',
    'maker (heuristic: validate() may undo it)',
  ]);
});
