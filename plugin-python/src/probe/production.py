"""Tells production by the rule that Webscope wrote beside the probe."""

import json
import os
import re

from .places import FOLDER

ASSIGNMENT = re.compile(r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([\w.-]*)""", re.M)
RULE = json.loads((FOLDER / "python/production.json").read_text())


def is_production():
    variables = list(os.environ.items())
    # A library may read these without putting them into the environment.
    for path in (FOLDER.parent / name for name in RULE["files"]):
        if path.is_file():
            variables += ASSIGNMENT.findall(path.read_text("utf-8-sig", "replace"))
    return any(
        re.search(RULE["modeVariable"], name.upper()) and re.search(RULE["production"], value, re.I)
        for name, value in variables
    )
