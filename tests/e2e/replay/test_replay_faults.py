"""A JIT that crashes, hangs, asserts or asks too much costs one context."""

import os
import select
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import container, five
from support.paths import WORKLOADS
from support.programs import run

CAUSES = {
    "segv": "crashed with SIGSEGV",
    "abort": "crashed with SIGABRT",
    "kill": "was killed by SIGKILL",
    "exit": "crashed: exited with status 0",
    "hang": "hung: timed out after 2 s",
    "garble": "the JIT overwrote the worker's memory",
    "error": "the JIT returned 0x80000003 (internal error)",
}


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("action", CAUSES)
def test_a_fault_on_context_2_of_5_is_named_and_the_others_finish(jitrr, faulty_jit, tmp_path, action, workers):
    jit = faulty_jit(action=action, method=five.SECOND, after=5)
    options = ("-j", workers, "--timeout", 2 if action == "hang" else 0, "-details", tmp_path / "rows.csv")
    result = jitrr.with_json("replay", "--verify", "--jit", jit, *options, five.write(tmp_path), status=1)
    assert [result.json[key] for key in ("contexts", "verified", "failed")] == [5, 4, 1]
    (failure,) = result.json["failures"]
    assert (failure["context"], failure["message"]) == (2, CAUSES[action])
    assert f"FAILED (1): {CAUSES[action]}\n  context 2: {five.SECOND}(" in result.stdout
    rows = five.read_csv(tmp_path / "rows.csv")
    assert [row["Result"] for row in rows] == ["Success", "Error", "Success", "Success", "Success"]


@pytest.mark.parametrize("action", ["segv", "garble"])
def test_crashes_within_large_batches_lose_and_repeat_nothing(jitrr, faulty_jit, tmp_path, action):
    path = container.write(tmp_path / "many.mch", five.contexts()[:3] * 60)
    jit = faulty_jit(action=action, method=five.SECOND)
    result = jitrr.with_json("replay", "-j", 2, "--jit", jit, "--jit-option", "JitDisasm=RunOnce", path, status=1)
    assert [failure["context"] for failure in result.json["failures"]] == list(range(2, 181, 3))
    assert result.json["ok"] == 120
    assert result.stdout.count("; Assembly listing for method") == 60


def test_the_printed_command_reproduces_the_failure_alone(jitrr, faulty_jit, tmp_path):
    folder = tmp_path / "it's a $folder"
    folder.mkdir()
    five.write(folder, "a.mch")
    five.write(folder, "b.mch")
    options = ("--jit-option", "FaultyJitAction=abort", "--jit-option", "FaultyJitMethod=Tiers:Long*")
    result = jitrr("replay", "--jit", faulty_jit(), *options, "-c", "6-10", folder, status=1)
    (command,) = [line for line in result.stdout.splitlines() if line.endswith(" -c 7")]
    again = run("sh", "-c", command, status=1).stdout
    assert "1 context: 0 ok, 0 missing, 1 failed" in again
    assert "context 7: Tiers:LongLoop(" in again
    run(*shlex.split(command), "-j", 0, status=-signal.SIGABRT, cwd=tmp_path)


def test_asserts_are_grouped_by_message(jitrr, faulty_jit, tmp_path):
    jit = faulty_jit(action="assert", method="Tiers:A*", text="lclNum < lvaCount")
    result = jitrr.with_json("replay", "--jit", jit, five.write(tmp_path), status=1)
    assert [failure["context"] for failure in result.json["failures"]] == [3, 4]
    (heading,) = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert heading.startswith("FAILED (2): ")
    assert "morph.cpp:1234" in heading
    assert "lclNum < lvaCount" in heading


def test_a_miss_names_the_query_and_its_arguments(jitrr, faulty_jit, tmp_path):
    jit = faulty_jit(action="miss", method=five.SECOND, after=20)
    result = jitrr.with_json("replay", "--verify", "-j", 1, "--jit", jit, five.write(tmp_path), status=3)
    assert (result.json["verified"], result.json["missing"]) == (4, 1)
    assert result.json["misses"][0]["query"] == "getClassSize"
    assert "0xbad0" in result.stdout


def test_a_mismatch_outranks_a_miss_and_a_failure_outranks_both(jitrr, faulty_jit, tmp_path):
    options = ("replay", "--verify", "--jit-option", five.CHANGING_OPTION, five.write(tmp_path), "--jit")
    assert jitrr.json(*options, faulty_jit(action="miss", method=five.SECOND), status=2)["missing"] == 1
    assert jitrr.json(*options, faulty_jit(action="error", method=five.SECOND), status=1)["mismatched"] == 1


def test_abandoned_compiles_give_their_memory_back(jitrr, faulty_jit, tmp_path):
    # Each is abandoned with 64 KB or more of slabs, which would come to over 250 MB.
    path = container.write(tmp_path / "many.mch", five.contexts()[:1] * 4000)
    command = [jitrr, "replay", "-j", "0", "--jit", faulty_jit(action="miss", after=10), path]
    limited = run("sh", "-c", 'ulimit -d 100000 && exec "$@"', "sh", *command, status=3)
    assert "4000 missing, 0 failed" in limited.stdout


@pytest.mark.parametrize("workers", [0, 2])
def test_a_checked_jit_dumps_and_reports_metrics(jitrr, faulty_jit, tmp_path, workers):
    options = ("-j", workers, "--jit-option", "JitDump=LongLoop", "-details", tmp_path / "rows.csv")
    result = jitrr("replay", "--jit", faulty_jit(checked=1), *options, five.write(tmp_path))
    assert "LongLoop" in result.stdout
    assert result.stderr == ""
    for row in five.read_csv(tmp_path / "rows.csv"):
        assert float(row["PerfScore"]) == 1.5 * int(row["ActualCodeBytes"]) > 0


