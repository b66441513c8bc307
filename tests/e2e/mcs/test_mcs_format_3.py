"""What format 3 adds to the notes: fields' names, literals and tables."""

import pytest

from support import container
from support.nuget import PACKAGES
from support.paths import ROOT

NOTE_MEMBER_NAMES, NOTE_CONTENTS, LATER_NOTE = 15, 16, 23
SOURCE = """using System; using System.Runtime.CompilerServices;
    static class Vault {
        static int attempts;
        [MethodImpl(8)] static string Password() => "hunter2";
        [MethodImpl(8)] static int Check(int n) => n > 0 ? ++attempts : throw new Exception("only thrown");
        [MethodImpl(8)] static ReadOnlySpan<byte> Key() => new byte[] { 0xde, 0xad, 0xbe, 0xef, 0x42 };
        static void Main() => Check(Password().Length + Key().Length);
    }"""


def collect(jitrr, program, path, *options):
    jitrr("collect", "--all-methods", "--method", "Vault:*", *options, "-o", path, "--", *program.command)
    return path


def test_disclose_lists_all_of_it(jitrr, mcs, csharp, tmp_path):
    path = collect(jitrr, csharp(SOURCE), tmp_path / "out.mch")
    lines = {line.strip() for line in mcs("disclose", path).stdout.splitlines()}
    assert lines >= {'"hunter2"', '"only thrown"', "Vault:attempts", "table of 5 bytes: de ad be ef 42"}
    for sought in ("hunter2", "only thrown", "deadbeef42", "attempts"):
        mcs("disclose", "--find", sought, path, status=1)


def test_a_lean_context_has_none_of_it(jitrr, mcs, csharp, tmp_path):
    path = collect(jitrr, csharp(SOURCE), tmp_path / "out.mch", "--lean")
    tags = {tag for context in container.read(path) for tag in context.notes.sections}
    assert tags
    assert tags & {NOTE_MEMBER_NAMES, NOTE_CONTENTS} == set()
    mcs("disclose", "--find", "hunter2", "--find", "only thrown", "--find", "attempts", path)


@pytest.mark.parametrize(("method", "old", "new"), [("Check", "only thrown", "also thrown"), ("Key", "0x42", "0x43")])
def test_another_content_gives_another_identity(jitrr, csharp, tmp_path, method, old, new):
    def identity(source, name):
        contexts = container.read(collect(jitrr, csharp(source), tmp_path / name))
        [found] = [context.notes.identity for context in contexts if f":{method}(" in context.notes.text(0)]
        return found

    assert identity(SOURCE, "a.mch") == identity(SOURCE, "b.mch") != identity(SOURCE.replace(old, new), "c.mch")


@pytest.mark.parametrize("number", [2, 3])
def test_a_stored_file_opens_whole_and_verifies(jitrr, mcs, tmp_path, number):
    """The files stand for those that users keep. If this fails, change the reader and not the file."""
    path = ROOT / "tests" / "data" / f"hidden-changes-format-{number}.mch"
    contexts = container.read(path)
    assert {context.notes.format_version for context in contexts} == {number}
    assert f"{len(contexts)} whole, 0 damaged" in mcs("integ", path).stdout
    assert ('"DELETE"' in mcs("dump", path).stdout) == (number == 3)
    jitrr("replay", "--verify", "--jit", "10.0.0", path, env={"NUGET_PACKAGES": PACKAGES})
    mcs("copy", path, tmp_path / "out.mch")
    assert (tmp_path / "out.mch").read_bytes() == path.read_bytes()


def test_a_section_of_a_later_jitrr_is_kept_and_disclosed(jitrr, mcs, csharp, tmp_path):
    contexts = container.read(collect(jitrr, csharp(SOURCE), tmp_path / "out.mch"))
    notes = contexts[0].notes
    notes.sections[LATER_NOTE] = b"from the future"
    contexts[0].notes = notes
    path = container.write(tmp_path / "later.mch", contexts)
    jitrr("replay", "--verify", path)
    mcs("merge", tmp_path / "merged.mch", path)
    assert container.read(tmp_path / "merged.mch")[0].notes.sections[LATER_NOTE] == b"from the future"
    assert f"notes of kind {LATER_NOTE}, which only a newer jitrr can list" in mcs("disclose", path).stdout
