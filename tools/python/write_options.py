"""Writes sinew/_options.py from the option table. After a change to the table:

PYTHONPATH=build/python /usr/bin/python3 -P tools/python/write_options.py tools/python/sinew/_options.py
"""

import inspect
import sys
import textwrap
from pathlib import Path

import sinew
from sinew import _engine, stage

HEAD = '''"""The types of each call's keywords. tools/python/write_options.py writes this file from the option table."""

from typing import TypedDict

from ._types import Bones, File, Files, Pairs, Progress, Words

# ruff: noqa: UP013
# fmt: off
'''
RENAMED = {"eval": "evaluate", "weights": "export_weights"}
TYPES = {"flag": "bool", "integer": "int", "number": "float", "text": "str", "list": "Words", "pairs": "Pairs"}


def type_of(key: str, kind: str, is_path: bool) -> str:
    if key in ("skeleton", "landmarks"):
        return "Bones"
    return {"text": "File", "list": "Files", "pairs": "Pairs|Files"}[kind] if is_path else TYPES[kind]


def source() -> str:
    text = HEAD
    for table, rows in _engine.option_tables().items():
        function = getattr(sinew, RENAMED.get(table, table), None) or getattr(stage, table)
        named = inspect.signature(function).parameters
        if "options" not in named:
            continue
        fields = [f'"{key}":{type_of(key, *row)}|None' for key, row in rows.items() if key not in named]
        name = table.title() + "Options"
        line = f'{name} = TypedDict("{name}", {{{", ".join(fields)}, "progress":Progress|None}}, total=False)'
        wrapped = textwrap.fill(line, 96, subsequent_indent="    ", break_long_words=False)
        text += wrapped.replace(":", ": ").replace("|", " | ") + "\n"
    return text


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(source())
