"""mcs with damaged inputs, and with writes that do not finish."""

import gzip
import resource
import shutil
import signal
import struct
import subprocess

import pytest

from support import container
from support.programs import run

REWRITES = [
    "copy {input} {output}",
    "strip {input} {output}",
    "strip 2 {input} {output}",
    "removeDup {input} {output}",
    "repair {input} {output}",
    "merge {output} {input} other.mch",
    "merge {output} {input} other.mch -dedup",
]
WRITES = [*(command.format(input="in.mch", output="out.mch") for command in REWRITES), "copy in.mch out.mch.gz"]
WRITES += ["concat in.mch other.mch", "copy in.mch in.mch", "fracture 1000 in.mch out", "stat in.mch out.csv"]


@pytest.fixture
def pieces(recording, tmp_path, monkeypatch):
    """The contexts of in.mch, in the current folder beside other.mch."""
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(recording("generics"), tmp_path / "other.mch")
    return container.split(shutil.copyfile(recording("tiers"), tmp_path / "in.mch").read_bytes())


@pytest.fixture
def survivors(pieces, tmp_path):
    """Flips a bit in context 3 of in.mch, and returns the others."""
    flipped = bytearray(pieces[2])
    flipped[len(flipped) // 2] ^= 4
    (tmp_path / "in.mch").write_bytes(b"".join([*pieces[:2], flipped, *pieces[3:]]))
    return pieces[:2] + pieces[3:]


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("command", ["repair in.mch out.mch", "copy in.mch out.mch", "merge out.mch in.mch"])
def test_damage_is_named_and_the_rest_is_kept(mcs, survivors, tmp_path, command):
    result = mcs(*command.split(), status=255)
    for part in ("in.mch", "context 3", f"offset {len(survivors[0]) + len(survivors[1])}"):
        assert part in result.stderr
    assert (tmp_path / "out.mch").read_bytes() == b"".join(survivors)


@pytest.mark.parametrize(
    "command",
    ["integ", "info", "hash", "dump", "ildump", "dumpMap", "jitflags", "toc", "stat out.csv", "ASMDump out"],
)
@pytest.mark.usefixtures("survivors")
def test_every_reading_verb_reports_damage(mcs, command):
    verb, *output = command.split()
    assert "context 3" in mcs(verb, "in.mch", *output, status=255).stderr


def test_contexts_after_damage_keep_their_numbers(mcs, survivors):
    numbers = [int(line.split()[0]) for line in mcs("hash", "in.mch", status=255).stdout.splitlines()]
    assert numbers == [1, 2, *range(4, len(survivors) + 2)]


def test_damage_is_still_shown_when_only_errors_are(mcs, survivors):
    assert "lacks 1 damaged context" in mcs("-v", "e", "copy", "in.mch", "out.mch", status=255).stderr


def test_only_repair_replaces_a_damaged_input(mcs, survivors, tmp_path):
    before = snapshot(tmp_path)
    for command in ("strip in.mch in.mch", "concat in.mch other.mch", "merge in.mch *.mch"):
        mcs(*command.split(), status=255)
        assert snapshot(tmp_path) == before
    mcs("repair", "in.mch", "in.mch", status=255)
    assert (tmp_path / "in.mch").read_bytes() == b"".join(survivors)


def test_repair_keeps_what_precedes_a_torn_tail(mcs, pieces, tmp_path):
    (tmp_path / "torn.mch").write_bytes(b"".join(pieces)[:-9])
    assert f"context {len(pieces)}" in mcs("repair", "torn.mch", "out.mch", status=255).stderr
    assert (tmp_path / "out.mch").read_bytes() == b"".join(pieces[:-1])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_context_past_the_size_limit_is_refused_without_room_for_it(mcs, pieces, tmp_path, pack):
    (tmp_path / "huge.mch").write_bytes(pack(pieces[0] + b"mc" + struct.pack("<I", 3 << 30) + bytes(99) + pieces[1]))

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    assert "256 MiB" in mcs("repair", "huge.mch", "out.mch", status=255, preexec_fn=limit_memory).stderr
    assert (tmp_path / "out.mch").read_bytes() == pieces[0] + pieces[1]


@pytest.mark.parametrize("command", REWRITES)
@pytest.mark.usefixtures("pieces")
def test_an_output_may_be_the_input(mcs, tmp_path, command):
    mcs(*command.format(input="in.mch", output="expected.mch").split())
    mcs(*command.format(input="in.mch", output="./in.mch").split())
    assert (tmp_path / "in.mch").read_bytes() == (tmp_path / "expected.mch").read_bytes()


def test_concat_with_itself_doubles(mcs, pieces, tmp_path):
    mcs("concat", "in.mch", "in.mch")
    assert (tmp_path / "in.mch").read_bytes() == b"".join(pieces * 2)


@pytest.mark.parametrize("command", ["stat x-00001.mch x-00001.mch", "fracture 2 x-00001.mch x"])
@pytest.mark.usefixtures("pieces")
def test_an_output_that_cannot_stand_for_the_input_never_replaces_it(mcs, tmp_path, command):
    (tmp_path / "in.mch").rename(tmp_path / "x-00001.mch")
    before = snapshot(tmp_path)
    assert "x-00001.mch is an input" in mcs(*command.split(), status=255).stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("search", ["*.mch", "."])
def test_a_merge_that_finds_its_own_last_result_repeats_it(mcs, pieces, tmp_path, search):
    for _ in range(2):
        mcs("merge", "all.mch", search)
        assert (tmp_path / "all.mch").read_bytes() == b"".join(pieces) + (tmp_path / "other.mch").read_bytes()


@pytest.mark.parametrize("search", ["*.mch", "."])
def test_a_merge_that_finds_another_collection_under_its_output_keeps_it(mcs, pieces, search):
    before = mcs("hash", "in.mch", "other.mch").stdout
    assert "in.mch is also an input" in mcs("merge", "in.mch", search).stderr
    kept = {line.split()[1] for line in mcs("hash", "in.mch").stdout.splitlines()}
    assert kept == {line.split()[1] for line in before.splitlines()}


@pytest.mark.parametrize("command", [*WRITES, "toc in.mch", "ASMDump in.mch out"])
@pytest.mark.usefixtures("pieces")
def test_a_file_size_limit_leaves_everything_as_it_was(mcs, tmp_path, command):
    (tmp_path / "out.mch").write_bytes(b"older")
    before = snapshot(tmp_path)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

    assert "File too large" in mcs(*command.split(), status=255, preexec_fn=limit_files).stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("command", [*WRITES, "fracture 1 in.mch out"])
def test_a_full_disk_leaves_everything_as_it_was(mcs, pieces, tmp_path, command):
    """The disk is a tmpfs in a mount namespace of the test's own, with two pages to spare."""
    in_namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if run(*in_namespace, "mount -t tmpfs tmpfs .", status=None).returncode != 0:
        pytest.skip("this user cannot mount a tmpfs in a namespace")
    before = snapshot(tmp_path)
    size = sum(-(-len(data) // 4096) * 4096 for data in before.values()) + 8192
    script = f"""mkdir disk after && mount -t tmpfs -o size={size} tmpfs disk && cp *.mch disk && cd disk || exit
        "$0" {command}; status=$?; cp -r . ../after; exit $status"""
    assert "No space left" in run(*in_namespace, script, mcs, status=255).stderr
    assert snapshot(tmp_path / "after") == before


@pytest.mark.parametrize("command", ["hash in.mch", "dump in.mch", "copy in.mch -"])
@pytest.mark.usefixtures("pieces")
def test_a_failed_write_to_stdout_is_an_error(mcs, command):
    with open("/dev/full", "wb") as full:
        assert "standard output" in mcs(*command.split(), stdout=full, status=255).stderr


@pytest.mark.parametrize("command", ["copy - out.mch", "copy - out.mch.gz", "merge in.mch in.mch -", "concat in.mch -"])
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_half_way_leaves_everything_as_it_was(mcs, pieces, tmp_path, command, signal_number):
    before = snapshot(tmp_path)
    data = b"".join(pieces)
    with subprocess.Popen([mcs, *command.split()], stdin=subprocess.PIPE) as process:
        # The write returns once all but a pipe's worth has been read.
        process.stdin.write(data * (1 + (16 << 20) // len(data)))
        process.stdin.flush()
        process.send_signal(signal_number)
        assert process.wait() == -signal_number
    assert snapshot(tmp_path) == before


@pytest.mark.usefixtures("pieces")
def test_an_unwritable_output_is_named(mcs):
    assert "absent/out.mch" in mcs("copy", "in.mch", "absent/out.mch", status=255).stderr
