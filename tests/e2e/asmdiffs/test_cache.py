"""asmdiffs --cache: the same results with less compiling, whatever happens to the JIT or to the cache."""

import os
import re
import shutil
import signal
import subprocess
import time

import pytest

from support import container, five

CHANGE = ("--diff-option", five.CHANGING_OPTION)


def found_and_added(result):
    return tuple(map(int, re.search(r"the cache had (\d+) .* and (\d+) were added", result.stderr).groups()))


def stored_size(folder):
    return sum(file.stat().st_size for file in folder.glob("*.jitrr-cache"))


@pytest.fixture
def cached(jitrr, tmp_path):
    """Runs asmdiffs with the cache, asserts that its results are those without, and gives the cache's two counts."""

    def compare(*arguments, status=0):
        plain = jitrr.with_json("asmdiffs", *arguments, status=status)
        result = jitrr.with_json("asmdiffs", "--cache", tmp_path / "cache", *arguments, status=status)
        assert (result.json, result.stdout) == (plain.json, plain.stdout)
        return found_and_added(result)

    return compare


def test_a_result_is_used_again_only_for_the_same_options_and_inputs(cached, faulty_jit, tmp_path):
    path, jit = five.write(tmp_path), ("--jit", faulty_jit(checked=1))
    assert cached(*jit, *CHANGE, path, status=2) == (0, 5)
    assert cached(*jit, *CHANGE, "-j", 0, path, status=2) == (5, 0)
    assert cached(*jit, "--diff-option", "FaultyJitAction=segv", path, status=1)[1] == 0
    assert cached(*jit, "--base-option", five.CHANGING_OPTION, path, status=2) == (0, 5)

    contexts = five.contexts()
    for context in contexts:
        notes = context.notes
        notes.run_id += 1
        context.notes = notes
    five.set_recorded_options(contexts[4], JitEnablePhysicalPromotion=0)
    assert cached(*jit, *CHANGE, container.write(tmp_path / "other.mch", contexts[::-1])) == (4, 1)


def test_the_base_does_not_compile_what_the_cache_has(jitrr, faulty_jit, stock_jit, tmp_path):
    command = ("asmdiffs", "--diff", stock_jit, "--cache", tmp_path / "cache", five.write(tmp_path), "--base")
    jitrr(*command, faulty_jit())
    # The wrapper takes this from the environment, which is no part of the key.
    jitrr(*command, faulty_jit(action="segv"))
    shutil.rmtree(tmp_path / "cache")
    for _ in range(2):
        assert found_and_added(jitrr(*command, faulty_jit(action="segv"), status=1)) == (0, 0)


@pytest.mark.slow
def test_a_jit_that_is_replaced_in_place_gets_no_stale_result(cached, stock_jit, faulty_jit, tmp_path):
    library = tmp_path / "libclrjit.so"
    shutil.copy(stock_jit, library)
    times = library.stat()
    command = ("--base", library, "--diff", stock_jit, five.write(tmp_path))
    assert cached(*command) == (0, 5)
    library.write_bytes(faulty_jit(action="flip-code", method=five.SECOND).read_bytes())
    os.utime(library, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert cached(*command, status=2) == (0, 5)
    library.write_bytes(stock_jit.read_bytes())
    assert cached(*command) == (5, 0)


def test_damaged_and_cut_entries_are_compiled_again(cached, tmp_path):
    command = (*CHANGE, "-j", 1, five.write(tmp_path))
    cached(*command, status=2)
    (file,) = (tmp_path / "cache").iterdir()
    data = bytearray(file.read_bytes())
    data[len(data) // 5 + 40] ^= 1
    file.write_bytes(data[:-7])
    assert cached(*command, status=2) == (3, 2)
    assert cached(*command, status=2) == (5, 0)


def test_runs_at_once_and_a_killed_one_leave_a_sound_cache(jitrr, cached, faulty_jit, recording, tmp_path):
    path, jit = recording("tiers", all_methods=True), ("--jit", faulty_jit())
    command = [jitrr, "asmdiffs", *jit, "--cache", tmp_path / "cache", path]
    stuck = ["-j", "1", "--diff-option", "FaultyJitAction=hang", "--diff-option", "FaultyJitNth=30"]
    with subprocess.Popen([*command, *stuck], start_new_session=True) as killed:
        while stored_size(tmp_path / "cache") < 1000:
            assert killed.poll() is None
            time.sleep(0.01)
        os.killpg(killed.pid, signal.SIGKILL)
    shards = [
        subprocess.Popen([*command, "--shard", part], stdout=subprocess.DEVNULL) for part in ("1/2", "2/2", "1/2")
    ]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    assert cached(*jit, *CHANGE, path, status=2) == (path.summary["contexts"], 0)


def test_the_least_recently_used_files_go_when_it_is_over_its_size(jitrr, tmp_path):
    folder = tmp_path / "cache"
    folder.mkdir()
    for age, name in enumerate(("newer.jitrr-cache", "older.jitrr-cache", "notes.txt"), 1):
        (folder / name).write_bytes(bytes(600_000))
        os.utime(folder / name, (0, time.time() - 100 * age))
    command = ("asmdiffs", "--cache", folder, "--cache-size", 1, five.write(tmp_path))
    jitrr(*command)
    (own,) = set(folder.iterdir()) - {folder / "newer.jitrr-cache", folder / "notes.txt"}
    assert len(list(folder.iterdir())) == 3
    own.write_bytes(bytes(1_000_000))
    assert "is full: raise --cache-size" in jitrr(*command).stderr
    assert 0 < stored_size(folder) <= 1 << 20
    assert "notes.txt" in jitrr("asmdiffs", "--cache", folder / "notes.txt", command[-1], status=255).stderr
