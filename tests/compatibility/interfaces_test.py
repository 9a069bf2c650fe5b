"""What users' scripts and programs name must stay: the words in promised/, the C++ API and the C ABI."""

import ctypes
import dataclasses
import inspect
import re
import textwrap
import typing
import unittest

from compatibility_case import BUILD, HERE, RECORDING, ROOT, Client, CompatibilityCase, Service


def words_of_command(usage):
    """`1:input` is the first argument, `--plan=` takes a value, and `needs:2` counts what is required."""
    arguments, _, options = usage.partition("\nOptions:\n")
    words = [f"{k}:{name}" for k, name in enumerate(re.findall(r"^  (\w+) ", arguments, re.MULTILINE), 1)]
    for names, value in re.findall(r"^  (-\S+)(?: (\S+))?", options, re.MULTILINE):
        choices = value.split("|") if re.fullmatch(r"[a-z0-9|]+", value) else []
        words += [name + "=" * bool(value) for name in names.split(",")] + [f"{names}={it}" for it in choices]
    return [*words, f"needs:{usage.count(' REQUIRED')}"]


def words_of_function(function):
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    named = [it for it in parameters if it.kind != it.VAR_KEYWORD]
    words = [f"{it.name}=" if it.kind == it.KEYWORD_ONLY else f"{k}:{it.name}" for k, it in enumerate(named, 1)]
    if named != parameters:
        words += [f"{key}=" for key in typing.get_type_hints(typing.get_args(parameters[-1].annotation)[0])]
    return [*words, f"needs:{sum(it.default is it.empty for it in named)}"]


def words_of_module(module):
    found = {}
    for name in module.__all__:
        thing, path = getattr(module, name), f"{module.__name__}.{name}"
        found.setdefault(module.__name__, []).append(name)
        if inspect.ismodule(thing):
            found |= words_of_module(thing)
        elif inspect.isfunction(thing):
            found[path] = words_of_function(thing)
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            found[path] = [f"is:{base.__name__}" for base in thing.__bases__]
        elif inspect.isclass(thing) and thing.__module__.startswith("sinew"):
            found[path] = [f".{member}" for member in inspect.get_annotations(thing)]
            if dataclasses.is_dataclass(thing) or name == "Mesh":
                found[path] += words_of_function(thing.__init__)
            methods = inspect.getmembers(thing, inspect.isfunction)
            found |= {f"{path}.{key}": words_of_function(method) for key, method in methods if key[0] != "_"}
    return found


def words_of_schema(schema, path=""):
    words = [f"{path}={choice}" for choice in schema.get("enum", [])]
    for key, member in schema.get("properties", {}).items():
        words += [f"{path}.{key}", *words_of_schema(member, f"{path}.{key}")]
    return words + (words_of_schema(schema["items"], path) if "items" in schema else [])


def words_of_service(document):
    def name_of(parameter):
        return document["components"]["parameters"].get(parameter.get("$ref", "").rpartition("/")[2], parameter)["name"]

    found = {name: words_of_schema(schema) for name, schema in document["components"]["schemas"].items()}
    for path, item in document["paths"].items():
        for method in item.keys() & {"get", "post", "delete"}:
            parameters = item.get("parameters", []) + item[method].get("parameters", [])
            successes = [status for status in item[method]["responses"] if status[0] == "2"]
            found[f"{method.upper()} {path}"] = [*map(name_of, parameters), *successes]
    return found


class Interfaces(CompatibilityCase):
    def check_kept(self, name, today):
        """A line of the file is a subject, a colon, and some of its words."""
        file, kept = HERE / "promised" / f"{name}.txt", set()
        for subject, _, words in (line.partition(": ") for line in file.read_text().splitlines()):
            kept |= {(subject, word) for word in words.split()}
        if RECORDING:
            with file.open("a") as more:
                for subject, words in today.items():
                    new = " ".join(word for word in words if (subject, word) not in kept)
                    lines = textwrap.wrap(new, 118 - len(subject), break_on_hyphens=False)
                    more.writelines(f"{subject}: {line}\n" for line in lines)
        self.assertTrue(kept or RECORDING)
        self.assertEqual(sorted((subject, word) for subject, word in kept if word not in today.get(subject, [])), [])

    def test_the_commands(self):
        commands = re.findall(r"^  (\w+) ", self.sinew("--help"), re.MULTILINE)
        self.check_kept("commands", {name: words_of_command(self.sinew(name, "--help")) for name in commands})

    def test_the_service_and_the_words_that_options_take(self):
        service = Service(BUILD, self.folder, "--threads", "1")
        self.addCleanup(service.kill)
        client = Client(service.port)
        self.addCleanup(client.connection.close)
        self.check_kept("service", words_of_service(client.call("GET", "/openapi.json").json()))
        offered = client.call("GET", "/v1/capabilities").json()
        choices = {key: offered[key] for key in ("plans", "names", "methods", "input_formats", "output_formats")}
        choices |= {f"profile {profile['name']}": profile["formats"] for profile in offered["profiles"]}
        self.check_kept("choices", choices | {f"clips of {plan}": clips for plan, clips in offered["clips"].items()})

    @unittest.skipUnless((BUILD / "python/sinew").exists(), "this build has no Python package")
    def test_python(self):
        import sinew

        self.check_kept("python", words_of_module(sinew))

    def test_a_program_in_cpp(self):
        self.run_program("tests/api_0_1", ROOT / "tests/commands/samples")

    def test_a_program_that_was_built_against_the_first_c_header(self):
        """It has its own copy of the layout and the numbers, as such a program does."""
        texts = ("report", "message", "file", "cause", "remedy")

        class Result(ctypes.Structure):
            _fields_ = (("status", ctypes.c_int), *((name, ctypes.c_char_p) for name in texts))

        library = ctypes.CDLL(BUILD / "libsinew_c.so.1")
        library.sinew_run.restype, library.sinew_version.restype = ctypes.POINTER(Result), ctypes.c_char_p
        told = []

        def run(model, *more, answer=0):
            @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_float, ctypes.c_void_p)
            def progress(stage, fraction, user):
                told.append((stage, fraction, user))
                return answer

            words = [b"input", bytes(self.folder / model), *more, None]
            result = library.sinew_run(b"check", (ctypes.c_char_p * len(words))(*words), progress, ctypes.c_void_p(7))
            self.addCleanup(library.sinew_free, result)
            return result.contents

        done, gone = run("body.glb"), run("gone.glb")
        self.assertIn(b"sinew-check/1", done.report)
        self.assertEqual(told[0], (b"read", 0, 7))
        self.assertEqual(gone.message, b"%s: %s. %s" % (gone.file, gone.cause, gone.remedy))
        others = run("rock.glb"), run("body.glb", b"backend", b"cuda", b"device", b"999"), run("body.glb", answer=1)
        self.assertEqual([it.status for it in (done, gone, *others)], [0, 2, 3, 5, 6])
        self.assertIn(library.sinew_version().decode(), self.sinew("--version"))


if __name__ == "__main__":
    unittest.main()
