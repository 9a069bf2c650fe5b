"""Holds the typed signatures to the options that the engine takes."""

import ast
import inspect
import runpy
import unittest
from pathlib import Path

import sinew
from python_support import ROOT
from sinew import _engine


class Signatures(unittest.TestCase):
    def test_the_keywords_are_those_of_the_option_table(self):
        source = runpy.run_path(ROOT / "tools/python/write_options.py")["source"]()
        kept = Path(sinew.__file__).with_name("_options.py").read_text()
        self.assertEqual(kept, source, "Run tools/python/write_options.py")

    def test_the_stub_of_the_engine(self):
        stub = ast.parse(Path(sinew.__file__).with_name("_engine.pyi").read_text())
        declared = {it.name: len(it.args.posonlyargs) for it in stub.body if isinstance(it, ast.FunctionDef)}
        real = {name: it.__doc__.count("arg") for name, it in vars(_engine).items() if inspect.isbuiltin(it)}
        self.assertEqual(declared, real)
