"""What a request logs, queues, mails or sends elsewhere."""

import logging
import re
import sys

from .recording import before, safely


def listen_to_logging():
    def logged(recording, _, record):
        error = record.exc_info and record.exc_info[1]
        if record.levelno >= logging.ERROR and error:
            recording.exception(error)
        elif record.levelno >= logging.ERROR and record.name != "django.request":
            recording.effect("logged error", record.getMessage())

    before(logging.Logger, "callHandlers", logged)


def sent(recording, method, url):
    # Credentials travel in the query, and before the host.
    recording.effect("sent", f"{method} {re.sub(r'(?<=//)[^/]*@|[?#].*', '', str(url))}")


def listen_to_http_client():
    def requested(recording, connection, method, path, *_, **__):
        scheme = "https" if connection.default_port == 443 else "http"
        port = "" if connection.port == connection.default_port else f":{connection.port}"
        sent(recording, method, path if "://" in path[:8] else f"{scheme}://{connection.host}{port}{path}")

    before(sys.modules["http.client"].HTTPConnection, "putrequest", requested)


def listen_to_httpx():
    # The sync and the async client both call this, which is not a coroutine.
    def requested(recording, _, request, *__, **___):
        sent(recording, request.method, request.url)

    before(sys.modules["httpx"]._client.BaseClient, "_build_request_auth", requested)


def listen_to_django_mail():
    def mailed(recording, message, *_, **__):
        recording.effect("mailed", f'"{message.subject}"', (message.to, message.subject, message.body))

    before(sys.modules["django.core.mail"].EmailMessage, "send", mailed)


def listen_to_smtplib():
    def mailed(recording, *_, **__):
        if "django.core.mail.backends.smtp" not in sys.modules:
            recording.effect("mailed", "a message over SMTP")

    before(sys.modules["smtplib"].SMTP, "sendmail", mailed)


def listen_to_django_tasks():
    from django.tasks.signals import task_enqueued

    @safely
    def queued(recording, task_result, **_):
        recording.effect("queued", task_result.task.name, (task_result.args, task_result.kwargs))

    task_enqueued.connect(queued, weak=False)


def listen_to_celery():
    def queued(recording, task, args=None, kwargs=None, *_, **__):
        recording.effect("queued", task.name.rpartition(".")[2], (args, kwargs))

    from celery.app.task import Task

    before(Task, "apply_async", queued)


def listen_to_background_tasks():
    def queued(recording, _, func, /, *args, **kwargs):
        recording.effect("queued", getattr(func, "__name__", "a task"), (args, kwargs))

    before(sys.modules["starlette.background"].BackgroundTasks, "add_task", queued)


LISTENERS = {
    "logging": listen_to_logging,
    "http.client": listen_to_http_client,
    "httpx": listen_to_httpx,
    "django.core.mail": listen_to_django_mail,
    "smtplib": listen_to_smtplib,
    "django.tasks": listen_to_django_tasks,
    "celery": listen_to_celery,
    "starlette.background": listen_to_background_tasks,
}
