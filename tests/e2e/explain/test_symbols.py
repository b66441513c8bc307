"""Source lines from portable PDBs, through tests/symbols/print_lines."""

import os
import random
import re
import shutil

import pytest

from support import dotnet, paths
from support.programs import SanitizedProgram, run

PRINT_LINES = SanitizedProgram((paths.SANITIZED_BUILD if paths.THOROUGH else paths.BUILD) / "tests/print_lines")
SMALL = "public class Small\n{\n  public int Twice(int x)\n  {\n\treturn x * 2; // \x1b[2J\u202e\n  }\n}\n"
SMALL_LINE = "(5,2,5,15)|\treturn x * 2; // \\x1b[2J\\xe2\\x80\\xae"
# A constructor with code from two files, lines far apart both ways, hidden code, and a file without a checksum.
ODD = """partial class Parts { int first = System.Environment.ProcessId; public Parts(int n) {
#line 90000
    first += n; // one\u2028first *= 3;
#line 3 "page.razor"
    first -= 2;
#line hidden
    first ^= n;
#line default
    first++; } }
"""
# Enough for the PDB's indexes to take four bytes.
METHODS = "\n".join(
    f"int M{n}(int a) {{ {' ' * (n % 200)}a += {n};\n{'a *= a; ' * (n % 5)}return a; }}" for n in range(4000)
)
MANY = f"partial class Parts {{ int second = 5;\n{METHODS} }}"


@pytest.fixture(scope="module")
def oracle(csharp):
    reader = csharp(paths.WORKLOADS / "symbols" / "ReadLines.cs")
    return lambda assembly: run(*reader.command, assembly).stdout


def build(folder, sources, *flags, name="Small"):
    folder.mkdir(exist_ok=True)
    for file, text in sources.items():
        (folder / file).write_bytes(text if isinstance(text, bytes) else text.encode())
    files = [folder / file for file in sources]
    options = ["-target:library", "-optimize", *flags, f"-out:{folder}/{name}.dll"]
    run(*dotnet.csc(*dotnet.COMPILER_SERVER, *options, *files), env=dotnet.PLAIN)
    return folder / f"{name}.dll"


@pytest.fixture(scope="module")
def built(tmp_path_factory, oracle):
    """Small.dll with its PDB, whose source seems to lie in /absent, and the questions about it."""
    folder = tmp_path_factory.mktemp("built")
    return folder, oracle(build(folder, {"Small.cs": SMALL}, "-debug:portable", f"-pathmap:{folder}=/absent"))


@pytest.fixture
def small(built, tmp_path):
    """A copy in tmp_path. small(PATH...) looks its lines up there, or under the paths."""
    shutil.copytree(built[0], tmp_path, dirs_exist_ok=True)
    return lambda *places, **options: PRINT_LINES(*(places or [tmp_path]), stdin=built[1], **options)


def assert_no_lines(result, *words):
    assert {line.split(" ", 2)[2] for line in result.stdout.splitlines()} == {"no line"}
    (message,) = result.stderr.splitlines()
    assert all(str(word) in message for word in words), message


@pytest.mark.parametrize("flags", ["-debug:portable -checksumalgorithm:sha1", "-debug:embedded -embed -optimize-"])
def test_lines_agree_with_system_reflection_metadata(oracle, tmp_path, flags):
    ledger = (paths.WORKLOADS / "compilers" / "Ledger.cs").read_text()
    sources = {"Ledger.cs": ledger.replace("\n", "\r\n"), "Odd.cs": ODD.encode("utf-16"), "Many.cs": "\ufeff" + MANY}
    texts = {"Ledger.cs": ledger.splitlines(), "Odd.cs": ODD.splitlines(), "Many.cs": MANY.splitlines()}
    (tmp_path / "page.razor").write_text("a\nb\nc\n")
    assembly = build(tmp_path, sources, *flags.split(), "-nullable:annotations", name="Big")
    if "-embed" in flags.split():
        texts["page.razor"] = ["a", "b", "c"]
        for file in sources:
            (tmp_path / file).write_text("changed, and not needed")
    expected = oracle(assembly)

    result = PRINT_LINES(assembly, stdin=expected)
    rows = [line.split("|", 1) for line in result.stdout.splitlines()]
    assert [row[0] for row in rows] == expected.splitlines()[1:]
    assert result.stderr == ""
    shown = {(*re.search(r"([\w.]+)\((\d+),", row[0]).groups(), row[1]) for row in rows if len(row) == 2}
    assert {file for file, _, _ in shown} == {*sources, "page.razor"}
    for file, line, text in shown:
        assert text == [*texts.get(file, [])[int(line) - 1 :], "no text"][0]


@pytest.mark.parametrize("algorithm", ["sha384", "sha512"])
@pytest.mark.parametrize("flags", ["-debug:portable", "-debug:embedded -embed"])
def test_long_checksums_find_the_text_and_tell_a_change(oracle, tmp_path, algorithm, flags):
    assembly = build(tmp_path, {"Small.cs": SMALL}, f"-checksumalgorithm:{algorithm}", *flags.split())
    questions = oracle(assembly)
    assert SMALL_LINE in PRINT_LINES(assembly, stdin=questions).stdout
    (tmp_path / "Small.cs").write_text("\n" + SMALL)
    result = PRINT_LINES(assembly, stdin=questions)
    if "-embed" in flags.split():
        assert SMALL_LINE in result.stdout
    else:
        assert_no_lines(result, "has changed")
        pdb = tmp_path / "Small.pdb"
        pdb.write_bytes(pdb.read_bytes().replace(b"Small.cs", b"Smell.cs"))
        assert_no_lines(PRINT_LINES(assembly, stdin=questions), "its checksum does not match")


