"""The verbs of mcs that print what contexts hold."""

import csv
import re
import struct
from collections import Counter

import pytest

from support import container
from support.programs import run

PACKET_ALLOC_MEM = 115
PACKET_GET_METHOD_ATTRIBS = 70
PACKET_COMPILE_METHOD = 143

# The runtime's own table of instructions, to check ours against.
OPCODES_PROGRAM = """
using System.Reflection.Emit;
foreach (var field in typeof(OpCodes).GetFields())
    if (field.GetValue(null) is OpCode { OpCodeType: not OpCodeType.Nternal } code)
        System.Console.WriteLine($"{code.Name} {code.Value & 0xffff:x2} {code.OperandType}");
"""
TOKEN = (struct.pack("<I", 0x0A00FFFF), "0x0a00ffff")
# For each kind of operand, an example and its text. A branch goes to the next instruction.
OPERANDS = {
    "InlineNone": (b"", ""),
    "ShortInlineVar": (b"\xc8", "200"),
    "InlineVar": (struct.pack("<H", 40000), "40000"),
    "ShortInlineI": (b"\x04", "4"),
    "InlineI": (struct.pack("<i", -70000), "-70000"),
    "InlineI8": (struct.pack("<q", -(2**40)), str(-(2**40))),
    "ShortInlineR": (struct.pack("<f", 1.5), "1.5"),
    "InlineR": (struct.pack("<d", -0.25), "-0.25"),
    "ShortInlineBrTarget": (bytes(1), "{next}"),
    "InlineBrTarget": (bytes(4), "{next}"),
    "InlineSwitch": (struct.pack("<3I", 2, 0, 0), "({next}, {next})"),
    **{f"Inline{kind}": TOKEN for kind in ("Method", "Field", "Type", "Tok", "String", "Sig")},
}


@pytest.fixture
def tiers(recording):
    return recording("tiers").path


@pytest.fixture
def contexts(tiers):
    return container.read(tiers)


def number_of(contexts, method, tier):
    return next(n for n, context in enumerate(contexts, 1) if method in context.name and context.tier == tier)


def with_il(context, il):
    """Puts `il` at the end of the pool of compileMethod, and points the method at it."""
    payload = context.packets[PACKET_COMPILE_METHOD]
    (pool_size,) = struct.unpack_from("<I", payload, 8)
    payload += struct.pack("<I", len(il)) + il
    struct.pack_into("<I", payload, 8, pool_size + 4 + len(il))
    struct.pack_into("<2I", payload, 32, pool_size + 4, len(il))
    return context


def instructions(listing):
    return [" ".join(line.split()) for line in listing.splitlines() if line.startswith("  IL_")]


def test_hash_prints_number_identity_and_name(mcs, tiers, contexts):
    expected = [f"{n} {c.notes.identity.hex().upper()} {c.name}" for n, c in enumerate(contexts, 1)]
    assert mcs("hash", tiers).stdout.splitlines() == expected


def test_info_counts_what_is_there(mcs, tiers, contexts, runtime, tmp_path):
    text = mcs("info", tiers).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert f"Contexts: {len(contexts)}" in lines
    assert "Compile results: stored" in lines
    assert f"{len(contexts)} 7a8cbc56-9e19-4321-80b9-a0d2c578c945 (.NET 10)" in lines
    assert f"{len(contexts)}  {runtime.version} (build id " in text
    assert f"{tiers.stat().st_size} bytes" in text
    for tier, count in Counter(context.tier for context in contexts).items():
        assert f"{count} {tier}" in lines

    mcs("strip", tiers, tmp_path / "thin.mch")
    assert "Compile results: none" in mcs("info", tmp_path / "thin.mch").stdout
    assert f"stored in {len(contexts)} of {2 * len(contexts)}" in mcs("info", tiers, tmp_path / "thin.mch").stdout


def test_strip_drops_the_results_and_nothing_else(mcs, tiers, contexts, tmp_path):
    mcs("strip", tiers, tmp_path / "thin.mch")
    assert all(context.results for context in contexts)
    assert [context.packets for context in container.read(tmp_path / "thin.mch")] == [c.inputs for c in contexts]


def test_copy_takes_filters(mcs, tiers, contexts, tmp_path):
    def copied(*options):
        mcs("copy", *options, tiers, tmp_path / "out.mch")
        return container.read(tmp_path / "out.mch")

    total_area = [context for context in contexts if context.name.startswith("Tiers:TotalArea(")]
    assert len(total_area) > 1
    assert copied("--method", "Tiers:TotalArea") == total_area
    assert copied("--method=*:TotalArea", "--tier", "Tier1") == [c for c in total_area if c.tier == "Tier1"]
    assert copied("--assembly", "tiers") == [context for context in contexts if context.assembly == "tiers"]


