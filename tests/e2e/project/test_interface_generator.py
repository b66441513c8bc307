"""The generator that turns an interface's description into code."""

import re

import pytest

from support import crossgen_slots, paths
from support.dotnet import RELEASES
from support.programs import run

SPECS = paths.ROOT / "shared" / "interface"
NET10 = SPECS / "net10.spec"
NEXT_VERSION = f'extends "{NET10.name}"\nversion 99 "99999999-af1f-4481-a72f-aa6cf8aa0a65"\n'


def listed_slots(version):
    return re.sub("#.*", "", (SPECS / f"net{version}.slots").read_text()).split()


@pytest.fixture
def generate(tmp_path):
    (tmp_path / NET10.name).write_bytes(NET10.read_bytes())

    def generate_from(entries, slots=None, status=0, header=NEXT_VERSION):
        (tmp_path / "next.spec").write_text(header + entries)
        (tmp_path / "next.slots").write_text("\n".join(slots or listed_slots(10)))
        return run(paths.BUILD / "tools" / "generate_interface", tmp_path / "next.spec", tmp_path, status=status)

    return generate_from


def slot_names(folder):
    """In the order of the table, in lower case."""
    names = re.findall(r"\(\*(\w+)\)\(struct jit_info", (folder / "native.h").read_text())
    return [name.replace("_", "") for name in names]


def test_one_entry_gives_a_query_everywhere(generate, tmp_path):
    first, *rest = listed_slots(10)
    generate("query canOmitPinning(class cls, out u32 reason) -> bool packet 243 8/8", [first, "canOmitPinning", *rest])
    assert slot_names(tmp_path)[:3] == ["isintrinsic", "canomitpinning", "notifymethodinfousage"]
    expected = {
        "native.h": "bool (*can_omit_pinning)(struct jit_info *self, class_handle cls, uint32_t *reason);",
        "wire.h": "struct PACKED can_omit_pinning_value {\n    uint32_t reason;\n    uint32_t result;\n};",
        "layout_tables.c": 'can_omit_pinning_key_fields[] = {\n    {"cls", FIELD_CLASS, 0, 8, NULL, NULL},\n};',
        "record_slots.c": "call_begin(capture, PACKET_CAN_OMIT_PINNING, RECORD(&key))",
        "replay_slots.c": "replay_answer_sized(replay, PACKET_CAN_OMIT_PINNING, &key, sizeof key)",
    }
    for file, text in expected.items():
        assert text in (tmp_path / file).read_text(), file


def test_a_version_removes_replaces_and_moves(generate, tmp_path):
    slots = [name for name in reversed(listed_slots(10)) if name != "getUnboxedEntry"]
    generate("remove getUnboxedEntry\nquery getClassSize(class cls) -> u64 packet 47 8/8\n", slots)
    assert slot_names(tmp_path) == [name.lower().replace("_", "") for name in slots]
    assert "uint64_t (*get_class_size)(" in (tmp_path / "native.h").read_text()


def test_a_made_up_version_is_recorded_and_replayed():
    lines = run(paths.BUILD / "tests" / "slot_round_trip_net99").stdout.splitlines()
    assert lines[:2] == ["getClassSize 47 ok", "canOmitPinning 243 ok"]
    assert {"getSwiftLowering 216 ok", "getCallInfo 37 ok"} <= set(lines)
    assert not any(line.startswith("getInstantiatedEntry ") for line in lines)


