"""Names that must be unique, and that neither the compiler nor the linker checks.

Two types of one name share their inline members, and the linker keeps either's. Of two headers of one name, the order
of the include path picks. Sources are read as clang-format leaves them: what a namespace holds starts in column 0.
"""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPENING = re.compile(r"namespace ?([\w:]*) \{$")
TYPE = re.compile(
    r"(?:struct|class|union|enum(?: class)?) (?:alignas\(\w+\) |SINEW_API )?(\w+)(?: final)?(?: : .*| \{)"
)


def types_in(text):
    spaces = []
    for line in text.splitlines():
        if opening := OPENING.match(line):
            spaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            spaces.pop()
        elif (found := TYPE.match(line)) and all(spaces):
            yield "::".join([*spaces, found[1]])


def clashes(texts, names_of):
    files = defaultdict(list)
    for file, text in texts.items():
        for name in set(names_of(file, text)):
            files[name].append(file)
    return {name: holders for name, holders in files.items() if len(holders) > 1}


def type_clashes(texts):
    return clashes(texts, lambda _, text: types_in(text))


def header_clashes(texts):
    """Public headers are included with their folder, so they may share a name with a private one."""
    return clashes(texts, lambda file, _: [Path(file).name] if re.match(r"(?!include/).*\.hpp$", file) else [])


def sources(*folders):
    files = sorted(file for folder in folders for file in (ROOT / folder).rglob("*"))
    wanted = (file for file in files if file.suffix in (".hpp", ".cpp", ".cu"))
    return {str(file.relative_to(ROOT)): file.read_text(encoding="utf-8") for file in wanted}


class Names(unittest.TestCase):
    maxDiff = None
    project = sources("include", "kernels", "host", "datasets", "tools/cli", "tests/support")

    def test_no_type_is_defined_twice(self):
        self.assertIn("sinew::Surface", types_in(self.project["host/surface/surface.hpp"]))
        self.assertEqual(type_clashes(self.project), {})

    def test_no_two_headers_share_a_name(self):
        self.assertEqual(header_clashes(self.project), {})

    def test_planted_clashes_are_found(self):
        texts = {
            "a/body.hpp": "namespace sinew {\nstruct Body {\n};\nstruct Part;\n}  // namespace sinew\n",
            "b/body.hpp": "namespace sinew {\nclass Body final : Base {\n};\nstruct Part {};\n}  // namespace sinew\n",
            "c/own.cpp": "namespace sinew {\nnamespace {\nstruct Part {};\n}  // namespace\n}  // namespace sinew\n",
            "d/own.cpp": "namespace sinew::inner {\nstruct Part {};\n}  // namespace sinew::inner\n",
        }
        self.assertEqual(type_clashes(texts), {"sinew::Body": ["a/body.hpp", "b/body.hpp"]})
        self.assertEqual(header_clashes(texts), {"body.hpp": ["a/body.hpp", "b/body.hpp"]})


if __name__ == "__main__":
    unittest.main()