def test_copy_takes_the_hottest(mcs, contexts, tmp_path):
    for context, samples in zip(contexts[2:], (5, 90, 20), strict=False):
        notes = context.notes
        entry = struct.pack("<QI5Q", notes.run_id, notes.compile_number, samples, 200, 0, 0, 10**8)
        notes.sections[container.NOTE_SAMPLES] = entry
        context.notes = notes
    sampled = container.write(tmp_path / "sampled.mch", contexts)
    mcs("copy", "--hot", 2, sampled, tmp_path / "out.mch")
    assert container.read(tmp_path / "out.mch") == contexts[3:5]
    assert "110 in these contexts, of 200" in mcs("info", tmp_path / "out.mch").stdout
    assert "samples: 90" in mcs("dump", 4, sampled).stdout


def test_dump_names_queries_and_fields(mcs, tiers, contexts):
    number = number_of(contexts, ":TotalArea(", "Tier1")
    text = mcs("-dump", number, tiers).stdout
    heading = f"{'*' * 41} method context #{number}"
    assert text.startswith(f"{heading} {contexts[number - 1].name}\n")
    assert mcs("-dump", number, tiers, "-simple").stdout.startswith(f"{heading}\n")
    assert "  tier: Tier1\n" in text
    assert re.search(
        r"^\d+-getMethodAttribs key method=0x\w+<Square:Area>, value result=0x\w+<[A-Z_|]*VIRTUAL[A-Z_|]*>$",
        text,
        re.MULTILINE,
    )
    assert re.search(r"^Compile results\n(.*\n)*AllocMem - 1\n0-allocMem .* hot_size=\d+ ", text, re.MULTILINE)


def test_dump_shows_every_entry_of_every_packet(sanitized, tiers, contexts):
    maps = [
        payload for context in contexts for key, payload in context.packets.items() if key != container.PACKET_NOTES
    ]
    entries = re.findall(r"^\d+-(?!partialTypeLayout)\w+ ", sanitized.mcs("dump", tiers).stdout, re.MULTILINE)
    assert len(entries) == sum(struct.unpack_from("<I", payload, 4)[0] for payload in maps)


def test_dump_shows_later_answers_and_the_maps_in_the_notes(mcs, contexts, tmp_path):
    notes = contexts[0].notes
    notes.sections[container.NOTE_LATER_ANSWERS] = struct.pack("<HBIQI", PACKET_GET_METHOD_ATTRIBS, 0, 3, 0xAB0, 0x17)
    payload = b"LWM1" + struct.pack("<2I2Q3I", 1, 0, 0xCD0, 8, 1, 0xFFFFFFFF, 0)
    notes.sections[container.NOTE_MAPS] = struct.pack("<HI", 256, len(payload)) + payload
    contexts[0].notes = notes
    text = mcs("dump", container.write(tmp_path / "in.mch", contexts[:1])).stdout
    assert "from call 3: getMethodAttribs key method=0xab0, value result=0x17<FINAL>\n" in text
    assert "0-partialTypeLayout key cls=0xcd0 capacity=8, value result=1<PARTIAL> nodes=none count=0\n" in text


@pytest.mark.parametrize("verb", ["integ", "dump"])
def test_a_map_of_the_wrong_size_is_reported_despite_good_checksums(mcs, contexts, tmp_path, verb):
    contexts[1].packets[PACKET_GET_METHOD_ATTRIBS] += b"\0"
    result = mcs(verb, container.write(tmp_path / "in.mch", contexts[:3]), status=255)
    assert re.search(r"context 2 .*packet 70 does not fit", result.stderr)


def test_ildump_knows_every_instruction_that_the_runtime_does(mcs, csharp, contexts, tmp_path):
    il, expected = b"", []
    for line in run(*csharp(OPCODES_PROGRAM, name="opcodes").command).stdout.splitlines():
        name, code, kind = line.split()
        operand, text = OPERANDS[kind]
        label, il = f"IL_{len(il):04x}:", il + bytes.fromhex(code) + operand
        expected.append(f"{label} {name} {text.format(next=f'IL_{len(il):04x}')}".strip())
    assert len(expected) > 200
    assert (
        instructions(mcs("-ildump", container.write(tmp_path / "in.mch", [with_il(contexts[0], il)])).stdout)
        == expected
    )


@pytest.mark.parametrize(
    ("il", "expected"),
    [
        ("242a", [".emitbyte 0x24", "ret"]),
        ("fe", [".emitbyte 0xfe"]),
        ("2800", [".emitbyte 0x28", "nop"]),
        ("45ffffffff", [".emitbyte 0x45", *[".emitbyte 0xff"] * 4]),
        ("1fff2bfc", ["ldc.i4.s -1", "br.s IL_0000"]),
    ],
)
def test_ildump_goes_on_through_invalid_il(sanitized, contexts, tmp_path, il, expected):
    path = container.write(tmp_path / "in.mch", [with_il(contexts[0], bytes.fromhex(il))])
    assert [line.split(": ")[1] for line in instructions(sanitized.mcs("ildump", path).stdout)] == expected


