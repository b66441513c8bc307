"""The generator that turns an interface's description into code."""

import re

import pytest

from support import paths
from support.programs import run

NET10 = paths.ROOT / "shared" / "interface" / "net10.spec"
NEXT_VERSION = f'extends "{NET10.name}"\nversion net11 ".NET 11" "0d18a7df-af1f-4481-a72f-aa6cf8aa0a65"\n'


@pytest.fixture
def generate(tmp_path):
    (tmp_path / NET10.name).write_bytes(NET10.read_bytes())

    def generate_from(entries, status=0):
        (tmp_path / "next.spec").write_text(NEXT_VERSION + entries)
        return run(paths.BUILD / "tools" / "generate_interface", tmp_path / "next.spec", tmp_path, status=status)

    return generate_from


def slot_names(folder):
    return re.findall(r'^    "(\w+)",$', (folder / "layout_tables.c").read_text(), re.MULTILINE)


def test_one_entry_gives_a_query_everywhere(generate, tmp_path):
    generate("query canOmitPinning(class cls, out u32 reason) -> bool packet 243 8/8 after isIntrinsic\n")
    assert slot_names(tmp_path)[:3] == ["isIntrinsic", "canOmitPinning", "notifyMethodInfoUsage"]
    expected = {
        "native.h": "bool (*can_omit_pinning)(struct jit_info *self, class_handle cls, uint32_t *reason);",
        "wire.h": "struct PACKED can_omit_pinning_value {\n    uint32_t reason;\n    uint32_t result;\n};",
        "layout_tables.c": 'can_omit_pinning_key_fields[] = {\n    {"cls", FIELD_CLASS, 0, 8, NULL},\n};',
        "record_slots.c": "call_begin(capture, PACKET_CAN_OMIT_PINNING, RECORD(&key))",
        "replay_slots.c": "replay_answer(replay, PACKET_CAN_OMIT_PINNING, &key)",
    }
    for file, text in expected.items():
        assert text in (tmp_path / file).read_text(), file


def test_a_version_removes_and_replaces(generate, tmp_path):
    generate("")
    before = slot_names(tmp_path)
    generate("remove getUnboxedEntry\nquery getClassSize(class cls) -> u64 packet 47 8/8\n")
    assert slot_names(tmp_path) == [name for name in before if name != "getUnboxedEntry"]
    assert "uint64_t (*get_class_size)(" in (tmp_path / "native.h").read_text()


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
    ],
)
def test_errors_name_the_line(generate, entry, message):
    error = generate(entry, status=1).stderr
    assert "next.spec:3: " in error
    assert message in error
