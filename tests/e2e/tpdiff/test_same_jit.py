"""tpdiff, asmdiffs and diff call their sides the same JIT only when every library of both is the same."""

import json
import re
import shutil

import pytest

from support import container, five
from support.programs import run

SAME = "the same JIT"


@pytest.fixture
def patched(stock_jit, tmp_path):
    """It keeps the build id."""
    path = tmp_path / "patched.so"
    path.write_bytes(stock_jit.read_bytes() + b"patched")
    return path


@pytest.fixture
def tpdiff(jitrr):
    def count(*arguments):
        result = jitrr("tpdiff", "--counter", "page-faults", *arguments, status=None)
        if "not permitted" in result.stderr:
            pytest.skip("perf_event_open is not permitted")
        assert result.returncode == 0, str(result)
        return result.stdout

    return count


@pytest.fixture
def of_two_jits(other_runtime, tmp_path, monkeypatch):
    """Five contexts, of which the last needs another installed JIT than the rest."""
    older = other_runtime("10.0.0")
    monkeypatch.setenv("DOTNET_ROOT", str(older.root))
    contexts = five.contexts()
    notes = contexts[-1].notes
    notes.run_id ^= 1
    notes.set_text(container.NOTE_JIT_VERSION, older.version)
    notes.set_text(
        container.NOTE_JIT_BUILD_ID, re.search(r"Build ID: (\w+)", run("readelf", "-n", older.jit).stdout)[1]
    )
    contexts[-1].notes = notes
    return container.write(tmp_path / "two.mch", contexts)


def test_tpdiff_tells_a_patched_copy_from_a_plain_one(tpdiff, stock_jit, patched, tmp_path):
    assert SAME in tpdiff("--diff", shutil.copy(stock_jit, tmp_path), five.write(tmp_path))
    assert SAME not in tpdiff("--diff", patched, five.write(tmp_path))


def test_tpdiff_compares_every_jit_of_a_side(tpdiff, stock_jit, of_two_jits):
    assert SAME in tpdiff(of_two_jits)
    assert SAME not in tpdiff("--diff", stock_jit, of_two_jits)


def test_asmdiffs_compares_every_jit_of_a_side(jitrr, stock_jit, of_two_jits):
    assert SAME in jitrr("asmdiffs", of_two_jits).stdout
    assert SAME not in jitrr("asmdiffs", "--diff", stock_jit, of_two_jits).stdout


def test_diff_compares_every_jit_of_a_side(jitrr, of_two_jits, tmp_path):
    assert SAME in jitrr("diff", of_two_jits, of_two_jits).stdout
    assert SAME not in jitrr("diff", of_two_jits, five.write(tmp_path)).stdout


def test_one_shard_that_met_another_jit_speaks_for_all(jitrr, tpdiff, stock_jit, of_two_jits, tmp_path):
    shards = [tmp_path / "1.json", tmp_path / "2.json"]
    outputs = [tpdiff("--diff", stock_jit, "--shard", f"{path.stem}/2", "--json", path, of_two_jits) for path in shards]
    assert sorted(SAME in output for output in outputs) == [False, True]
    assert SAME not in jitrr("report", *shards).stdout + jitrr("report", *reversed(shards)).stdout


def test_a_stored_result_that_lacks_the_verdict_is_judged_by_its_paths(jitrr, tpdiff, stock_jit, patched, tmp_path):
    stored = tmp_path / "stored.json"
    for jit in (stock_jit, patched):
        tpdiff("--base", stock_jit, "--diff", jit, "--json", stored, five.write(tmp_path))
        result = json.loads(stored.read_text(encoding="utf-8"))
        del result["jits_differ"]
        stored.write_text(json.dumps(result), encoding="utf-8")
        assert (SAME in jitrr("report", stored).stdout) == (jit == stock_jit)