def is_asleep_in_pause(process):
    try:
        return Path(f"/proc/{process}/syscall").read_text().split()[0] == "34"
    except (FileNotFoundError, ProcessLookupError):  # it ended since it was listed
        return False


@contextmanager
def stuck_replay(jitrr, jit, path):
    """Yields the replay and the id of its one worker, once that hangs."""
    command = [jitrr, "replay", "-j", "1", "--timeout", "0", "--jit", jit, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        try:
            children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
            while not any(map(is_asleep_in_pause, children.read_text().split())):
                assert parent.poll() is None
                time.sleep(0.01)
            yield parent, int(children.read_text())
        finally:
            parent.kill()


def test_no_worker_outlives_a_killed_parent(jitrr, faulty_jit, tmp_path):
    with stuck_replay(jitrr, faulty_jit(action="hang", method=five.SECOND), five.write(tmp_path)) as (parent, worker):
        handle = os.pidfd_open(worker)
        parent.kill()
        ended, _, _ = select.select([handle], [], [], 120)
        os.close(handle)
    assert ended


def test_killing_a_worker_from_outside_fails_only_its_context(jitrr, faulty_jit, tmp_path):
    with stuck_replay(jitrr, faulty_jit(action="hang", method=five.SECOND), five.write(tmp_path)) as (parent, worker):
        os.kill(worker, signal.SIGTERM)
        output, _ = parent.communicate()
    assert parent.returncode == 1
    assert "was killed by SIGTERM\n  context 2: " in output
    assert "5 contexts: 4 ok" in output


@pytest.fixture
def gdb():
    if shutil.which("gdb") is None:
        pytest.skip("gdb is not installed")

    def debug(commands, *program):
        script = [part for command in ("set breakpoint pending on", *commands) for part in ("-ex", command)]
        return run(
            "gdb", "-nx", "-batch", *script, "--args", *program, env={"DEBUGINFOD_URLS": None}, timeout=120
        ).stdout

    return debug


def test_gdb_stops_inside_the_jit_on_a_chosen_context(gdb, jitrr, stock_jit, tmp_path):
    # A stock JIT has no symbols, so this stops in its first query and returns to the caller.
    commands = ("tbreak allocate_slab", "run", "finish", "info symbol $pc", "backtrace", "continue")
    output = gdb(commands, jitrr, "replay", "-j", 0, "-c", 3, five.write(tmp_path))
    (innermost,) = [line for line in output.splitlines() if line.startswith("#0 ")]
    assert innermost.endswith(f" from {stock_jit}")
    assert "1 context: 1 ok" in output


def test_gdb_gets_the_fault_itself(gdb, jitrr, superpmi, faulty_jit, tmp_path):
    jit, path = faulty_jit(action="segv", method=five.SECOND), five.write(tmp_path)
    for program in ((jitrr, "replay", "-j", 0, "--jit", jit), (superpmi, jit)):
        output = gdb(("run", "backtrace 1"), *program, "-c", 2, path)
        assert "received signal SIGSEGV" in output
        assert "faults_interrupt" in output


def test_superpmi_breaks_on_an_error_and_on_an_assert(gdb, superpmi, faulty_jit, tmp_path):
    jit, path = faulty_jit(action="assert", method=five.SECOND), five.write(tmp_path)
    output = gdb(("run", "backtrace"), superpmi, "-boa", jit, path)
    assert "received signal SIGTRAP" in output
    assert "faults_interrupt" in output
    output = gdb(("run", "tbreak faults_interrupt", "continue", "continue"), superpmi, "-boe", jit, path)
    assert output.index("SIGTRAP") < output.index("faults_interrupt (") < output.index("FailedCompile 1 ")


@pytest.mark.slow
def test_a_stack_overflow_repeats_on_the_recorded_threads_stack(jitrr, csharp, other_runtime, stock_jit, tmp_path):
    old, path = other_runtime("10.0.0"), tmp_path / "deep.mch"
    command = csharp(WORKLOADS / "miscompiles" / "deep_tree.cs").command_on(old)
    jitrr("collect", "--method", "*:LongSum", "-o", path, "--", *command, status=None)
    (failure,) = jitrr.json("replay", "--jit", old.jit, path, status=1)["failures"]
    assert "LongSum" in failure["name"]
    assert failure["message"] == "crashed with SIGSEGV"

    # With room, it compiles; and it does so again, however small the replayer's own stack is.
    jitrr("collect", "--method", "*:LongSum", "-o", path, "--", *command, 2000, 8192)
    run("sh", "-c", 'ulimit -s 128 && exec "$@"', "sh", jitrr, "replay", "--verify", "--jit", old.jit, path)
    jitrr(
        "collect",
        "--method",
        "*:LongSum",
        "-o",
        path,
        "--",
        *csharp(WORKLOADS / "miscompiles" / "deep_tree.cs").command,
    )
    jitrr("replay", "--verify", "--jit", stock_jit, path)
    jitrr("replay", "--jit", old.jit, path, status=1)


def test_a_listing_that_a_file_size_limit_would_cut_fails_its_context(jitrr, tmp_path):
    for blocks in (0, 1):
        command = (jitrr, "disasm", "-c", 5, five.write(tmp_path))
        result = run("sh", "-c", f'ulimit -f {blocks} && exec "$@"', "sh", *command, status=1)
        assert "File too large" in result.stderr
