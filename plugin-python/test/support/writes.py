"""Posts to a Django app in the working folder, and prints the tables that each request wrote, as JSON.

Usage: writes.py REQUESTS, a JSON list of [path, form].
"""

import json
import os
import re
import sys

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

sys.path.insert(0, os.getcwd())
os.environ["DJANGO_SETTINGS_MODULE"] = "conf"
django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

written = {}
for path, form in json.loads(sys.argv[1]):
    with CaptureQueriesContext(connection) as queries:
        Client().post(path, form)
    statements = [re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "?(\w+)', query["sql"]) for query in queries]
    written[path] = sorted({found[1] for found in statements if found})
print(json.dumps(written))
