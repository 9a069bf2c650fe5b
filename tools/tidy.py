#!/usr/bin/python3
"""Runs clang-tidy on a build's translation units that hold a source in the given folders. tools/lint calls it.

Most of a unit's time goes to parsing library headers, so units whose names do not clash are checked as one.
Version 22 is the first that does not match its checks against those headers.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST_GROUP = 400_000  # Bytes of source. Larger groups would leave a core idle at the end.
DECLARED = re.compile(
    r"^(?:(?:struct|class|enum class|enum|using) (\w+)|(?!namespace|TEST)[\w\[].*?[ &*](\w+) ?[({=\[;])", re.MULTILINE
)


@dataclass
class Unit:
    file: Path
    sources: list[Path]
    flags: list[str]  # Its definitions and include folders.
    names: dict[str, set[Path]]  # What it sees at namespace scope, and which of our files declare that.

    def size(self) -> int:
        return sum(source.stat().st_size for source in self.sources)

    def title(self) -> str:
        return self.file.parent.parent.stem if self.file.parent.name == "Unity" else os.path.relpath(self.file, ROOT)

    def can_join(self, other: "Unit") -> bool:
        # CUDA and Highway sources depend on macros that would reach the next unit.
        for source in self.sources + other.sources:
            if source.suffix != ".cpp" or source.is_relative_to(ROOT / "kernels") or "emulator" in source.parts:
                return False
        shared = self.names.keys() & other.names.keys()
        return all(self.names[name] <= other.names[name] or self.names[name] >= other.names[name] for name in shared)


@functools.cache
def contents(file: Path) -> tuple[set[str], list[str]]:
    """Roughly, the names that a file declares at namespace scope, and our headers that it includes."""
    text = file.read_text()
    return {kind or other for kind, other in DECLARED.findall(text)}, re.findall(r'#include "(.+)"', text)


def read_unit(entry: dict[str, str]) -> Unit:
    file = Path(entry["file"]).resolve()
    sources = [Path(name).resolve() for name in contents(file)[1]] if file.parent.name == "Unity" else [file]
    words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
    flags = [word for word in words if word.startswith(("-D", "-I", "-isystem"))]
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    files = list(sources)
    for seen in files:
        for name in contents(seen)[1]:
            places = ((folder / name).resolve() for folder in [seen.parent, *folders])
            if (header := next((place for place in places if place.is_file()), None)) and header not in files:
                files.append(header)
    names: dict[str, set[Path]] = {}
    for header in files[len(sources) :]:
        for name in contents(header)[0]:
            names.setdefault(name, set()).add(header)
    for source in sources:
        for name in contents(source)[0]:
            names.setdefault(name, {source})
    return Unit(file, sources, flags, names)


def grouped(units: list[Unit]) -> list[list[Unit]]:
    groups: list[list[Unit]] = []
    for unit in sorted(units, key=lambda unit: (-unit.size(), unit.file)):
        for group in groups:
            if sum(map(Unit.size, [unit, *group])) <= LARGEST_GROUP and all(map(unit.can_join, group)):
                group.append(unit)
                break
        else:
            groups.append([unit])
    return sorted(groups, key=lambda group: -sum(map(Unit.size, group)))


def tidy(build: Path, group: list[Unit]) -> bool:
    start = time.monotonic()
    # GCC's own flags mean nothing to clang, and library headers are outside the project.
    command = [
        "clang-tidy-22",
        "--quiet",
        f"--config-file={ROOT / '.clang-tidy'}",
        "--extra-arg=-w",
        "--header-filter=.*",
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=build) as joined:
        if len(group) == 1:
            command += ["-p", str(build), str(group[0].file)]
        else:
            print(*(f'#include "{unit.file}"' for unit in group), sep="\n", file=joined, flush=True)
            flags = dict.fromkeys(flag for unit in group for flag in unit.flags)
            command += [joined.name, "--", "-std=c++20", "-ferror-limit=1", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    title = f"clang-tidy {', '.join(unit.title() for unit in group)}: {time.monotonic() - start:.0f} s"
    if len(group) > 1 and "clang-diagnostic-error" in done.stdout:
        print(f"{title}; they clash, so each is checked alone: {done.stdout.splitlines()[:2]}", flush=True)
        passed = [tidy(build, [unit]) for unit in group]
        return all(passed)
    print(f"{done.stdout + done.stderr if done.returncode else ''}{title}", flush=True)
    return done.returncode == 0


def main(build: Path, folders: list[Path]) -> int:
    entries = {entry["file"]: entry for entry in json.loads((build / "compile_commands.json").read_text())}
    units = [read_unit(entry) for file, entry in entries.items() if Path(file).exists()]
    units = [unit for unit in units if any(file.is_relative_to(folder) for file in unit.sources for folder in folders)]
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    with ThreadPoolExecutor(jobs) as pool:
        passed = list(pool.map(lambda group: tidy(build, group), grouped(units)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
