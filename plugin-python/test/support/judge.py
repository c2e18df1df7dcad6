"""Prints, as JSON, what a framework itself says of the app in the working folder.

Usage: judge.py django SETTINGS | fastapi MODULE:APP | flask MODULE:APP. APP may be a factory.
"""

import importlib
import inspect
import json
import os
import sys

sys.path[:0] = [os.getcwd(), os.path.join(os.getcwd(), "src")]


def load(target):
    module, name = target.split(":")
    app = getattr(importlib.import_module(module), name)
    return app() if inspect.isfunction(app) else app


def route(methods, path, name, handler):
    return [
        {"method": method.upper(), "path": path, "name": name, "handler": handler}
        for method in methods
        if method.upper() not in ("HEAD", "OPTIONS")
    ]


def django_routes(patterns, prefix="/", namespace=""):
    for pattern in patterns:
        path = prefix + str(pattern.pattern).removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from django_routes(pattern.url_patterns, path, inner)
            continue
        view = pattern.callback
        name = pattern.name and namespace + pattern.name
        if view.__module__ == "ninja.operation":
            for operation in inspect.getclosurevars(view).nonlocals["self"].operations:
                if pattern.name == (getattr(operation, "url_name", None) or operation.view_func.__name__):
                    yield from route(operation.methods, path, name, operation.view_func.__name__)
            continue
        cls = getattr(view, "cls", None) or getattr(view, "view_class", None)
        methods = getattr(view, "actions", None) or [m for m in getattr(cls, "http_method_names", []) if hasattr(cls, m)]
        yield from route(methods or ["ANY"], path, name, getattr(cls or view, "__name__", type(view).__name__))


def django_table(model):
    def column(field):
        kind = (field.target_field if field.is_relation else field).get_internal_type()
        length = (field.target_field if field.is_relation else field).max_length
        return {
            "name": field.column,
            "nullable": field.null,
            "length": None if kind in ("UUIDField", "TextField") else length,
            "references": field.related_model._meta.db_table if field.is_relation else None,
        }

    return {"name": model._meta.db_table, "columns": [column(field) for field in model._meta.local_fields]}


def django_app(settings):
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    import django

    django.setup()
    from django.apps import apps
    from django.urls import get_resolver

    models = apps.get_models(include_auto_created=True)
    return django_routes(get_resolver().url_patterns), [django_table(m) for m in models if not m._meta.proxy]


def sqlalchemy_tables(metadata):
    def column(one):
        target = next((key.column.table.name for key in one.foreign_keys), None)
        length = getattr(one.type, "length", None)
        return {"name": one.name, "nullable": one.nullable, "length": length, "references": target}

    return [{"name": table.name, "columns": [column(one) for one in table.columns]} for table in metadata.tables.values()]


def fastapi_routes(app, prefix=""):
    from fastapi.routing import APIRoute

    for entry in app.routes:
        if isinstance(entry, APIRoute):
            yield from route(entry.methods, prefix + entry.path, entry.name, entry.endpoint.__name__)
        elif hasattr(entry, "routes"):
            yield from fastapi_routes(entry, prefix + entry.path)


def fastapi_app(target):
    from sqlmodel import SQLModel

    return fastapi_routes(load(target)), sqlalchemy_tables(SQLModel.metadata)


def flask_app(target):
    app = load(target)

    def routes():
        for rule in app.url_map.iter_rules():
            view = app.view_functions[rule.endpoint]
            if rule.endpoint != "static":
                yield from route(rule.methods, rule.rule, rule.endpoint, getattr(view, "view_class", view).__name__)

    return routes(), sqlalchemy_tables(app.extensions["sqlalchemy"].metadata)


if __name__ == "__main__":
    framework, target = sys.argv[1:]
    routes, tables = {"django": django_app, "fastapi": fastapi_app, "flask": flask_app}[framework](target)
    print(json.dumps({"routes": list(routes), "tables": tables}))