@pytest.mark.parametrize("version", sorted(spec.stem.removeprefix("net") for spec in SPECS.glob("*.spec")))
def test_slots_are_in_the_order_of_the_releases_crossgen2(version, runtime):
    built = slot_names(paths.BUILD / "generated" / f"net{version}" / "interface")
    assert built == crossgen_slots.slot_names(RELEASES.get(version, runtime.version))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("query fresh(class cls) -> u32 packet 243 8/8", "fresh: the fields of its value take 4 bytes, not 8"),
        ("query fresh(klass cls) -> u32 packet 243 8/4", "unknown type 'klass'"),
        ("query fresh(class cls) -> u32 packet 47 8/4", "packet 47 is taken by getClassSize"),
        ("query fresh(class cls) -> u32", "fresh has no packet"),
        ("query fresh(class cls) -> u32 packet 243 8/4 value (size)", "'size' names nothing here"),
        ("forward fresh() -> u32", "needs 'wrap replay'"),
        ("remove nothing", "no slot is named 'nothing'"),
        ("query fresh(class cls -> u32", "expected ',', found '->'"),
        ("query fresh(class cls) -> u32 packet 243 8/4", "fresh is not in "),
        ("query getClassSize(class cls) -> u32 packet 47 8/4 after isIntrinsic", "'after' does not start an entry"),
        ("query getIntConfigValue(string name) -> i32 packet 151 4/4", "is a map, not a slot"),
        ("map getIntConfigValue 243 4/4 key (string name) value (i32 result)", "common to all versions"),
        ("query fresh(u32 a, u16 b as u16) -> u32 packet 243 6/4", "a key takes 0 bytes, 4, or at least 8, not 6"),
        ("report fresh(class cls) packet 243 0/8", "so stripping would keep it"),
        ("query fresh(class cls) -> u32 packet 116 8/4", "so stripping would drop it"),
        ("query fresh(class cls) -> u32 packet 300 8/4", "packet ids end at 263"),
        ("results 243", "stands in the first spec alone"),
        ("struct const_lookup 16/12 (u32 access_type, u64 target)", "the view entry_point must be replaced too"),
        ("struct const_lookup 16/84 (lookup inner)", "contains itself"),
        ("enum call_kind u32 (DIRECT, STUB = 0)", "STUB has the name or the number of DIRECT"),
        ("flags fresh u8 (HIGH = 8)", "HIGH does not fit in a u8"),
        ("list fresh of helper (NOTHING)", "fresh lists NOTHING, which helper lacks"),
    ],
)
def test_errors_name_the_line(generate, entry, message):
    error = generate(entry, status=1).stderr
    assert "next.spec:3: " in error
    assert message in error


def test_errors_in_the_list_of_slots_name_the_line(generate):
    slots = listed_slots(10)
    assert "next.slots:2: isIntrinsic is listed twice" in generate("", slots[:1] + slots, status=1).stderr
    assert "next.slots:1: unheardOf is not described" in generate("", ["unheardOf", *slots], status=1).stderr
    assert re.search(r"net10.spec:\d+: isIntrinsic is not in ", generate("", slots[1:], status=1).stderr)


def test_a_version_needs_a_guid_of_its_own(generate):
    same = NEXT_VERSION.replace("99999999-af1f-4481-a72f-aa6cf8aa0a65", "7a8cbc56-9e19-4321-80b9-a0d2c578c945")
    assert "next.spec:2: its GUID is that of" in generate("", header=same, status=1).stderr


def test_a_version_without_ports_is_printed_but_neither_recorded_nor_replayed(jitrr, workload, tmp_path):
    portless = paths.BUILD / "tests" / "slots"
    stored = paths.ROOT / "tests" / "data" / "format-1.mch"
    refused = run(portless.parent / "portless_jitrr", "replay", stored, status=None)
    assert refused.returncode == 254
    assert "cannot replay .NET 10" in refused.stderr

    settings = jitrr("env", "-o", tmp_path / "recording", "--shim", portless / "libportless_shim.so").stdout
    variables = dict(line.split("=", 1) for line in settings.splitlines() if not line.startswith("#"))
    command = workload("statics").command
    recorded = run(*command, env=variables)
    assert recorded.stdout == run(*command).stdout
    assert "cannot record .NET 10" in recorded.stderr
    assert not list(tmp_path.glob("recording/*.mc"))
