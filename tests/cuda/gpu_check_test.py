"""Tests of tools/gpu-check. Usage: gpu_check_test.py CLASS [BUILD_FOLDER]"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools/gpu-check"
BUILD = sys.argv.pop(2) if len(sys.argv) > 2 else None
WRITE_RESULT = """for word; do case $word in
--gtest_output=json:*) echo '{"tests": 1}' >"${word#*json:}" ;;
--benchmark_out=*) echo '{"benchmarks": []}' >"${word#*=}" ;;
esac; done; echo "$@" """


def run(*words, **variables):
    environment = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(words, capture_output=True, text=True, env=environment, check=False)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" with space")))
        self.output = self.folder / "result.json"


class Steps(InFolder):
    """The script's own logic, with shell scripts in place of the programs that need a GPU."""

    def check(self, *words, **bodies):
        programs = {
            "sinew": bodies.get("sinew", "echo 'cuda: device 1, Card, capability 9.0, 1 MiB: ready' >&2"),
            "libsinew_cuda.so": "",
            "sinew-creature": "",
            "gpu-speed": """echo "{\\"card\\": $CUDA_VISIBLE_DEVICES}" >"$2"; echo "$LD_LIBRARY_PATH" """,
            "tests/gpu_conformance": WRITE_RESULT,
            "bench/kernels_bench": bodies.get("bench", WRITE_RESULT),
            "bin/compute-sanitizer": bodies.get("sanitizer", "true"),
        }
        for name, body in programs.items():
            path = self.folder / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"#!/bin/sh\n{body}\n")
            path.chmod(0o755)
        script = shutil.copy(SCRIPT, self.folder)
        return run(
            script,
            "--output",
            self.output,
            *words,
            PATH=f"{self.folder}/bin:{os.environ['PATH']}",
            PYTHONPATH=self.folder,
        )

    def test_every_step_goes_into_one_file(self):
        (self.folder / "nvidia/cublas/lib").mkdir(parents=True)
        self.assertEqual(self.check("--device", "1").returncode, 0)
        result = json.loads(self.output.read_text())
        self.assertEqual((result["format"], result["passed"], result["device"]), ("sinew-gpu-check/1", True, 1))
        self.assertIn("ready", result["devices"])
        for step in ("conformance", "batch", "cold", "memcheck", "racecheck", "benchmarks"):
            self.assertLessEqual({"status", "seconds", "log", "result"}, set(result[step]))
        self.assertEqual(result["conformance"]["result"], {"tests": 1})
        self.assertEqual(result["benchmarks"]["result"], {"benchmarks": []})
        self.assertRegex(result["benchmarks"]["log"], " 1$")
        self.assertEqual(result["batch"]["result"], {"card": 1})
        self.assertIn(f":{self.folder}/nvidia/cublas/lib", result["batch"]["log"])

    def test_results_are_written_after_each_step(self):
        self.check("--device", "1", bench=f'cp "{self.output}" "{self.folder}/early.json"')
        early = json.loads((self.folder / "early.json").read_text())
        self.assertEqual((early["finished"], early["passed"], early["racecheck"]["status"]), (False, False, 0))
        self.assertTrue(json.loads(self.output.read_text())["finished"])

    def test_a_finding_or_a_crash_fails_the_check_and_is_kept(self):
        sanitizer = r"""[ "$2" = memcheck ] || { printf 'a "race"\\\n\tin\033 &it'; exit 1; }"""
        done = self.check("--device", "1", sanitizer=sanitizer, bench=f"{WRITE_RESULT}; exit 134")
        self.assertEqual(done.returncode, 1)
        self.assertIn("Failed: racecheck benchmarks.", done.stderr)
        result = json.loads(self.output.read_text())
        self.assertFalse(result["passed"])
        self.assertEqual(result["racecheck"]["log"], 'a "race"\\\nin &it')
        self.assertIsNone(result["benchmarks"]["result"])

    def test_it_stops_at_no_device_and_at_bad_usage(self):
        for words, message in [((), "no device"), (("--device", "x"), "takes a number"), (("--fast",), "no option")]:
            done = self.check(*words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
            self.assertFalse(self.output.exists())


class Bundle(InFolder):
    def test_it_is_small_and_self_contained_and_stops_at_no_device(self):
        archive = self.folder / "bundle.tar.gz"
        subprocess.run([SCRIPT, "--pack", "--output", archive, *(["--built", BUILD] if BUILD else [])], check=True)
        self.assertLess(archive.stat().st_size, 50_000_000)
        shutil.unpack_archive(archive, self.folder)
        bundle = self.folder / "sinew-gpu-check"

        loader = [bundle / "glibc/ld.so", "--library-path", f"{bundle}/glibc:{bundle}:{bundle}/lib"]
        for program in ["sinew", "sinew-creature", "libsinew_cuda.so", "tests/gpu_conformance", "bench/kernels_bench"]:
            loaded = re.findall(r"(\S+) => (.*)", run(*loader, "--list", bundle / program).stdout)
            self.assertIn("libc.so.6", dict(loaded))
            for name, path in loaded:
                self.assertTrue(path.startswith(str(bundle)) or re.match("libcu|libnv", name), f"{program}: {path}")
        self.assertIn("no device", run(*loader, bundle / "tests/gpu_conformance", CUDA_VISIBLE_DEVICES="").stderr)

        own_loader = ["env", "-C", bundle, f"LD_LIBRARY_PATH={loader[2]}", bundle / "glibc/sinew", "--version"]
        self.assertEqual(run(*own_loader).returncode, 0)

        done = run(bundle / "gpu-check", "--output", self.output, CUDA_VISIBLE_DEVICES="")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"cpu: \d+ thread(.|\n)*gpu-check: no device")


unittest.main()
