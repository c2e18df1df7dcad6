"""Starts and ends a recording around each request that carries the token. Nothing else is touched until one does."""

import contextlib
import functools
import hashlib
import hmac
import os
import re
import sys
import threading

from . import for_alchemy, for_django, outgoing, places
from .recording import Recording, current, safely

ENVIRONMENT_NAMES = ["APP_ENV", "ENV", "ENVIRONMENT", "FLASK_ENV", "FASTAPI_ENV", "DJANGO_ENV", "PYTHON_ENV"]
LIVE = re.compile(r"prod|prd|stag|live", re.I)
attached = set()
attaching = threading.Lock()


def attach(stack):
    """Settings may be imported before their framework is, and more than once."""
    function = {"Django": attach_django, "Flask": attach_flask, "FastAPI": attach_starlette}[stack]
    if function not in attached:
        attached.add(function)
        function()


def once(by_module):
    """Runs each function whose library the app has imported."""
    with attaching:
        for module, function in by_module.items():
            if module in sys.modules and function not in attached:
                attached.add(function)
                with contextlib.suppress(Exception):
                    function()


def attach_django():
    from django.conf import settings
    from django.core.handlers.asgi import ASGIHandler
    from django.core.handlers.wsgi import WSGIHandler

    wrap_wsgi(WSGIHandler, "__call__", lambda: settings.DEBUG)
    wrap_asgi(ASGIHandler, lambda: settings.DEBUG)


def attach_flask():
    from flask import Flask

    wrap_wsgi(Flask, "wsgi_app", lambda: True)


def attach_starlette():
    from starlette.applications import Starlette

    wrap_asgi(Starlette, lambda: True)


def listen_to_flask():
    import flask

    @safely
    def started(recording, app, **_):
        view = app.view_functions.get(flask.request.endpoint)
        if view:
            recording.request = places.of_handler(view, getattr(view, "view_class", None), flask.request.method.lower())

    flask.request_started.connect(started, weak=False)
    flask.got_request_exception.connect(safely(lambda recording, _, exception: recording.exception(exception)), weak=False)


def begin(token, traceparent, is_development):
    """A new recording, or None when this request is not to be traced."""
    with contextlib.suppress(Exception):
        ids = re.match(r"00-([0-9a-f]{32})-([0-9a-f]{16})-", traceparent)
        with open(f"{places.FOLDER}/token.sha256", "rb", buffering=0) as file:
            is_ours = hmac.compare_digest(file.read(), hashlib.sha256(token.encode()).hexdigest().encode())
        is_live = any(LIVE.match(os.environ.get(name, "")) for name in ENVIRONMENT_NAMES)
        # An app that is mounted in another is part of the outer one's request.
        is_nested = current.get() and current.get().trace_id == ids[1]
        if ids and is_ours and is_development() and not is_live and not is_nested:
            once({"django.db": for_django.listen, "flask": listen_to_flask, "sqlalchemy": for_alchemy.listen, **outgoing.LISTENERS})
            return Recording(*ids.groups())


@contextlib.contextmanager
def recorded(recording):
    earlier = current.set(recording)
    try:
        yield
    except Exception as error:
        with contextlib.suppress(Exception):
            recording.exception(error)
        raise
    finally:
        current.reset(earlier)
        recording.close()


def wrap_wsgi(owner, name, is_development):
    original = getattr(owner, name)

    @functools.wraps(original)
    def call(self, environ, start_response):
        token = environ.get("HTTP_X_WEBSCOPE_TOKEN")
        recording = token and begin(token, environ.get("HTTP_TRACEPARENT", ""), is_development)
        if not recording:
            return original(self, environ, start_response)
        with recorded(recording):
            return original(self, environ, start_response)

    setattr(owner, name, call)


def wrap_asgi(owner, is_development):
    original = owner.__call__

    @safely
    def name_endpoint(recording, scope):
        if not recording.request and "endpoint" in scope:
            recording.request = places.of_handler(scope["endpoint"])

    @functools.wraps(original)
    async def call(self, scope, receive, send):
        headers = dict(scope["headers"]) if scope["type"] == "http" else {}
        token = headers.get(b"x-webscope-token", b"").decode("latin-1")
        recording = token and begin(token, headers.get(b"traceparent", b"").decode("latin-1"), is_development)
        if not recording:
            return await original(self, scope, receive, send)
        with recorded(recording):
            try:
                return await original(self, scope, receive, send)
            finally:
                name_endpoint(scope)

    owner.__call__ = call
