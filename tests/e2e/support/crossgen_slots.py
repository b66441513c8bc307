"""What a release's crossgen2 tells of the slots of ICorJitInfo, owing nothing to the project's specs.

Its libjitinterface has the table that the JIT calls. Each slot there calls one callback, in an array that has another
order. The callbacks are C# methods, which crossgen2's metadata names in the array's order.
"""

import re

from support.nuget import package
from support.programs import run

POINTER_SIZE = 8
CALLBACK_NAMES_SIZE = 9000


def tools(release):
    return package("Microsoft.NETCore.App.Crossgen2.linux-x64", release) / "tools"


def callbacks(release):
    """For each slot, the index of its callback. None for the two error traps, which call their argument instead."""
    library = tools(release) / "libjitinterface_x64.so"
    pointers = re.findall(r"^(\w+) +\w+ R_X86_64_RELATIVE +(\w+)", run("readelf", "-rW", library).stdout, re.MULTILINE)
    tables, last = [], 0
    for place, target in sorted((int(place, 16), int(target, 16)) for place, target in pointers):
        if place != last + POINTER_SIZE:
            tables.append([])
        tables[-1].append(target)
        last = place
    code = run("objdump", "--disassemble", "--no-show-raw-insn", library).stdout
    call = re.compile(r"call +\*(?:%|(0x\w+)?(\())")
    calls = [call.search(code, code.index(f" {function:x}:\t")) for function in max(tables, key=len)]
    return [int(each[1] or "0", 16) // POINTER_SIZE if each[2] else None for each in calls]


def callback_names(release):
    """In lower case without underscores, and followed by other names. Each is stored after twice its length."""
    program = (tools(release) / "crossgen2").read_bytes()
    start = program.index(b"_isIntrinsic") - 1
    found = re.findall(rb"(?s)(?=(.)_([A-Za-z]\w+))", program[start : start + CALLBACK_NAMES_SIZE])
    return [
        name[: size[0] // 2 - 1].decode().lower().replace("_", "")
        for size, name in found
        if size[0] // 2 - 1 <= len(name)
    ]


def slot_names(release):
    names, indexes = callback_names(release), callbacks(release)
    uncalled = (names[index] for index in range(len(indexes)) if index not in indexes)
    return [next(uncalled) if index is None else names[index] for index in indexes]
