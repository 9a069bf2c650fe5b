"""What the compatibility tests share. With SINEW_RECORD=1 they add what is new to the kept files.

The C++ API is kept in api_0_1.cpp, the C ABI in interfaces_test.py, the names of commands, options, routes and Python's
functions in promised/, and outputs in samples/. Other folders of tests/ keep files that must still be read: the samples
of commands, commands/research, io and mechanism, farm/journal-1.jsonl and server/service-1.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ["SINEW_BUILD"]).resolve()
RECORDING = os.environ.get("SINEW_RECORD") == "1"
sys.path += [str(ROOT / "bench"), str(BUILD / "python")]
from batch_library import cart, creature  # noqa: E402, F401
from service_client import Client, Service  # noqa: E402, F401


class CompatibilityCase(unittest.TestCase):
    """Its folder has body.glb, the same with a rig as artists/body.glb, and rock.glb."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        creature(BUILD, "biped", cls.folder / "body.glb")
        creature(BUILD, "biped", cls.folder / "artists/body.glb", "--skinned")
        creature(BUILD, "none", cls.folder / "rock.glb", "kind=rock")

    def run_program(self, program, *words, status=0):
        done = subprocess.run([BUILD / program, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def sinew(self, *words, status=0):
        return self.run_program("sinew", *words, status=status)