def test_ildump_names_tokens_and_lists_handlers(mcs, tiers, recording):
    text = mcs("ildump", "--method", "Tiers:AreaOfTemporary", "--tier", "Tier0", tiers).stdout
    assert re.search(r"newobj +Square:\.ctor\(int\):this /\* 0x06\w{6} \*/", text)
    assert re.search(r"call +Square:Area\(\):int:this", text)
    assert re.search(r"ldfld +Square:<field> /\* 0x04", mcs("ildump", "--method", "Square:Area", tiers).stdout)
    text = mcs("ildump", "--method", "ControlFlow:Handlers", "--tier", "Tier0", recording("control_flow")).stdout
    assert re.findall(r"\.try IL_\w+ to IL_\w+ (\w+) .*handler IL_", text) == ["filter", "finally", "catch", "catch"]


def test_ildump_shows_the_strings_that_the_jit_read(mcs, recording):
    text = mcs("ildump", "--method", "ControlFlow:Keyword", recording("control_flow", all_methods=True)).stdout
    assert re.search(r'ldstr +"while" /\* 0x70', text)


def test_dump_map_is_valid_csv_with_upstreams_columns(mcs, tiers, contexts):
    header, *rows = csv.reader(mcs("-dumpMap", tiers).stdout.splitlines())
    assert header == ["index", "method name", "full signature", "jit flags", "os"]
    assert {len(row) for row in rows} == {5}
    assert [(row[0], row[2]) for row in rows] == [(str(n), context.name) for n, context in enumerate(contexts, 1)]
    row = rows[number_of(contexts, ":TotalArea(", "Tier1") - 1]
    assert row[1] == "Tiers:TotalArea"
    assert {"TIER1", "BBOPT", "HAS_PGO", "HAS_EDGE_PROFILE", "HAS_CLASS_PROFILE", "HAS_DYNAMIC_PROFILE"} <= set(
        row[3].split()
    )


def test_jitflags_counts_sets_and_single_flags(mcs, tiers, contexts):
    grouped, single = mcs("-jitflags", tiers).stdout.split("Individual Flag Appearances")
    assert f"Grouped Flag Appearances ({len(contexts)} contexts)" in grouped
    assert sum(map(int, re.findall(r"^[0-9a-f]{16} +(\d+) ", grouped, re.MULTILINE))) == len(contexts)
    osr = sum("OSR" in context.tier for context in contexts)
    assert f"{osr:8} {100 * osr / len(contexts):7.2f}%  OSR\n" in single
    assert "Unknown" not in single


def test_stat_gives_entries_and_bytes(mcs, tiers, contexts, tmp_path):
    mcs("-stat", "2-3", tiers, tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_bytes().decode()
    assert text.count("\r\n") == 3
    for number, row in zip((2, 3), csv.DictReader(text.splitlines()), strict=True):
        packets = contexts[number - 1].packets
        assert (row["Title"], row["MC#"], row["CompileMethod"]) == ("tiers", str(number), "1")
        assert int(row["CR_AllocMem SZ"]) == len(packets[PACKET_ALLOC_MEM])
        assert sum(int(size or 0) for title, size in row.items() if title.endswith(" SZ")) == sum(
            map(len, packets.values())
        )


def test_asm_dump_writes_the_stored_code(mcs, tiers, contexts, tmp_path):
    number = number_of(contexts, ":RunOnce(", "Tier0")
    mcs("-ASMDump", number, tiers, tmp_path / "code")
    text = (tmp_path / f"code-{number}.asm").read_text()
    assert "Tiers:RunOnce" in text
    code = bytes.fromhex("".join(re.findall(r"(?:db|,) 0x(\w\w)", text)))
    assert code.endswith(b"\xc3")
    assert struct.pack("<I", len(code)) + code in contexts[number - 1].packets[PACKET_ALLOC_MEM]

    mcs("strip", tiers, tmp_path / "thin.mch")
    assert "no compile results" in mcs("ASMDump", tmp_path / "thin.mch", tmp_path / "none", status=255).stderr


@pytest.mark.parametrize("command", ["hash", "info", "dump", "ildump", "dumpMap", "stat -"])
def test_text_from_a_collection_stays_text(mcs, contexts, tmp_path, command):
    notes = contexts[0].notes
    for tag in (container.NOTE_METHOD_NAME, container.NOTE_ENTRY_ASSEMBLY):
        notes.set_text(tag, '=1,"\x1b[2J\n')
    contexts[0].notes = notes
    verb, *output = command.split()
    text = mcs(verb, container.write(tmp_path / "in.mch", contexts[:1]), *output).stdout
    assert "\\x1b[2J\\x0a" in text
    assert "\x1b" not in text
    if verb in ("dumpMap", "stat"):
        assert "'=1,\"\\x1b[2J\\x0a" in list(csv.reader(text.splitlines()))[1]


def test_contexts_without_notes_are_read_by_the_sizes_of_their_packets(mcs, tiers, contexts, tmp_path):
    path = container.write(tmp_path / "in.mch", [context.without_notes() for context in contexts])
    assert "the packets fit .NET 10" in mcs("info", path).stdout
    assert mcs("jitflags", path).stdout == mcs("jitflags", tiers).stdout
    assert mcs("dump", path).stdout.count("CompileMethod - 1\n0-compileMethod ") == len(contexts)
    assert "only their framing was checked" in mcs("integ", path).stderr
