"""A rule never passes unchecked."""

import re
import shutil

import pytest

from support.dotnet import COMPILER_SERVER, PLAIN, compile_csharp, csc
from support.paths import WORKLOADS
from support.programs import run

SOURCE = WORKLOADS / "check" / "BadRules.cs"
SOUND = """public class Sound
{
    // jitrr: forbid allocation
    public static int One() => 1;
}
"""


def errors(result):
    """{line: message}"""
    return {int(line): text for line, text in re.findall(r"\((\d+),\d+\): error JITRR002: (.*)", result.stdout)}


def build(folder, *flags):
    source, output = folder / "src" / "Sound.cs", folder / "bin" / "Sound.dll"
    source.parent.mkdir()
    output.parent.mkdir()
    source.write_text(SOUND)
    run(
        *csc(*COMPILER_SERVER, "-t:library", "-optimize+", "-debug:portable", *flags, f"-out:{output}", source),
        env=PLAIN,
    )
    return source, output


def test_each_bad_rule_is_an_error_on_its_line(jitrr):
    absent = compile_csharp("public class Absent;", name="Absent", library=True)
    library = compile_csharp(SOURCE, library=True, absent=[absent], flags=["-debug:portable", "-d:NET8_0_OR_GREATER"])
    result = jitrr.with_json("check", library.path, status=255)
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    wanted = {number: words[1] for number, line in lines if (words := re.search(r"/\*(.*)\*/", line))}
    found = errors(result)
    assert found.keys() == wanted.keys()
    assert [found[line] for line, words in wanted.items() if words not in found[line]] == []
    assert [each["line"] for each in result.json["unchecked"]] == list(wanted)
    assert result.stdout.splitlines()[-1].startswith("Not every rule could be checked")


def test_the_only_method_under_a_rule_cannot_be_compiled(jitrr):
    absent = compile_csharp("public class Absent;", name="Absent", library=True)
    source = SOUND.replace("1;", "new Absent().GetHashCode();")
    library = compile_csharp(source, library=True, absent=[absent], flags=["-debug:portable"])
    assert "Sound:One cannot be checked, since it needs Absent" in errors(jitrr("check", library.path, status=255))[3]


@pytest.mark.parametrize("flags", [(), ("-embed",)], ids=["plain", "embedded"])
def test_a_file_that_has_changed_since_the_build(jitrr, tmp_path, flags):
    source, library = build(tmp_path, *flags)
    source.write_bytes(SOUND.replace("\n", "\r\n").encode())
    jitrr("check", library)
    source.write_text("\n" + SOUND)
    result = jitrr("check", library, status=255)
    assert f"{source}(4,5): error JITRR002: the file of this rule has changed since the build" in result.stdout


def test_a_missing_file_is_an_error_until_symbols_names_it(jitrr, tmp_path):
    source, library = build(tmp_path)
    shutil.move(source.parent, tmp_path / "moved")
    assert f"{source}(4,32): error JITRR002: the file is missing" in jitrr("check", library, status=255).stdout
    jitrr("check", library, "--symbols", tmp_path / "moved")
    jitrr("check", library, "--forbid", "allocation")


def test_rules_are_read_from_the_pdb_and_under_a_mapped_path(jitrr, tmp_path):
    for name, flag in {"embedded": "-embed", "mapped": f"-pathmap:{tmp_path}/mapped=/_"}.items():
        (tmp_path / name).mkdir()
        source, library = build(tmp_path / name, flag)
        if name == "embedded":
            source.unlink()
        assert jitrr.json("check", library)["checked"] == 1


def test_a_debug_build_is_not_judged(jitrr, tmp_path):
    _, library = build(tmp_path, "-optimize-")
    assert "Debug build" in errors(jitrr("check", library, status=255))[3]


def test_a_report_never_replaces_the_assembly(jitrr, tmp_path):
    _, library = build(tmp_path)
    before = library.read_bytes()
    assert "is an input" in jitrr("check", library, "--json", library, status=255).stderr
    assert library.read_bytes() == before
