"""Includes name their folder, and point only down the layers."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST = re.search(r"foreach\(folder IN ITEMS (.*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
LAYERS = ["sinew", "kernels", *HOST, "tools"]


def includes(folder):
    for file in sorted(folder.rglob("*")):
        if file.suffix in {".cpp", ".hpp", ".cu"} and "node_modules" not in file.parts:
            for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE):
                if name != "openapi_text.hpp":  # The build writes it.
                    yield f"{file.relative_to(ROOT)} includes {name}", name


class Layers(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        self.assertEqual(sorted(HOST), sorted(folder.name for folder in (ROOT / "host").iterdir()))

    def test_no_include_points_upward(self):
        folders = [ROOT / "include/sinew", ROOT / "kernels", *(ROOT / "host" / name for name in HOST), ROOT / "tools"]
        for rank, folder in enumerate(folders):
            for where, name in includes(folder):
                self.assertIn(name.split("/")[0], LAYERS[: rank + 1], where)

    def test_nothing_builds_on_the_command_line(self):
        for folder in (ROOT / "tools").iterdir():
            for where, name in includes(folder) if folder.name != "cli" else ():
                self.assertFalse(name.startswith("tools/cli/"), where)

    def test_no_stage_or_profile_sees_a_job_or_a_report(self):
        for layer in [*HOST[:-1], "commands/profiles"]:
            for where, name in includes(ROOT / "host" / layer):
                self.assertNotIn(name, ["sinew/report.hpp", "commands/job.hpp"], where)


if __name__ == "__main__":
    unittest.main()
