import { expect, test } from 'vitest';
import { django, gapLines, openFiles, openFixture } from './support/projects.ts';

const columnLine = ({ name, declaredType, nullable, references }) =>
  [name, declaredType, nullable && 'null', references && `-> ${references.table}`].filter(Boolean).join(' ');

async function tablesOf(files) {
  const tables = await (await openFiles(files)).facts('table');
  return [...tables.map(({ name, columns }) => `${name}: ${columns.map(columnLine).join(', ')}`), ...gapLines(tables)];
}

test('a Django model has its relations in both directions, and its unique indexes', async () => {
  const app = await openFixture('django');
  const book = (await app.facts('model')).find(({ name }) => name === 'library.models.books.Book');
  expect(
    book.relations.map(({ name, kind, model, foreignKey, through }) => [name, kind, model, foreignKey ?? through]),
  ).toEqual([
    ['author', 'ForeignKey', 'library.models.books.Author', 'author_id'],
    ['tags', 'ManyToManyField', 'library.models.books.Tag', 'library_book_tags'],
    ['loan_set', 'reverse ForeignKey', 'lending.models.Loan', 'book_id'],
  ]);
  const { indexes } = (await app.facts('table')).find(({ name }) => name === 'library_book');
  expect(indexes.filter(({ unique }) => unique).map(({ columns }) => columns)).toEqual([
    ['id'],
    ['title', 'author_id'],
  ]);
});

test('a type alias under TYPE_CHECKING does not pull a model in before its target exists', async () => {
  const files = django({
    'shop/a.py': `
      from typing import TYPE_CHECKING
      from django.db import models
      if TYPE_CHECKING:
          from .b import Line
          Lines = list[Line]
      class Order(models.Model): pass`,
    'shop/b.py': `
      from django.db import models
      from .a import Order
      class Code(models.CharField):
          def __init__(self, **options):
              super().__init__(max_length=8, **options)
      class Line(models.Model):
          order = models.ForeignKey(Order, models.CASCADE)
          code = Code(null=True)`,
  });
  expect(await tablesOf(files)).toEqual([
    'shop_order: id integer',
    'shop_line: id integer, order_id integer -> shop_order, code varchar(8) null',
  ]);
});

test("a library's abstract model is a gap, and the model's own fields still count", async () => {
  const files = django({
    'shop/models.py': `
      from django.db import models
      from gadget.models import TimeStampedModel
      class Order(TimeStampedModel):
          paid = models.BooleanField()`,
  });
  expect(await tablesOf(files)).toEqual([
    'shop_order: id integer, paid boolean',
    "shop/models.py:3 Order inherits from a library's model, whose fields are not known",
  ]);
});

test('SQLAlchemy: computed table names, annotated templates, decorated types and keys by attribute', async () => {
  const files = {
    'models.py': `
      from typing import Annotated
      from sqlalchemy import BigInteger, ForeignKey, String, TypeDecorator
      from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column
      key = Annotated[int, mapped_column(BigInteger, primary_key=True)]
      class Slug(TypeDecorator):
          impl = String(12)
      class Base(DeclarativeBase):
          @declared_attr.directive
          def __tablename__(cls):
              return cls.__name__.lower() + "s"
      class Team(Base):
          id = mapped_column(BigInteger, primary_key=True)
      class Player(Base):
          id: Mapped[key]
          slug: Mapped["str | None"] = mapped_column(Slug)
          team_id = mapped_column(ForeignKey(Team.id), nullable=False)`,
  };
  expect(await tablesOf(files)).toEqual([
    'teams: id bigint',
    'players: id bigint, slug varchar(12) null, team_id bigint -> teams',
  ]);
});

test('a type map gives lengths, and keys may have several columns', async () => {
  const app = await openFiles(
    django({
      'shop/models.py': `
        from django.db import models
        class Seat(models.Model):
            pk = models.CompositePrimaryKey("row", "place")
            row = models.IntegerField()
            place = models.IntegerField()`,
      'shop/alchemy.py': `
        from typing import Annotated
        from sqlalchemy import ForeignKeyConstraint, String
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
        short = Annotated[str, 30]
        class Base(DeclarativeBase):
            type_annotation_map = {short: String(30), str: String(50)}
        class Ticket(Base):
            __tablename__ = "tickets"
            __table_args__ = (ForeignKeyConstraint(["a", "b"], ["shop_seat.row", "shop_seat.place"]),)
            a: Mapped[int] = mapped_column(primary_key=True)
            b: Mapped[int] = mapped_column(primary_key=True)
            code: Mapped[short | None]
            name: Mapped[str]
            note: Mapped[str] = mapped_column(String(5))`,
    }),
  );
  const lines = (await app.facts('table')).map(({ columns, indexes }) =>
    [
      ...columns.map(({ name, length, references }) => `${name}:${length ?? references?.column ?? ''}`),
      indexes[0].columns,
    ].join(' '),
  );
  expect(lines).toEqual(['row: place: row,place', 'a:row b:place code:30 name:50 note:5 a,b']);
});

test("a base class's hook gives its subclasses their table names", async () => {
  const app = await openFiles({
    'main.py': `
      from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
      class Base(DeclarativeBase):
          def __init_subclass__(cls):
              cls.__tablename__ = f"club_{cls.__tablename__}"
              super().__init_subclass__()
      class Kite(Base):
          __tablename__ = "kites"
          id: Mapped[int] = mapped_column(primary_key=True)`,
  });
  expect((await app.facts('table')).map(({ name }) => name)).toEqual(['club_kites']);
});

test.each([
  ['re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()', 'box_kite'],
  ['re.compile("(.)([A-Z][a-z]+)").sub(r"\\1_\\2", name).lower()', 'box_kite'],
  ['"_".join(part.lower() for part in re.split("(?=[A-Z])", name))', '_box_kite'],
  ['"_".join(re.findall("[A-Z][^A-Z]*", name)).lower() + "s"', 'box_kites'],
  ['"".join("_" + c.lower() if c.isupper() else c for c in name).lstrip("_")', 'box_kite'],
  ['re.sub("(.+)+x", "", name)', undefined],
])("a table's name may be made from its class's: %s", async (code, table) => {
  const app = await openFiles({
    'main.py': `
      import re
      from sqlalchemy.orm import DeclarativeBase, Mapped, declared_attr, mapped_column
      class Base(DeclarativeBase):
          @declared_attr
          def __tablename__(cls):
              name = cls.__name__
              return ${code}
      class BoxKite(Base):
          id: Mapped[int] = mapped_column(primary_key=True)`,
  });
  const tables = await app.facts('table');
  expect([tables[0]?.name, tables.gaps.length]).toEqual([table, table ? 0 : 1]);
});