@pytest.mark.parametrize("places", [["."], ["Small.dll", "Small.cs"], ["Small.pdb", "Small.cs"]])
def test_either_file_or_their_folder_will_do(small, tmp_path, places):
    result = small(*(tmp_path / place for place in places))
    assert f"/absent/Small.cs{SMALL_LINE}" in result.stdout
    assert result.stderr == ""


def test_files_are_matched_by_id_wherever_they_lie(small, tmp_path):
    build(tmp_path / "a", {"Small.cs": "\n" + SMALL}, "-debug:portable")
    (tmp_path / "z").mkdir()
    (tmp_path / "z" / "loop").symlink_to(tmp_path)
    (tmp_path / "Small.pdb").rename(tmp_path / "z" / "renamed.PDB")
    (tmp_path / "z" / "Small.cs").write_bytes(SMALL.replace("\n", "\r\n").encode())
    (tmp_path / "Small.cs").unlink()
    for _ in ("with the assembly", "without"):
        result = small()
        assert SMALL_LINE in result.stdout
        assert result.stderr == ""
        (tmp_path / "Small.dll").unlink(missing_ok=True)


def test_lines_come_without_text_when_the_source_is_absent(small, tmp_path):
    (tmp_path / "Small.cs").unlink()
    os.mkfifo(tmp_path / "Small.cs")
    assert "/absent/Small.cs(5,2,5,15)|no text" in small(timeout=20).stdout


def test_a_changed_source_is_named_and_gives_no_lines(small, tmp_path):
    (tmp_path / "Small.cs").write_text("\n" + SMALL)
    assert_no_lines(small(), tmp_path / "Small.cs", "has changed")


def test_a_namesake_of_another_project_is_no_changed_source(oracle, tmp_path):
    assembly = build(tmp_path / "bin", {"Small.cs": SMALL}, "-debug:portable", f"-pathmap:{tmp_path}/bin=/_/src/Ours")
    (tmp_path / "bin" / "Small.cs").write_text("class Other {}")
    questions = oracle(assembly)
    result = PRINT_LINES(tmp_path, stdin=questions)
    assert "(5,2,5,15)|no text" in result.stdout
    assert result.stderr == ""
    (tmp_path / "bin").rename(tmp_path / "Ours")
    assert_no_lines(PRINT_LINES(tmp_path, stdin=questions), "Ours/Small.cs", "has changed")


def test_a_path_in_a_pdb_is_shown_only_if_its_checksum_matches(oracle, tmp_path):
    (tmp_path / "private.txt").write_text("hunter2\n" * 9)
    checksum = f'#pragma checksum "{tmp_path}/private.txt" "{{8829d00f-11b8-4213-878b-770e8597ac16}}" "{"00" * 32}"'
    for lead in ("", checksum):
        source = f'{lead}\n#line 1 "{tmp_path}/private.txt"\n{SMALL}'
        assembly = build(tmp_path, {"Small.cs": source}, "-debug:portable")
        result = PRINT_LINES(tmp_path, stdin=oracle(assembly))
        assert "private.txt" in result.output
        assert "hunter2" not in result.output


def test_another_build_is_named(small, tmp_path):
    other = build(tmp_path / "other", {"Small.cs": "\n" + SMALL}, "-debug:portable")
    assert_no_lines(small(other.parent), other.with_suffix(".pdb"), "another build")
    shutil.move(other.with_suffix(".pdb"), tmp_path / "Small.pdb")
    assert_no_lines(small(other.parent), other, "another build")
    assert_no_lines(small(), tmp_path / "Small.pdb", "another build")


def test_a_windows_pdb_a_missing_one_and_a_missing_path_are_named(small, tmp_path):
    (tmp_path / "Small.pdb").write_bytes(b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0".ljust(4096, b"\0"))
    assert_no_lines(small(), tmp_path / "Small.pdb", "Windows PDB", "portable")
    (tmp_path / "Small.pdb").unlink()
    assert_no_lines(small(), tmp_path / "Small.dll", "not under --symbols")
    assert "nowhere: No such file" in small(tmp_path / "nowhere", status=1).stderr


def test_a_cut_or_altered_pdb_is_named(small, tmp_path):
    whole = (tmp_path / "Small.pdb").read_bytes()
    chance = random.Random(1)
    for at in [0, 3, 40, len(whole) - 1, *chance.sample(range(len(whole)), 20)]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]):
            (tmp_path / "Small.pdb").write_bytes(damaged)
            assert_no_lines(small(), tmp_path / "Small.pdb")


def test_a_damaged_embedded_pdb_is_named(oracle, tmp_path):
    assembly = build(tmp_path, {"Small.cs": SMALL}, "-debug:embedded")
    questions = oracle(assembly)
    image = bytearray(assembly.read_bytes())
    image[image.index(b"MPDB") + 200] ^= 4
    assembly.write_bytes(image)
    assert_no_lines(PRINT_LINES(tmp_path, stdin=questions), assembly, "embedded", "damaged")
