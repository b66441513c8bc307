"""mcs disclose --find takes a value as disclose prints it, and as people write it."""

import base64
import re
import uuid

import pytest

from support.paths import WORKLOADS

KEY = uuid.UUID("1a2b3c4d-5e6f-4a7b-8c9d-0e1f2a3b4c5d")
SECRET = bytes.fromhex("deadbeef1337c00e")
VALUES = {
    "KEY": KEY,
    "RATE": 1234.5678,
    "WHOLE": 7654321,
    "RATIO": -0.3141592,
    "PRICE": "98765.430",
    "ACCOUNT": -9007199254740993,
    "MASK": 0xCAFEF00D,
    "TINY": -93,
    "LETTER": "Q",
    "HALVES": 0x1122334455667788,
    "DOTNET_TC_OnStackReplacement_InitialCounter": "abc",
}
SPELLINGS = [
    *(KEY, KEY.hex, str(KEY).upper(), f"{{{KEY}}}", f"({KEY})", f" {KEY}\r", KEY.bytes_le.hex(" ")),
    "{0x1a2b3c4d,0x5e6f,0x4a7b,{0x8c,0x9d,0x0e,0x1f,0x2a,0x3b,0x4c,0x5d}}",
    "0f8fad5bd9cb469fa16570867728950e",
    *("1234.5678", "1,234.5678", "1234,5678", "1.234,5678", "1\u202f234,5678", "1.2345678E+3", "+1_234.5678d"),
    *("7654321", "7,654,321", "7.654.321", "76,54,321", "7'654'321", "7654321.0", "6.02214076e23"),
    *("-0.3141592", "-.3141592f", "\u22120,3141592"),
    *("98765.430", "98765.43m", "98,765.4300", "86753.09"),
    *("-9007199254740993", "-9_007_199_254_740_993L", "-0x20000000000001", "0xFFDFFFFFFFFFFFFF"),
    *("3405705229", "0xcafe_f00dU", "CAFEF00D", f"{0xCAFEF00D:#b}", "-93"),
    *(SECRET.hex(), SECRET.hex("-").upper(), SECRET.hex(":"), ", ".join(map(hex, SECRET))),
    *("".join(f"\\x{byte:02x}" for byte in SECRET), base64.b64encode(SECRET).decode()),
    *(str(list(SECRET)), ".".join(map(str, SECRET[:4])), "  here", "here\r"),
]
NEAR_MISSES = [
    *(uuid.UUID(int=KEY.int + 1), "1234.6678", "-1234.5678", "7654323", "0.3141592", "98765.44", "86753.19"),
    *("-9007199254740994", "0xcafef00e", "deadbeef1337c00f", "0x1122334555667788", "1e999", "plums"),
    *("222.173.190.238", "7,000,000,000"),
]


@pytest.fixture(scope="module", params=["10", "8", "9", "11"])
def planted(request, jitrr, mcs, csharp, other_runtime, tmp_path_factory):
    runtime = None if request.param == "10" else other_runtime(request.param)
    path = tmp_path_factory.mktemp("planted") / "thin.mch"
    command = csharp(WORKLOADS / "planted.cs", runtime=runtime).command
    jitrr("collect", "--all-methods", "--method", "Planted:Use", "-o", path, "--", *command, env=VALUES)
    mcs("strip", path, path)
    return path


def not_found(mcs, path, texts):
    output = mcs("disclose", *(f"--find={text}" for text in texts), path, status=None).stdout
    return re.findall("^Not found in 1 context: (.*)", output, re.MULTILINE)


def test_all_that_is_printed_is_found(mcs, planted):
    lines = re.findall("^  (.*)", mcs("disclose", planted).stdout, re.MULTILINE)
    values = [part for line in lines for part in re.split(" = | has length | has the characters |=", line)[1:]]
    assert {"1234.5678", "-93", '"p?u"', KEY.bytes_le.hex(" ")} <= set(values)
    unquoted = re.findall('"(.+?)"', "\n".join(lines))
    assert not_found(mcs, planted, [*lines, *(f"  {line}\r" for line in lines), *values, *unquoted]) == []


def test_every_spelling_is_found_and_no_near_miss(mcs, planted):
    assert not_found(mcs, planted, [*SPELLINGS, *NEAR_MISSES]) == list(map(str, NEAR_MISSES))


@pytest.mark.parametrize("planted", ["10"], indirect=True)
def test_a_struct_that_was_read_a_field_at_a_time_is_found_whole(mcs, planted):
    assert "Planted:Halves +4 = " in mcs("disclose", planted).stdout
    mcs("disclose", "--find", VALUES["HALVES"], planted, status=1)
