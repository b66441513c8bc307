"""A second reader and writer of .mc and .mch files, with which tests look into contexts and alter them.

contexts = container.read(path)
contexts[0].packets[packet_id][offset] ^= 1
container.write(other_path, contexts)    # with checksums that match again
"""

import ctypes
import struct
from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

PACKET_NOTES = 22
PACKET_RESULT_CHECKSUM = 119
RESULT_PACKETS = frozenset([*range(113, 134), 138, 146, 176, 179, 180, 185])
NOTE_METHOD_NAME, NOTE_ASSEMBLY, NOTE_ENTRY_ASSEMBLY, NOTE_JIT_VERSION, NOTE_JIT_BUILD_ID = range(5)
NOTE_LATER_ANSWERS, NOTE_METHOD_NAMES, NOTE_MAPS, NOTE_SAMPLES = range(5, 9)
NOTE_ORIGIN, NOTE_MODULES, NOTE_DEFINITIONS, NOTE_CLASS_NAMES, NOTE_SAMPLE_PLACES = range(9, 14)
NOTE_SAMPLED_CALLS = 18
TIERS = (
    "Unknown",
    "Tier0",
    "Instrumented Tier0",
    "Tier0-MinOpts",
    "MinOpts",
    "Debug",
    "Tier0-FullOpts",
    "Tier1",
    "Instrumented Tier1",
    "Tier1-OSR",
    "Instrumented Tier1-OSR",
    "FullOpts",
)

NOTES_OPENING = b"jitrr:n\0"
NOTES_CLOSING = b"jitrr:c\0"
RESULT_CHECKSUM_OPENING = b"jitrr:r\0"
SINGLE_BLOB_OFFSET = 20
CHECKSUM_SIZE = 8
NOTES_HEADER = struct.Struct("<8sI16s16sQIQQIBB")
TAGGED_SIZE = struct.Struct("<BI")  # starts a packet, and a section of the notes

Origin = namedtuple("Origin", "architecture system host is_lean process_id stack_size stack_left")
Definition = namedtuple("Definition", "token module_id pdb_id assembly signature")
Place = namedtuple("Place", "run_id compile_number place samples")

xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
xxh3.argtypes = (ctypes.c_char_p, ctypes.c_size_t)
xxh3.restype = ctypes.c_uint64


def tagged(tag, data):
    return TAGGED_SIZE.pack(tag, len(data)) + bytes(data)


def split_tagged(data, closing=b""):
    parts, at = {}, 0
    while at < len(data):
        tag, size = TAGGED_SIZE.unpack_from(data, at)
        at += TAGGED_SIZE.size + size
        assert data[at : at + len(closing)] == closing, f"packet {tag} has no closing byte"
        parts[tag] = bytearray(data[at - size : at])
        at += len(closing)
    return parts


def single_blob_map(blob):
    return bytearray(b"DWM1" + struct.pack("<4I", 1, len(blob) + 4, 4, len(blob)) + blob)


def checksum(packets):
    total = 0
    for packet_id, payload in packets.items():
        covered = tagged(packet_id, payload)[: -CHECKSUM_SIZE if packet_id == PACKET_NOTES else None]
        total += xxh3(covered, len(covered))
    return struct.pack("<Q", total % 2**64)


