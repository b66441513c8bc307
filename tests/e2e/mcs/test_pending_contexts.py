"""The contexts that a killed recording leaves in RUN.pending."""

import gzip
import os
import shutil
import signal
import struct
import subprocess

import pytest

from support import five
from support.paths import WORKLOADS
from support.programs import environment

HALF = 256 << 10


def pending(*halves):
    """Each half is its offset in RUN.mc and its bytes."""
    return b"".join((struct.pack("<QQ", offset, len(data)) + data).ljust(HALF, b"\0") for offset, data in halves)


@pytest.fixture
def run(tmp_path):
    """run(WRITTEN) leaves a folder whose RUN.mc has got so far into the last three contexts, which are pending."""
    parts = [context.to_bytes() for context in five.contexts()]
    whole, third = b"".join(parts), len(parts[0] + parts[1])

    def leave(written=0):
        (tmp_path / "run").mkdir(exist_ok=True)
        (tmp_path / "run/a.mc").write_bytes(whole[: third + written])
        halves = (len(whole) - len(parts[4]), parts[4]), (third, parts[2] + parts[3])
        (tmp_path / "run/a.pending").write_bytes(pending(*halves))
        return tmp_path / "run"

    leave.parts, leave.whole = parts, whole
    return leave


def merged(mcs, folder, *inputs, status=0):
    result = mcs("merge", "../out.mch", *inputs, cwd=folder, status=status)
    return (folder.parent / "out.mch").read_bytes(), result.stderr


def test_each_context_comes_once_wherever_the_write_stopped(mcs, run):
    third, fourth, fifth = map(len, run.parts[2:])
    for written in (0, 1, 100, third, third + 7, third + fourth, third + fourth + 9, third + fourth + fifth):
        assert merged(mcs, run(written), ".") == (run.whole, "")


@pytest.mark.parametrize(
    "inputs", ["a.mc", "*.mc", "*", "a.mc a.pending", "a.pending ./a.mc", "*.pending .", ". *.pending", "../run.zip"]
)
def test_however_the_run_is_named(mcs, run, inputs):
    folder = run(100)
    shutil.make_archive(folder, "zip", folder.parent, "run")
    assert merged(mcs, folder, *inputs.split()) == (run.whole, "")


def test_a_wildcard_over_the_whole_folder(jitrr, mcs, run):
    folder = run(100)
    for name in ("a.list", "a.samples", "jitrr.state"):
        (folder / name).write_bytes(bytes(64))
    mcs("toc", folder / "a.mc")
    names = sorted(path.name for path in folder.iterdir())
    assert merged(mcs, folder, *names) == (run.whole, "")
    assert merged(mcs, folder, "*") == (run.whole, "")
    assert "5 contexts: 5 ok" in jitrr("replay", *names, cwd=folder).output
    for name in ("a.list", "jitrr.state"):
        assert f"{name} is not a collection" in mcs("hash", name, cwd=folder, status=255).stderr


@pytest.mark.parametrize("text", ["soon\n", "what is still to be done\n", "a long list\n" * 50_000], ids=len)
def test_another_programs_file_of_that_name_is_left_alone(mcs, run, text):
    folder = run()
    (folder / "a.pending").write_text(text)
    assert merged(mcs, folder, "a.mc") == (b"".join(run.parts[:2]), "")
    mcs("strip", "a.mc", "a.mc", cwd=folder)
    assert (folder / "a.pending").read_text() == text


def test_a_compressed_copy_beside_the_run_is_whole(mcs, run):
    folder = run(100)
    mcs("copy", "a.mc", "a.mc.gz", cwd=folder)
    assert merged(mcs, folder, "a.mc.gz") == (run.whole, "")


def test_workers_shards_and_ranges_reach_them(jitrr, superpmi, mcs, stock_jit, run):
    folder = run(100)
    assert "5 contexts: 5 ok" in jitrr("replay", "--verify", "-j", 2, folder).output
    shards = [jitrr.json("replay", "--shard", f"{number}/3", folder)["contexts"] for number in (1, 2, 3)]
    assert sum(shards) == 5
    mcs("toc", folder / "a.mc")
    assert "Loaded 2  Jitted 2  FailedCompile 0" in superpmi("-c", "3,5", stock_jit, folder / "a.mc").output


def test_the_file_alone_gives_what_it_holds(mcs, run):
    folder = run()
    assert merged(mcs, folder, "a.pending") == (b"".join(run.parts[2:]), "")
    (folder / "a.mc").unlink()
    assert merged(mcs, folder, ".") == (b"".join(run.parts[2:]), "")


def test_rewriting_a_run_in_place_doubles_nothing(mcs, run):
    folder = run()
    mcs("strip", "a.mc", "a.mc", cwd=folder)
    assert len(mcs("hash", folder).stdout.splitlines()) == 5


def test_what_cannot_be_taken_is_an_error(mcs, run):
    folder = run(-len(run.parts[1]))
    taken, message = merged(mcs, folder, ".", status=255)
    assert taken == run.parts[0] + b"".join(run.parts[2:])
    assert f"{len(run.parts[1])} bytes before its pending contexts were never written" in message

    os.truncate(run() / "a.pending", HALF)
    assert "cut short or damaged" in merged(mcs, folder, ".", status=255)[1]

    (folder / "a.mc.gz").write_bytes(gzip.compress((run() / "a.mc").read_bytes()))
    (folder / "a.mc").unlink()
    assert "gunzip" in merged(mcs, folder, ".", status=255)[1]


@pytest.mark.slow
def test_a_killed_launcher_loses_no_compile(jitrr, mcs, csharp, tmp_path):
    command = [jitrr, "collect", "--all-methods", "-o", "out.mch", "--", *csharp(WORKLOADS / "waits.cs").command]
    options = {"cwd": tmp_path, "env": environment(), "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **options) as collect:
        assert collect.stdout.readline() == b"waiting\n"
        os.killpg(collect.pid, signal.SIGKILL)
    (folder,) = tmp_path.glob("jitrr-*")
    assert b"Waits:Last" in next(folder.glob("*.pending")).read_bytes()
    assert mcs("hash", folder).stdout.count("Waits:Last(") == 1
    jitrr("replay", "--verify", folder)
