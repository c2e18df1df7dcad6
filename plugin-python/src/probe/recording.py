"""One request's spans, written as OTLP JSON when it ends."""

import contextlib
import contextvars
import datetime
import decimal
import functools
import hashlib
import itertools
import json
import os
import re
import time
import uuid

from . import places

SERVER = 2
MOST_SPANS = 2000
# Further runs of a write from one line are only counted, unless they are slow.
MOST_ALIKE = 20
SLOW_NS = 10_000_000
# Turning anything else into text could run a query.
PLAIN = (str, int, float, decimal.Decimal, uuid.UUID, datetime.date, datetime.time)
PLAIN_TYPES = {*PLAIN, type(None), bool, bytes, datetime.datetime, datetime.timedelta}
MOST_DEPTH = 8
# So much of each end of a long statement is kept.
STATEMENT_END = 3000
# How databases say that a table or a column is missing.
MISSING = re.compile(r"no such (table|column)|has no column|does(n't| not) exist|unknown column", re.I)

current = contextvars.ContextVar("webscope_recording", default=None)


def safely(listener):
    """Calls it with the recording, in a traced request only. It never raises: the request matters more than its trace."""

    @functools.wraps(listener)
    def call(*args, **kwargs):
        recording = current.get()
        if recording and recording.is_open:
            with contextlib.suppress(Exception):
                listener(recording, *args, **kwargs)

    return call


def before(owner, name, listener):
    """Tells the listener of each call of a method."""
    original, told = getattr(owner, name), safely(listener)

    @functools.wraps(original)
    def method(*args, **kwargs):
        told(*args, **kwargs)
        return original(*args, **kwargs)

    setattr(owner, name, method)


def clip(text, length):
    return text[:length] + "…" if len(text) > length else text


def without_middle(sql):
    return f"{sql[:STATEMENT_END]}\n…\n{sql[-STATEMENT_END:]}" if len(sql) > 2 * STATEMENT_END else sql


def outline(value, held, depth=0):
    """Equal for equal data. It runs none of the app's code: `repr`, and even `isinstance`, may load a lazy row."""
    kind = type(value)
    if kind in PLAIN_TYPES:
        return value
    if kind in (list, tuple, set, frozenset, dict) and depth < MOST_DEPTH:
        return [outline(item, held, depth + 1) for item in (value.items() if kind is dict else value)]
    # The id of an object that has gone is given to another.
    held.append(value)
    return kind.__name__, id(value)


def message_of(error):
    """Those of SQLAlchemy and Pydantic hold every bound or submitted value."""
    if type(error).__name__.endswith("ValidationError") and callable(getattr(error, "errors", None)):
        with contextlib.suppress(Exception):
            return "; ".join(f"{one['msg']} ({'.'.join(map(str, one['loc']))})" for one in error.errors())
        return ""
    return str(getattr(error, "orig", None) or error)


def pairs(attributes):
    return [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in attributes.items()
        if value is not None
    ]


def adds_nothing(earlier, read_with):
    """Of a read it is enough to know whether its values ever differed."""
    if read_with is None:
        return len(earlier) >= MOST_ALIKE
    first, last = earlier[0]["read_with"], earlier[-1]["read_with"]
    return read_with == last or first != last


class Recording:
    def __init__(self, trace_id, parent_id, watches):
        self.trace_id, self.parent_id, self.watches = trace_id, parent_id, watches
        self.file = f"{places.FOLDER}/traces/{trace_id}"
        # The attributes of the request's own span.
        self.request = {}
        # Run at the end, with nothing recorded.
        self.last_checks = set()
        self.spans, self.alike, self.errors, self.held, self.dropped = [], {}, [], [], 0
        self.started = time.time_ns()
        # This tells Webscope that a trace will come.
        self.output = open(self.file + ".part", "ab", buffering=0)
        self.is_open = True

    def add(self, name, ns, attributes, scope=None, read_with=None):
        """Adds a span at the place that is running now. `attributes` is called only if the span is kept."""
        place = places.of_caller()
        key = (scope, name, *place.values())
        earlier = self.alike.get(key)
        is_full = len(self.spans) >= MOST_SPANS
        if earlier and (is_full or (ns < SLOW_NS and adds_nothing(earlier, read_with))):
            earlier[-1]["runs"] += 1
            earlier[-1]["ns"] += ns
        elif is_full:
            self.dropped += 1
        else:
            span = self.keep(name, ns, {**attributes(), **place})
            span["read_with"] = read_with
            self.alike.setdefault(key, []).append(span)

    def keep(self, name, ns, attributes):
        self.spans.append({"name": name, "ns": ns, "runs": 1, "end": time.time_ns(), "attributes": attributes})
        return self.spans[-1]

    def query(self, sql, values, ns, system, database, connection=None):
        """`values` is None for a statement that ran with many sets of them."""
        sql = without_middle(sql)

        def attributes():
            named = values.items() if hasattr(values, "items") else enumerate(values or ())
            bound = {
                f"db.query.parameter.{key}": "null" if value is None else clip(str(value), 200)
                for key, value in itertools.islice(named, 100)
                if value is None or isinstance(value, PLAIN)
            }
            where = {"db.system.name": system, "db.namespace": database, "webscope.connection": connection}
            return {"db.query.text": sql, **where, **bound}

        self.add(sql, ns, attributes, database, (values,) if sql[:6].lower() == "select" else None)

    def effect(self, did, what, content=None):
        def attributes():
            digest = content and hashlib.sha1(repr(outline(content, self.held)).encode()).hexdigest()
            return {"webscope.effect": did, "webscope.content": digest}

        self.add(clip(what, 1000), 0, attributes)

    def pending_migration(self, name, path):
        self.keep(name, 0, {"webscope.effect": "pending migration", **places.place(path, 1)})

    def exception(self, error):
        while len(getattr(error, "exceptions", ())) == 1:
            error = error.exceptions[0]
        if not any(error is known for known, _ in self.errors):
            attributes = {
                "exception.type": type(error).__name__,
                "exception.message": clip(message_of(error), 1000),
                "exception.stacktrace": places.of_exception(error),
            }
            # The last one is kept, since that is the one that ended the request.
            self.errors[MOST_ALIKE:] = []
            self.errors.append((error, {"name": "exception", "attributes": pairs(attributes)}))

    def close(self):
        self.is_open = False
        for check in self.last_checks:
            with contextlib.suppress(Exception):
                check(self)
        try:
            with self.output:
                self.output.write(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": self.as_otlp()}]}]}).encode())
            os.replace(self.file + ".part", self.file + ".json")
        except Exception:
            with contextlib.suppress(OSError):
                os.remove(self.file + ".part")

    def as_otlp(self):
        def span(span_id, parent_id, name, start, end, attributes):
            ids = {"traceId": self.trace_id, "spanId": span_id, "parentSpanId": parent_id}
            times = {"startTimeUnixNano": str(start), "endTimeUnixNano": str(end)}
            return {**ids, **times, "name": clip(name, 1000), "attributes": pairs(attributes)}

        own_id = os.urandom(8).hex()
        attributes = {**self.request, "webscope.dropped": self.dropped, "webscope.watches": self.watches}
        own = span(own_id, self.parent_id, "request", self.started, time.time_ns(), attributes)
        spans = [{**own, "kind": SERVER, "events": [event for _, event in self.errors]}]
        for number, one in enumerate(self.spans, 1):
            attributes = {**one["attributes"], "webscope.runs": one["runs"]}
            spans.append(span(f"{number:016x}", own_id, one["name"], one["end"] - one["ns"], one["end"], attributes))
        return spans
