"""Opens a 3MF file with lib3mf in strict mode, and prints its unit, its warnings, and its meshes that are solids."""

import ctypes
import sys

LIBRARY = ctypes.CDLL("lib3MF.so.1")
MILLIMETRE = 1


def call(name: str, *arguments: object) -> None:
    if status := getattr(LIBRARY, "lib3mf_" + name)(*arguments):
        sys.exit(f"lib3mf_{name} failed with {status:#x}")


def handle(name: str, *arguments: object) -> ctypes.c_void_p:
    result = ctypes.c_void_p()
    call(name, *arguments, ctypes.byref(result))
    return result


def number(name: str, owner: ctypes.c_void_p) -> int:
    result = ctypes.c_uint64()
    call(name, owner, ctypes.byref(result))
    return result.value


def main(file: str) -> None:
    model = handle("createmodel")
    reader = handle("model_queryreader", model, b"3mf")
    call("reader_setstrictmodeactive", reader, 1)
    call("reader_readfromfileutf8", reader, file.encode())
    meshes, verdicts = handle("model_getmeshobjects", model), []
    while number("resourceiterator_movenext", meshes):
        verdicts.append(bool(number("meshobject_ismanifoldandoriented", handle("resourceiterator_getcurrent", meshes))))
    unit = "mm" if number("model_getunit", model) == MILLIMETRE else "other"
    print(f"{unit}, {number('reader_getwarningcount', reader)} warnings, {sum(verdicts)} of {len(verdicts)} solid")


if __name__ == "__main__":
    main(sys.argv[1])
