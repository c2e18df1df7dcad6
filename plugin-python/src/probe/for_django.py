"""Django's views, queries and exceptions."""

import concurrent.futures
import functools
import sys
import time

from . import places
from .recording import MISSING, before, current, safely


def listen():
    from asgiref.sync import SyncToAsync
    from django.core.handlers.base import BaseHandler
    from django.core.signals import got_request_exception
    from django.db.backends.utils import CursorWrapper

    execute, resolve, in_thread = CursorWrapper._execute_with_wrappers, BaseHandler.resolve_request, SyncToAsync.__call__

    def timed_execute(cursor, sql, params, many, executor):
        started = time.perf_counter_ns()
        result = execute(cursor, sql, params, many, executor)
        add_query(cursor.db, sql, None if many else params, time.perf_counter_ns() - started)
        return result

    def named_resolve(handler, request):
        match = resolve(handler, request)
        name_view(match.func, request.method.lower())
        return match

    @functools.wraps(in_thread)
    async def placed_in_thread(*args, **kwargs):
        if not current.get():
            return await in_thread(*args, **kwargs)
        earlier = places.awaiting.get()
        remember_caller()
        try:
            return await in_thread(*args, **kwargs)
        finally:
            places.awaiting.set(earlier)

    CursorWrapper._execute_with_wrappers = timed_execute
    BaseHandler.resolve_request = named_resolve
    SyncToAsync.__call__ = placed_in_thread
    # A view's exception comes here first, also one that becomes a 403 or a 404.
    before(BaseHandler, "process_exception_by_middleware", lambda recording, _, error, __: recording.exception(error))
    got_request_exception.connect(add_exception, weak=False)


@safely
def remember_caller(_):
    place = places.of_caller()
    places.awaiting.set(place if "code.file.path" in place else None)


@safely
def add_query(recording, connection, sql, params, ns):
    recording.query(str(sql), params, ns, connection.vendor, str(connection.settings_dict["NAME"]), connection.alias)


@safely
def name_view(recording, view, method):
    if hasattr(view, "model_admin"):
        recording.request = places.of_handler(view, type(view.model_admin), view.__name__)
    else:
        owner = getattr(view, "view_class", None) or getattr(view, "cls", None)
        recording.request = places.of_handler(view, owner, (getattr(view, "actions", None) or {}).get(method, method))


@safely
def add_exception(recording, **_):
    from django.db import OperationalError, ProgrammingError

    error = sys.exc_info()[1]
    recording.exception(error)
    if isinstance(error, (OperationalError, ProgrammingError)) and MISSING.search(str(error)):
        recording.last_checks.add(find_pending_migrations)


def find_pending_migrations(recording):
    """The usual cause of a missing table or column."""
    from django.db import connections
    from django.db.migrations.executor import MigrationExecutor

    def plan():
        try:
            executor = MigrationExecutor(connections["default"])
            return executor.migration_plan(executor.loader.graph.leaf_nodes())
        finally:
            connections.close_all()

    # A thread has its own connection, and may query while an event loop runs.
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        for migration, _ in thread.submit(plan).result()[:5]:
            recording.pending_migration(str(migration), sys.modules[migration.__module__].__file__)
