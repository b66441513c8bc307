"""Whether code behind a test is said to run on every call, against what the program allocates."""

import re

import pytest

from support.collecting import fetched_runtimes
from support.dotnet import Assembly, compile_csharp, sdk_folder, stock_runtime
from support.explaining import allocates_often
from support.paths import WORKLOADS
from support.programs import run

KICKOFF = re.compile(r"Cases:(\w+)\(")
STATE_MACHINE = re.compile(r"Cases\+<+(\w+)>.*:MoveNext\(")


@pytest.mark.slow
@pytest.mark.parametrize("optimize", [True, False], ids=["release", "debug"])
def test_exactly_what_allocates_when_warm_runs_often(jitrr, tmp_path, optimize):
    flags = ["-warn:0"] if optimize else ["-warn:0", "-define:DEBUG"]
    f_sharp = Assembly(sdk_folder() / "FSharp" / "FSharp.Core.dll")
    program = compile_csharp(
        WORKLOADS / "explain" / "Guards.cs", optimize=optimize, flags=flags, references=[f_sharp]
    ).path
    output = run(stock_runtime().host, program, env={"DOTNET_TieredCompilation": 0}).stdout
    allocates = {name: int(size) > 0 for name, size in map(str.split, output.splitlines())}

    jitrr("compile", "--follow-calls", "-o", tmp_path / "all.mch", program)
    methods = jitrr.json("explain", "--method", "Cases*", tmp_path / "all.mch")["methods"]
    # An optimised state machine is judged by itself, as diff does. Any other is a new object.
    said = {
        found[1]: allocates_often(method)
        for pattern in ([KICKOFF, STATE_MACHINE] if optimize else [KICKOFF])
        for method in methods
        if (found := pattern.match(method["name"]))
    }
    missed = [name for name in allocates if allocates[name] and not said[name]]
    alarms = [name for name in allocates if said[name] and not allocates[name]]
    assert not missed and not alarms, f"missed: {' '.join(missed)}\nalarms: {' '.join(alarms)}"


RUNTIME_ASYNC = """using System;
using System.Threading.Tasks;
public static class Cases {
    public static async Task AlwaysWaits() => await Task.Yield();
    public static async Task NeverWaits(Task done) { await done; await done.ConfigureAwait(false); }
    static void Main() {
        foreach (var call in new Func<Task>[] { AlwaysWaits, () => NeverWaits(Task.CompletedTask) }) {
            call().Wait();
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            Console.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
}"""


@pytest.mark.slow
def test_a_runtime_async_method_allocates_when_it_waits(jitrr, other_runtime):
    runtime = other_runtime("11")
    flags = ["-langversion:preview", "-features:runtime-async=on", "-warn:0"]
    program = compile_csharp(RUNTIME_ASYNC, runtime=runtime, flags=flags)
    assert [int(size) > 0 for size in run(*program.command).stdout.split()] == [True, False]
    options = ("--runtime", runtime.version, "--forbid", "allocation", "--method", "Cases:*Waits")
    result = jitrr.json("check", program.path, *options, env=fetched_runtimes(runtime.version), status=2)
    assert {KICKOFF.match(site["name"])[1] for site in result["violations"]} == {"AlwaysWaits"}
