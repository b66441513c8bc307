"""The syntax of mcs: upstream's, and what people type."""

import re
import shlex
import shutil

import pytest

from support import container
from support.programs import run

UPSTREAM_VERBS = "merge concat copy strip removeDup fracture toc dumpToc integ dumpMap dump ildump jitflags stat"
VERBS = [*UPSTREAM_VERBS.split(), "ASMDump", "printJITEEVersion", "info", "hash", "repair", "disclose"]


@pytest.fixture
def pieces(recording, tmp_path, monkeypatch):
    """The contexts of in.mch, in the current folder."""
    monkeypatch.chdir(tmp_path)
    return container.split(shutil.copyfile(recording("tiers"), tmp_path / "in.mch").read_bytes())


def test_help_lists_every_verb(mcs):
    overview = mcs("--help").stdout
    assert sorted(re.findall(r"^  (\w+)  ", overview, re.MULTILINE)) == sorted(VERBS)
    assert mcs("-?").stdout == mcs("-h").stdout == mcs("help").stdout == mcs(status=255).stderr == overview


@pytest.mark.parametrize("verb", VERBS)
def test_each_verb_has_help_with_an_example_that_parses(mcs, tmp_path, verb):
    text = mcs(verb, "--help").stdout
    assert text.startswith(f"Usage: mcs {verb}")
    assert mcs("help", verb).stdout == text
    example = shlex.split(text.split("Example:")[1])
    assert example[:2] == ["mcs", verb]
    result = mcs(*example[1:], cwd=tmp_path, status=None)
    assert result.returncode == 0 or re.search("No such file|match", result.stderr), result


def test_versions(mcs):
    assert re.fullmatch(r"mcs \d+\.\d+\.\d+\n", mcs("--version").stdout)
    assert mcs("-printJITEEVersion").stdout == "7a8cbc56-9e19-4321-80b9-a0d2c578c945\n"
    assert mcs("-printJITEEVersion", 11).stdout == "0d18a7df-af1f-4481-a72f-aa6cf8aa0a65\n"
    assert "MAJOR" in mcs("-printJITEEVersion", 7, status=255).stderr


@pytest.mark.parametrize("major", ["8", "9", "11"])
def test_the_version_is_that_of_the_jit_beside_mcs(mcs, other_runtime, tmp_path, major):
    (tmp_path / "mcs").symlink_to(mcs.path)
    (tmp_path / "libclrjit.so").symlink_to(other_runtime(major).jit)
    printed = run(tmp_path / "mcs", "-printJITEEVersion").stdout
    assert printed == mcs("-printJITEEVersion", major).stdout != mcs("-printJITEEVersion").stdout


@pytest.mark.parametrize(
    "command",
    [
        "copy 2-3 in.mch out.mch",
        "-COPY 2-3 in.mch out.mch",
        "--Copy 2,3 in.mch out.mch",
        "-cop 2-3 in.mch out.mch",
        "-v ewn copy 2-3 in.mch out.mch",
        "in.mch out.mch -copy -mcl 2-3",
        "-copy in.mch out.mch list.mcl",
        "-copy -verbosity a 2-3 -input in.mch -input out.mch",
        "copy --mcl=list.txt -- in.mch out.mch",
    ],
)
def test_spellings_of_one_command(mcs, pieces, tmp_path, command):
    for name in ("list.mcl", "list.txt"):
        (tmp_path / name).write_text("2\n3\n")
    assert re.fullmatch(r"Loaded \d+, Saved 2\n", mcs(*command.split()).stdout)
    assert (tmp_path / "out.mch").read_bytes() == b"".join(pieces[1:3])


def test_a_range_may_follow_the_files_when_it_follows_the_verb(mcs, pieces, tmp_path):
    mcs("in.mch", "out.mch", "-copy", "2-3")
    assert (tmp_path / "out.mch").read_bytes() == b"".join(pieces[1:3])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("mrege out.mch in.mch", "Did you mean 'merge'?"),
        ("-removeDups in.mch out.mch", "Did you mean '-removeDup'?"),
        ("merge out.mch in.mch --dedupe", "Did you mean '--dedup'?"),
        ("-nocr -copy in.mch out.mch", "'-nocr' is not a verb or an option"),
        ("-thin", "no verb was given"),
        ("-copy -strip 1 in.mch out.mch", "cannot be combined with copy"),
        ("copy in.mch", "too few arguments. Usage: mcs copy"),
        ("strip in.mch in.mch out.mch", "too many arguments"),
        ("copy in.mch ''", "an argument is empty"),
        ("copy -dedup in.mch out.mch", "copy does not take -dedup, which is for merge"),
        ("dump -thin in.mch", "dump does not take -thin"),
        ("merge out.mch in.mch -mcl 1", "merge takes no range"),
        ("strip --tier Tier0 in.mch out.mch", "strip takes no --method"),
        ("removeDup -loose -legacy in.mch out.mch", "-loose and -legacy"),
        ("copy in.mch out.mch --method", "--method needs GLOB"),
        ("copy --thin=no in.mch out.mch", "-thin takes no value"),
        ("copy --tier fast in.mch out.mch", "Tier0"),
        ("copy --hot many in.mch out.mch", "many"),
        ("copy --hot 3 in.mch out.mch", "--sample"),
        ("copy --method Nothing:* in.mch out.mch", "Nothing:*"),
        ("copy -v x in.mch out.mch", "-verbosity takes letters"),
        ("copy in.mch out.mch -writeLogFile absent/log", "absent/log"),
        ("copy in.mch out.mch -writeLogFile ./in.mch", "is also one of the verb's files"),
        ("fracture in.mch out", "fracture needs one number"),
        ("fracture 2-4 in.mch out", "fracture needs one number"),
        ("fracture 0 in.mch out", "0"),
    ],
)
def test_a_wrong_command_line_says_why_and_changes_nothing(mcs, pieces, tmp_path, command, message):
    assert message in mcs(*shlex.split(command), status=255).stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"in.mch": b"".join(pieces)}


def test_verbosity_chooses_the_messages_but_not_the_status(mcs, pieces):
    command = ("strip", len(pieces) + 1, "in.mch", "out.mch")
    assert all((mcs(*command).stdout, mcs(*command).stderr))
    assert mcs(*command, "-v", "q").output == ""
    assert mcs(*command, "-v", "ew").output == mcs(*command).stderr
    assert mcs(*command, "-v", "n").output == mcs(*command).stdout
    assert mcs("-v", "q", "integ", "absent.mch", status=255).output == ""


def test_the_log_file_gets_every_message(mcs, pieces, tmp_path):
    mcs("-writeLogFile", "log", "-v", "q", "copy", "in.mch", "out.mch")
    failure = mcs("-w", "log", "integ", "absent.mch", status=255)
    assert (tmp_path / "log").read_text() == f"Loaded {len(pieces)}, Saved {len(pieces)}\n{failure.stderr}"
