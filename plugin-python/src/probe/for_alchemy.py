"""SQLAlchemy's queries, sync and async, and Alembic's pending migrations."""

import time

from . import places
from .recording import MISSING, safely


def listen():
    from sqlalchemy import event
    from sqlalchemy.engine import Engine

    # SQLAlchemy reads a listener's signature, and passes on what it returns.
    event.listen(Engine, "before_cursor_execute", lambda connection, *_: note_start(connection))
    event.listen(Engine, "after_cursor_execute", lambda *arguments: add_query(*arguments))
    event.listen(Engine, "handle_error", lambda failure: find_pending_migrations(failure))


@safely
def note_start(_, connection):
    connection.info["webscope_started"] = time.perf_counter_ns()


@safely
def add_query(recording, connection, _cursor, sql, values, _context, many):
    now = time.perf_counter_ns()
    ns = now - connection.info.pop("webscope_started", now)
    recording.query(sql, None if many else values, ns, connection.dialect.name, connection.engine.url.database)


@safely
def find_pending_migrations(recording, failure):
    """The usual cause of a missing table or column. An async engine can be queried only from here."""
    if "alembic_version" in failure.statement or not MISSING.search(str(failure.original_exception)):
        return
    from alembic.script import ScriptDirectory
    from sqlalchemy.pool import SingletonThreadPool, StaticPool

    root = places.FOLDER.parent
    found = [path for pattern in ["*", "*/*", "*/*/*"] for path in root.glob(f"{pattern}/script.py.mako")]
    folders = [path.parent for path in found if places.project_file(str(path))]
    # These pools would hand out the very connection that the app is using.
    if len(folders) != 1 or isinstance(failure.engine.pool, (SingletonThreadPool, StaticPool)):
        return
    recording.is_open = False
    try:
        with failure.engine.connect() as connection:
            done = tuple(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalars())
    finally:
        recording.is_open = True
    pending = list(ScriptDirectory(str(folders[0])).iterate_revisions("heads", done, implicit_base=True))
    for revision in pending[::-1][:5]:
        recording.pending_migration(revision.revision, revision.path)
