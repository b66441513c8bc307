"""A collection of five known methods, for tests that name contexts by number."""

import csv
import struct

from support import container
from support.recordings import record

METHODS = ("Tiers:RunOnce", "Tiers:LongLoop", "Tiers:Apply", "Tiers:AlwaysOptimized", "Tiers:Summarize")
SECOND = METHODS[1]
PACKET_ALLOC_MEM = 115
PACKET_INT_OPTIONS = 151
PACKET_STRING_OPTIONS = 152
# It changes the code of the fifth, and of no other.
CHANGING_OPTION = "JitEnablePhysicalPromotion=0"


def contexts():
    """The first is at Tier0, and the last at Tier1."""
    recorded = container.read(record("tiers").path)
    last = [context for context in recorded if context.tier == "Tier1"]
    pools = [recorded] * 4 + [last]
    return [
        next(each for each in pool if each.name.startswith(f"{name}("))
        for name, pool in zip(METHODS, pools, strict=True)
    ]


def write(folder, name="five.mch"):
    return container.write(folder / name, contexts())


def plant_wrong_code(context):
    payload = context.packets[PACKET_ALLOC_MEM]
    header, key, value = 12, 4, 56
    (code_offset,) = struct.unpack_from("<I", payload, header + key + 20)
    payload[header + key + value + code_offset] ^= 0xFF


def keyed_map(entries, pool):
    keys, values = zip(*sorted(entries), strict=True)
    return bytearray(b"LWM1" + struct.pack("<II", len(keys), len(pool)) + b"".join(keys + values) + pool)


def set_recorded_options(context, **options):
    """As if the program had run with these. An int is an integer option, and anything else a string."""
    pool = bytearray()

    def stored(text):
        data = str(text).encode() + b"\0"
        pool.extend(struct.pack("<I", len(data)) + data)
        return struct.pack("<I", len(pool) - len(data))

    numbers = {name: value for name, value in options.items() if isinstance(value, int)}
    integers = [(stored(name) + struct.pack("<i", 1), struct.pack("<i", value)) for name, value in numbers.items()]
    strings = [(stored(name), stored(value)) for name, value in options.items() if name not in numbers]
    for packet, entries in ((PACKET_INT_OPTIONS, integers), (PACKET_STRING_OPTIONS, strings)):
        if entries:
            context.packets[packet] = keyed_map(entries, pool)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
