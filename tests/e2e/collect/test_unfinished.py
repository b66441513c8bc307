"""Compiles that never end, or that eat memory until the process is killed."""

import json
import os
import resource
import signal

import pytest

from support import container
from support.collecting import assert_verifies, await_unfinished, env_variables, method_names, scripted, started

ENDING_UNFINISHED = 3
EATEN = 200 << 20
DIVIDE = "Scripted:Divide(System.String,int):int"
STEPS = ["pid", "compile=Early", "managed-faults"]

# The JIT waits for the runtime, which has called the program's handler.
SLOW_RESOLVER = """
using System; using System.Runtime.CompilerServices; using System.Threading;
static class App {
    [MethodImpl(MethodImplOptions.NoInlining)] static int Waiting() => Absent.Number();
    static void Main() {
        AppDomain.CurrentDomain.AssemblyResolve += (_, _) => {
            Thread.Sleep(1300);
            new byte[100 << 20].AsSpan().Fill(1);
            Thread.Sleep(100);
            System.Diagnostics.Process.GetCurrentProcess().Kill();
            return null;
        };
        Waiting();
    }
}"""


def unfinished_in(path):
    return [context for context in container.read(path) if context.notes.ending == ENDING_UNFINISHED]


@pytest.fixture
def eating_jit(faulty_jit, tmp_path):
    pages = EATEN // resource.getpagesize()
    return faulty_jit(action="grow", amount=pages, method="Scripted:Divide", after=8, text=tmp_path / "go-on")


def test_a_compile_that_eats_memory_until_sigkill_is_named_and_replays(jitrr, eating_jit, tmp_path):
    out, summary = tmp_path / "out.mch", tmp_path / "summary.json"
    with started(
        jitrr, "collect", "-o", out, "--json", summary, "--jit", eating_jit, "--", *scripted(*STEPS)
    ) as collect:
        program = int(collect.stdout.readline())
        await_unfinished(tmp_path, collect)
        os.kill(program, signal.SIGKILL)
        assert f"scripted: the JIT had not finished {DIVIDE} at Tier0, after at least" in collect.communicate()[1]
        assert collect.returncode == -signal.SIGKILL
    counts = json.loads(summary.read_text())
    assert counts["compiles"] == counts["by_process"][0]["compiles"] == sum(counts["tiers"].values())
    (listed,) = counts["unfinished"]
    assert (listed["name"], listed["tier"]) == (DIVIDE, "Tier0")
    assert listed["bytes"] >= 64 << 20 or listed["milliseconds"] >= 1000
    assert [context.name for context in unfinished_in(out)] == [DIVIDE]
    assert "Early" in method_names(out)

    # Let go, the wrapper eats as much again, and the JIT then asks what it had not come to.
    (tmp_path / "go-on").touch()
    with started(jitrr, "replay", "-j", 0, "--jit", eating_jit, "--method", "Scripted:Divide", out) as replay:
        _, status, usage = os.wait4(replay.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 3
    assert usage.ru_maxrss << 10 > EATEN


def test_merging_a_services_recording_names_a_hang_that_replays(jitrr, mcs, faulty_jit, tmp_path):
    jit = faulty_jit(action="hang", method="Scripted:Divide", after=8)
    folder, out = tmp_path / "recording", tmp_path / "out.mch"
    with started(*scripted(*STEPS), env=env_variables(jitrr, "-o", folder, "--jit", jit)) as service:
        await_unfinished(tmp_path, service)
    assert f"the JIT had not finished {DIVIDE} at Tier0" in mcs("merge", out, folder).output
    assert "the JIT had not finished" in mcs("dump", "--method", "Scripted:Divide", out).stdout
    replayed = jitrr("replay", "--jit", jit, "--timeout", 0.3, "--method", "Scripted:Divide", out, status=1)
    assert "timed out" in replayed.output
    assert "had not finished when it was recorded" in jitrr("replay", out, status=3).output


def test_a_compile_that_is_withdrawn_during_a_merge_is_passed_over(jitrr, recording, tmp_path):
    folder, pipe, out = tmp_path / "recording", tmp_path / "pipe", tmp_path / "out.mch"
    folder.mkdir()
    first, second = container.read(recording("tiers"))[:2]
    container.write(folder / "run.mc", [first])
    overdue = container.write(folder / "run.unfinished-00000002.mc", [second])
    # To a search, this is a file that went after the folder was listed.
    (folder / "run.unfinished-00000003.mc").symlink_to("gone")
    os.mkfifo(pipe)
    with started(jitrr, "mcs", "merge", out, pipe, folder) as merge:
        with pipe.open("wb"):  # The merge has found its inputs, and reads the first.
            overdue.unlink()
        assert merge.wait() == 0
    assert [context.name for context in container.read(out)] == [first.name]


def test_a_compile_that_ends_after_all_leaves_only_its_whole_context(jitrr, eating_jit, tmp_path):
    out = tmp_path / "out.mch"
    with started(jitrr, "collect", "-o", out, "--jit", eating_jit, "--", *scripted(*STEPS)) as collect:
        await_unfinished(tmp_path, collect)
        (tmp_path / "go-on").touch()
        assert "had not finished" not in collect.communicate()[1]
        assert collect.returncode == 0
    assert [context.notes.ending for context in container.read(out) if context.name == DIVIDE] == [0]
    assert_verifies(jitrr, out)


def test_a_compile_that_waits_for_the_program_is_no_hang(jitrr, csharp, tmp_path):
    absent = csharp("public static class Absent { public static int Number() => 1; }", name="absent", library=True)
    app = csharp(SLOW_RESOLVER, name="resolver", absent=[absent])
    out = tmp_path / "out.mch"
    result = jitrr.with_json("collect", "-o", out, "--", *app.command, status=-signal.SIGKILL)
    assert result.json["unfinished"] == unfinished_in(out) == []
    assert "Waiting" not in method_names(out)
