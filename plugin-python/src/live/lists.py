"""Imports the app in the working folder, and prints its routes and migrations as JSON, between two marks."""

import ast
import importlib
import inspect
import json
import os
import re
import sys
import traceback

JOB = json.loads(sys.argv.pop())
HERE = os.path.realpath(os.getcwd())
sys.path[:0] = [HERE, os.path.join(HERE, "src")]
LANGUAGE_PREFIX = {"text": "<language>/", "constraints": {"language": "[a-z]{2,3}(?:-[a-z0-9]+)?"}}


class Refusal(Exception):
    pass


def refuse_production():
    for name, value in os.environ.items():
        if re.search(JOB["modeVariable"], name) and re.search(JOB["production"], value, re.I):
            raise Refusal(f'{name} is "{value}"')


def place(path, line=1):
    """From the app's folder; a package's file from site-packages, wherever that is on this machine."""
    path = os.path.realpath(path).replace(os.sep, "/")
    own = path[len(HERE) + 1 :] if path.startswith(HERE.replace(os.sep, "/") + "/") else None
    installed = re.search(r"(site|dist)-packages/.*", path)
    return {"file": own or (installed[0] if installed else path), "line": line, "isInPackage": bool(installed or not own)}


def served_by(code, methods, parts, name):
    while hasattr(code, "func"):  # functools.partial
        code = code.func
    code = undecorated(code)
    if not inspect.isroutine(code) and not inspect.isclass(code):
        code = type(code)
    if hasattr(code, "__code__"):
        where = place(code.__code__.co_filename, code.__code__.co_firstlineno)
    else:
        where = place_of_class(code)
    handler = code.__qualname__.split("<locals>.")[-1]
    return {"methods": sorted(methods or [], key=order_of), "parts": parts, "name": name, "handler": handler, **where}


def undecorated(view, depth=0):
    """A decorator without functools.wraps still holds the view in its closure, as the one function that it was given."""
    view = inspect.unwrap(view)
    if not inspect.isfunction(view) or depth > 10 or not view.__code__.co_flags & inspect.CO_VARARGS:
        return view
    held = [value for value in inspect.getclosurevars(view).nonlocals.values() if inspect.isfunction(value)]
    return undecorated(held[0], depth + 1) if len(held) == 1 else view


def order_of(method):
    return (["GET", "POST", "PUT", "PATCH", "DELETE", method.upper()]).index(method.upper())


def place_of_class(cls):
    """A class that is made at run time has the place of its nearest base in a file."""
    for base in getattr(cls, "__mro__", []):
        path = getattr(sys.modules.get(base.__module__), "__file__", None)
        with open(path or os.devnull, "rb") as source:
            text = source.read()
        found = re.search(rb"^[ \t]*class %s\b" % re.escape(base.__name__.encode()), text, re.M)
        if found:
            return place(path, text.count(b"\n", 0, found.start()) + 1)
    return {"file": cls.__module__, "line": 1, "isInPackage": True}


def django_routes(patterns, parts, namespace=""):
    for entry in patterns:
        path = [*parts, django_part(entry.pattern)]
        if hasattr(entry, "url_patterns"):
            yield from django_routes(entry.url_patterns, path, f"{namespace}{entry.namespace}:" if entry.namespace else namespace)
            continue
        view = entry.callback
        cls = getattr(view, "cls", None) or getattr(view, "view_class", None)
        allowed = getattr(cls, "http_method_names", [])
        actions = getattr(view, "actions", None)
        methods = [method for method in allowed if (method in actions if actions else hasattr(cls, method))]
        # A class with no method of its own answers in dispatch().
        methods = [] if methods == ["options"] else methods
        yield served_by(cls or view, methods, path, entry.name and namespace + entry.name)


def django_part(pattern):
    kind = type(pattern).__name__
    if kind == "LocalePrefixPattern":
        return LANGUAGE_PREFIX if pattern.prefix_default_language else {"text": ""}
    custom = {name: one.regex for name, one in pattern.converters.items() if not type(one).__module__.startswith("django.")}
    return {"text": str(pattern), "isRegex": kind == "RegexPattern", "constraints": custom}