@dataclass
class Notes:
    format_version: int
    interface_guid: bytes
    identity: bytes
    run_id: int
    compile_number: int
    il_hash: int
    code_address: int
    result_code: int
    ending: int
    tier: int
    sections: dict

    @classmethod
    def parse(cls, payload):
        _, *header = NOTES_HEADER.unpack_from(payload, SINGLE_BLOB_OFFSET)
        body = payload[SINGLE_BLOB_OFFSET + NOTES_HEADER.size : -len(NOTES_CLOSING) - CHECKSUM_SIZE]
        return cls(*header, split_tagged(body))

    def payload(self):
        *header, sections = vars(self).values()
        body = b"".join(tagged(tag, data) for tag, data in sorted(sections.items()) if data)
        return single_blob_map(NOTES_HEADER.pack(NOTES_OPENING, *header) + body + NOTES_CLOSING + bytes(CHECKSUM_SIZE))

    def text(self, tag):
        return self.sections.get(tag, b"\0")[:-1].decode(errors="replace")

    def entries(self, tag, layout):
        """Those of a section in which each is a fixed part and a text."""
        data = self.sections.get(tag, b"")
        while data:
            text, _, rest = data[struct.calcsize(layout) :].partition(b"\0")
            yield *struct.unpack_from(layout, data), text.decode(errors="replace")
            data = rest

    @property
    def origin(self):
        return Origin(*struct.unpack("<4BIQQ", self.sections[NOTE_ORIGIN]))

    @property
    def definitions(self):
        """The compiled method's is first."""
        modules = list(self.entries(NOTE_MODULES, "<16s20s"))
        return [Definition(token, *modules[at], text) for _, token, at, text in self.entries(NOTE_DEFINITIONS, "<QIH")]

    @property
    def class_names(self):
        return {name for _, name in self.entries(NOTE_CLASS_NAMES, "<Q")}

    @property
    def places(self):
        return list(map(Place._make, struct.iter_unpack("<QIIQ", self.sections.get(NOTE_SAMPLE_PLACES, b""))))

    def set_text(self, tag, text):
        self.sections[tag] = text.encode() + b"\0"


@dataclass
class Context:
    packets: dict  # from id to a bytearray of the payload, in file order

    @property
    def has_notes(self):
        return self.packets.get(PACKET_NOTES, b"").startswith(NOTES_OPENING, SINGLE_BLOB_OFFSET)

    @property
    def notes(self):
        """A copy: assign it back after changing it."""
        return Notes.parse(self.packets[PACKET_NOTES])

    @notes.setter
    def notes(self, notes):
        self.packets[PACKET_NOTES] = notes.payload()

    @property
    def name(self):
        return self.notes.text(NOTE_METHOD_NAME)

    @property
    def assembly(self):
        return self.notes.text(NOTE_ASSEMBLY)

    @property
    def tier(self):
        return TIERS[self.notes.tier]

    @property
    def inputs(self):
        return {key: payload for key, payload in self.packets.items() if key not in RESULT_PACKETS}

    @property
    def results(self):
        return {key: self.packets[key] for key in self.packets if key in RESULT_PACKETS - {PACKET_RESULT_CHECKSUM}}

    def without_notes(self):
        """As upstream's collector would have written it."""
        ours = (PACKET_NOTES, PACKET_RESULT_CHECKSUM)
        return Context({key: bytearray(payload) for key, payload in self.packets.items() if key not in ours})

    def fix_checksums(self):
        self.packets[PACKET_NOTES][-CHECKSUM_SIZE:] = checksum(self.inputs)
        if self.results:
            self.packets[PACKET_RESULT_CHECKSUM] = single_blob_map(RESULT_CHECKSUM_OPENING + checksum(self.results))

    def to_bytes(self, fix_checksums=True):
        if fix_checksums and self.has_notes:
            self.fix_checksums()
        body = b"".join(tagged(key, payload) + b"\x42" for key, payload in self.packets.items())
        return b"mc" + struct.pack("<I", len(body)) + body + b"42"


def split(data):
    """The bytes of each context."""
    pieces, at = [], 0
    while at < len(data):
        opening, size = struct.unpack_from("<2sI", data, at)
        piece = data[at : at + size + 8]
        assert (opening, piece[size + 6 :]) == (b"mc", b"42"), f"no whole context at offset {at}"
        pieces.append(piece)
        at += len(piece)
    return pieces


def read(path):
    return [Context(split_tagged(piece[6:-2], b"\x42")) for piece in split(Path(path).read_bytes())]


def write(path, contexts, fix_checksums=True):
    Path(path).write_bytes(b"".join(context.to_bytes(fix_checksums) for context in contexts))
    return path
