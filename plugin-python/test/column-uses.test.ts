import { expect, test } from 'vitest';
import { django, openFiles, openFixture, useLines } from './support/projects.ts';

const MODELS = `
  from django.db import models
  class Customer(models.Model):
      status = models.CharField(max_length=9)
  class Order(models.Model):
      status = models.CharField(max_length=9)
      customer = models.ForeignKey(Customer, models.CASCADE, related_name="orders")`;
const HEAD = 'from django.db.models import Count, F, Q\nfrom .models import Customer, Order\n';

/** Each line that ends in `# read`, `# write` or `# maybe` must be stated as that, and no other line at all. */
async function expectMarked(app, table, column, files) {
  const marked = Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap(
      (line, index) =>
        /# ((?:read|write|maybe| )+)(?: #\})?$/
          .exec(line)?.[1]
          .split(' ')
          .map((access) => `${access} ${file}:${index + 1}`) ?? [],
    ),
  );
  expect(marked).not.toEqual([]);
  expect((await useLines(app, table, column)).sort()).toEqual(marked.sort());
}

async function expectOrderStatus(code, templates = {}) {
  const files = { 'shop/code.py': HEAD + code, ...templates };
  await expectMarked(await openFiles(django({ 'shop/models.py': MODELS, ...files })), 'shop_order', 'status', files);
}

test('lookups, expressions and relations lead to their own table', () =>
  expectOrderStatus(`
def report(customer: Customer):
    Customer.objects.filter(status="new").order_by("status")
    Customer.objects.filter(orders__status__in=["paid"])  # read
    Order.objects.filter(customer__status="new")
    wanted = Q(status="paid")  # read
    wanted |= ~Q(customer__status="new")
    Order.objects.exclude(wanted).annotate(kinds=Count("status"))  # read
    Customer.objects.update(status=F("status"))
    customer.orders.values("status")  # read
    return [order.status for order in customer.orders.all()]  # read
`));

test('every way of writing counts', () =>
  expectOrderStatus(`
def pay(orders):
    order, _ = Order.objects.get_or_create(pk=1, defaults={"status": "new"})  # write
    order.status = "paid"  # write
    order.customer.status = "paying"
    order.save(update_fields=["status"])  # write
    Order.objects.bulk_update(orders, ["status"])  # write
    values = {"status": "new"}  # write
    Order(**values)
    for name in ("customer", "status"):  # write
        setattr(order, name, None)
`));

test('a parameter is known from its callers, and is a maybe without one', () =>
  expectOrderStatus(`
import requests
def describe(thing):
    return thing.status  # read
def greet(someone):
    return someone.status
def unused(thing):
    return thing.status  # maybe
def main():
    describe(Order.objects.first())
    greet(Customer.objects.first())
    return requests.Response().status
`));

test('rows of two tables in one list are tied to neither, until isinstance tells', () =>
  expectOrderStatus(`
def timeline():
    for event in list(Customer.objects.all()) + list(Order.objects.all()) + list(Order.objects.all()):
        print(event.status)  # maybe
        if isinstance(event, Order):
            print(event.status)  # read
`));

test('signals, admin options and raw SQL count', () =>
  expectOrderStatus(`
from django.contrib import admin
from django.dispatch import receiver
@receiver(object(), sender=Order)
def saved(instance, **extra):
    return instance.status  # read
@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    search_fields = ["customer__status"]
    list_filter = ["status"]  # read
    def cancel(self, request, queryset):
        queryset.update(status="void")  # write
def sweep(cursor):
    cursor.execute("UPDATE shop_customer SET status = 1")
    cursor.execute("UPDATE shop_order SET status = 1")  # write
    cursor.execute("SELECT id FROM shop_order WHERE status = 1")  # read
`));

test("a template's variables come from the code that renders it, through helpers and includes", () =>
  expectOrderStatus(
    `
from django.template.loader import render_to_string
def text(name, **variables):
    return render_to_string(name, variables)
def mail():
    text("mail.txt", buyer=Customer.objects.get())
`,
    {
      'shop/templates/mail.txt': `{{ buyer.status }} {# {{ buyer.orders.first.status }} #}
{% for entry in buyer.orders.all %}{% include "line.txt" with line=entry %}{% endfor %}
{% with last=buyer.orders.last %}{{ last.get_status_display }}{% endwith %} {# read #}`,
      'shop/templates/line.txt': '{% if line.status == "paid" %}Paid{% endif %} {# read #}',
      'shop/templates/other.html': '{{ form.status }}\n{{ thing.status }} {# maybe #}',
    },
  ));

test('SQLAlchemy: statements, and a generic repository that takes its model and column as arguments', async () => {
  const files = {
    'store.py': `from sqlalchemy import Column, Integer, String, select, update
from sqlalchemy.orm import declarative_base
Base = declarative_base()
class Named:
    id = Column(Integer, primary_key=True)
    name = Column(String)
    def label(self):
        return self.name  # read
class Team(Named, Base):
    __tablename__ = "teams"
class Player(Named, Base):
    __tablename__ = "players"
class Repository:
    def __init__(self, session, model):
        self.session, self.model = session, model
    def find(self, key, value):
        return self.session.query(self.model).filter_by(**{key: value}).first()
    def add(self, data):
        self.session.add(self.model(**data))
def run(session):
    Repository(session, Team).find("name", "x")
    Repository(session, Player).find("name", "x")  # read
    Repository(session, Player).add({"name": "x"})  # write
    session.execute(update(Player).values(name="y"))  # write
    session.scalars(select(Team).where(Team.name == "x")).one().name
    session.get(Player, 1).name  # read
`,
  };
  await expectMarked(await openFiles(files), 'players', 'name', files);
});

test("the Django fixture's two status columns are told apart", async () => {
  const app = await openFixture('django');
  expect(await useLines(app, 'library_book', 'status')).toEqual([
    'write lending/services.py:5',
    'read lending/views.py:20',
    'write library/api.py:14',
    'read library/api.py:14',
    'write library/api.py:30',
    'read library/models/books.py:29',
    'read library/templates/library/book_detail.html:4',
  ]);
  expect(await useLines(app, 'loans_loan', 'status')).toEqual([
    'read lending/templates/lending/loan.html:1',
    'read lending/views.py:20',
    'write lending/views.py:26',
  ]);
});

test("FastAPI writes a body's fields in bulk and reads a response model's", async () => {
  expect(await useLines(await openFixture('fastapi'), 'plant', 'name')).toEqual([
    'write src/garden/api/plants.py:22',
    'write src/garden/care.py:5',
    'read src/garden/models.py:17',
  ]);
});

test('a name that tracing never met is a maybe', () =>
  expectOrderStatus(
    `
from operator import attrgetter
def history(version, request):
    changeset = version.changeset
    del changeset["status"]  # maybe
    print(changeset.get('status'))  # maybe
    print(request.POST["status"], changeset["status_code"])
    # changeset["status"]
    class Row:
        def show(self, thing):
            return thing.status  # maybe
    return attrgetter("status")  # maybe
`,
    { 'tools/report.py': 'def show(row):\n    return row.status  # maybe' },
  ));
