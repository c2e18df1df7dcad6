"""Mutates statements of real files, and prints what CPython's parser makes of each text."""

import ast
import json
import random
import re
import sys
import textwrap
import warnings
from pathlib import Path

MODULES = ["dataclasses", "typing", "traceback", "tokenize", "asyncio/tasks", "pathlib", "zipfile/__init__"]
PIECES = [*"()[]{}:,;.=*@-!<\"'\\#\n\t\f é", '"""', "\\\n", "\n  ", "**", ":=", "...", 'f"', "rf'", "{{", "1e"]
PIECES += [f" {word} " for word in "if else for in not is lambda await as from import match case type with def".split()]
# Fields that the pack does not keep.
DROPPED = {"type_params", "pattern", "cause", "type"}


def facts(node):
    match node:
        case ast.Name():
            yield f"{node.id}:{node.lineno}"
        case ast.Attribute():
            yield f".{node.attr}:{node.end_lineno}"
        case ast.Call():
            yield f"call of {len(node.args) + len(node.keywords)}"
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield f"define {node.name}"
        case ast.alias():
            yield f"import {node.name}"
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in DROPPED:
                yield from facts(child)


def judge(text):
    try:
        return {"text": text, "facts": list(facts(ast.parse(text)))}
    except SyntaxError as error:
        return {"text": text, "refusal": error.msg}


def mutate(text):
    pieces = re.findall(r"\w+| +|.", text, re.S)
    at = random.randrange(len(pieces))
    pieces[at : at + random.randint(0, 1)] = random.choice([[], [random.choice(PIECES)], [random.choice(pieces)]])
    return "".join(pieces)


warnings.simplefilter("ignore")
random.seed(sys.argv[1])
texts = []
for module in MODULES:
    whole = (Path(ast.__file__).parent / f"{module}.py").read_text("utf8")
    lines = whole.split("\n")
    statements = [node for node in ast.walk(ast.parse(whole)) if isinstance(node, ast.stmt)]
    texts.append(whole)
    for node in random.choices([one for one in statements if 0 < one.end_lineno - one.lineno < 15], k=1000):
        texts.append(mutate(textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno])) + "\n"))
json.dump([judge(text) for text in texts], sys.stdout)