def django_lists():
    os.environ["DJANGO_SETTINGS_MODULE"] = JOB["settings"]
    import django
    from django.conf import settings
    from django.db.migrations.loader import MigrationLoader
    from django.urls import get_resolver

    if not settings.DEBUG:
        raise Refusal(f"DEBUG is off in {JOB['settings']}, as in production")
    refuse_production()  # The settings may have loaded more variables.
    django.setup()
    loader = MigrationLoader(None, load=False)
    loader.load_disk()
    migrations = [
        {"name": str(one), "replaces": [".".join(key) for key in one.replaces], **place(sys.modules[one.__module__].__file__)}
        for _, one in sorted(loader.disk_migrations.items())
    ]
    return {"routes": list(django_routes(get_resolver().url_patterns, [{"text": "/"}])), "migrations": migrations}


def is_app(value):
    return any(base.__name__ in ("Flask", "Quart", "Starlette") for base in type(value).__mro__)


def apps_of(module_name, line):
    """The module's apps, and that of the factory around this line unless the module calls it itself."""
    module = importlib.import_module(module_name)
    body = ast.parse(inspect.getsource(module)).body
    factories = [node for node in body if isinstance(node, ast.FunctionDef) and node.lineno <= line <= node.end_lineno]
    assigned = [node for statement in body if isinstance(statement, (ast.Assign, ast.AnnAssign)) for node in ast.walk(statement)]
    called = {getattr(node.func, "id", None) for node in assigned if isinstance(node, ast.Call)}
    made = [getattr(module, node.name)() for node in factories if node.name not in called]
    return [value for value in [*vars(module).values(), *made] if is_app(value)]


def starlette_routes(entries, prefix, mounted):
    for entry in entries:
        path = prefix + getattr(entry, "path", "")
        if hasattr(entry, "endpoint"):
            methods = ["WS"] if "WebSocket" in type(entry).__name__ else entry.methods
            yield served_by(entry.endpoint, methods, [{"text": path}], entry.name)
        elif not hasattr(entry, "routes"):
            raise Refusal(f"its router holds a {type(entry).__name__}, which Webscope cannot list")
        elif entry.routes:
            mounted.append(entry.app)
            yield from starlette_routes(entry.routes, path, mounted)
        else:
            yield served_by(entry.app, [], [{"text": path + "/{path:path}"}], entry.name)


def flask_routes(app):
    for rule in app.url_map.iter_rules():
        view = app.view_functions.get(rule.endpoint)
        if view:
            yield served_by(getattr(view, "view_class", view), rule.methods, [{"text": rule.rule}], rule.endpoint)


def other_routes():
    targets = {(target["module"], target["line"]) for target in JOB["apps"]}
    apps = {id(app): app for target in sorted(targets) for app in apps_of(*target)}.values()
    if targets and not apps:
        raise Refusal("importing its module gave no app")
    mounted = []
    tables = [(app, list(flask_routes(app) if hasattr(app, "url_map") else starlette_routes(app.routes, "", mounted))) for app in apps]
    return [route for app, routes in tables if app not in mounted for route in routes]


def describe(error):
    frames = [place(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__) if os.path.isfile(frame.filename)]
    own = [f" at {frame['file']}:{frame['line']}" for frame in frames if not frame["isInPackage"]]
    return f"{type(error).__name__}: {error}{own[-1] if own else ''}"


try:
    refuse_production()
    report = django_lists() if JOB.get("settings") else {"routes": []}
    report["routes"] += other_routes()
except Refusal as refusal:
    report = {"error": str(refusal)}
except BaseException as error:
    report = {"error": describe(error)}
print(JOB["mark"] + json.dumps(report) + JOB["mark"], file=sys.__stdout__, flush=True)
# A thread that the app started would keep this process alive.
os._exit(0)
