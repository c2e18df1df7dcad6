"""Starts and ends a recording around each request that carries the token. Nothing else is touched until one does."""

import contextlib
import functools
import hashlib
import hmac
import re
import sys
import threading

from . import for_alchemy, for_django, outgoing, places
from .production import is_production
from .recording import Recording, before, current, safely

DATABASE_LAYERS = {"Django": for_django.listen, "SQLAlchemy": for_alchemy.listen}
attached, listening = set(), set()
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
                    listening.add(function)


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
    from werkzeug.routing import RequestRedirect

    @safely
    def started(recording, app, **_):
        view = app.view_functions.get(flask.request.endpoint)
        if view:
            recording.request = places.of_handler(view, getattr(view, "view_class", None), flask.request.method.lower())

    def handled(recording, _, error):
        # The router redirects by raising.
        if not isinstance(error, RequestRedirect):
            recording.exception(error)

    before(flask.Flask, "handle_user_exception", handled)
    flask.request_started.connect(started, weak=False)
    flask.got_request_exception.connect(safely(lambda recording, _, exception: recording.exception(exception)), weak=False)


def listen_to_starlette():
    # Only this is called for every kind of exception handler, by class or by status, just before it runs.
    module = sys.modules["starlette._exception_handler"]
    before(module, "is_async_callable", lambda recording, _: recording.exception(sys.exc_info()[1]))


LISTENERS = {
    "django.db": for_django.listen,
    "sqlalchemy": for_alchemy.listen,
    "flask": listen_to_flask,
    "starlette._exception_handler": listen_to_starlette,
    **outgoing.LISTENERS,
}


def begin(token, traceparent, is_development):
    """A new recording, or None when this request is not to be traced."""
    with contextlib.suppress(Exception):
        ids = re.match(r"00-([0-9a-f]{32})-([0-9a-f]{16})-", traceparent)
        with open(f"{places.FOLDER}/token.sha256", "rb", buffering=0) as file:
            is_ours = hmac.compare_digest(file.read(), hashlib.sha256(token.encode()).hexdigest().encode())
        # An app that is mounted in another is part of the outer one's request.
        is_nested = current.get() and current.get().trace_id == ids[1]
        if ids and is_ours and is_development() and not is_production() and not is_nested:
            once(LISTENERS)
            watches = " or ".join(name for name, listen in DATABASE_LAYERS.items() if listen in listening)
            return Recording(*ids.groups(), watches or "none")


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
