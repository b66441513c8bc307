"""jitrr bisect on a JIT that never ends a compile, and on code that an ahead-of-time compiler made endless."""

import shlex

import pytest

from support import nuget
from support.paths import WORKLOADS

# It kills the program once the shim has saved the compile or, in a run that saves none, once that has begun.
KILL_WHEN_STUCK = """
"$@" &
stuck() {
    if [ -n "$JITRR_NO_CONTEXTS" ]; then grep -qs '^BVeil:Unmask' "$JITRR_TRIAL_EVENTS"
    else ls "$JITRR_DIRECTORY"/*.unfinished-*.mc; fi
}
until stuck; do sleep 0.05; done
kill -KILL $!
wait $!
"""
SPINS = """using System.Runtime.CompilerServices;
static class App {
    [MethodImpl(MethodImplOptions.NoInlining)] static void Idle(bool really) { if (really) while (true) { } }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Spin() { while (true) { } }
    static void Main() { Idle(false); Spin(); }
}"""


def bisect(jitrr, folder, *args):
    return jitrr.with_json("bisect", "--no-switches", "--no-other-releases", "-o", folder, *args)


@pytest.mark.slow
def test_a_compile_that_never_ends_is_the_verdict(jitrr, csharp, other_runtime, tmp_path):
    app = csharp(WORKLOADS / "miscompiles" / "jit_hang.cs", runtime=other_runtime("8"))
    command = app.command_on(other_runtime("8.0.0"))
    result = bisect(jitrr, tmp_path, "--", "sh", "-c", KILL_WHEN_STUCK, "sh", *command)
    assert result.json["culprits"] == ["Veil:Unmask(int):int"]
    report = (tmp_path / "report.md").read_text()
    assert report.startswith("# The JIT does not finish this method")
    assert "replay:   hung" in report
    for verb in ("replay", "redact -o public.mc"):
        assert f"jitrr {verb} --jit 8.0.0 --timeout 3 repro.mc" in report
    assert (tmp_path / "repro.mc").exists()
    for untrue in ("NoOptimization", "A race", "has the listings", "disasm"):
        assert untrue not in report


@pytest.mark.slow
def test_names_the_method_whose_jump_to_itself_is_the_hang(jitrr, csharp, runtime, tmp_path):
    source = csharp(SPINS)
    app = source.copy_to(tmp_path / "app")
    crossgen = nuget.package("Microsoft.NETCore.App.Crossgen2.linux-x64", runtime.version) / "tools" / "crossgen2"
    precompile = (crossgen, source.path, "-r", runtime.folder / "*.dll", "-O", "-o", app.path)
    script = f"{shlex.join(map(str, precompile))} && ulimit -c 0 && ulimit -t 1 && {shlex.join(map(str, app.command))}"
    result = bisect(jitrr, tmp_path / "bug", "--aot", "--", "sh", "-c", script)
    assert result.json["culprits"] == ["App:Spin()"]
    assert "NoOptimization" not in (tmp_path / "bug" / "report.md").read_text()


@pytest.mark.slow
def test_ilc_compiles_a_program_with_nothing_allowed(jitrr, csharp, other_runtime, tmp_path):
    """With its scanner on, it gives up."""
    pack = nuget.package("runtime.linux-x64.Microsoft.DotNet.ILCompiler", "8.0.34")
    app = csharp("System.Console.WriteLine();", runtime=other_runtime("8"))
    references = (f"-r:{pack}/sdk/*.dll", f"-r:{pack}/framework/*.dll")
    (tmp_path / "none.txt").touch()
    command = (pack / "tools" / "ilc", app.path, *references, "-O", "-o:app.o")
    summary = jitrr.json("collect", "--aot", "--allow", "none.txt", "--assembly", "app", "--", *command, cwd=tmp_path)
    assert set(summary["tiers"]) == {"MinOpts"}
    assert (tmp_path / "app.o").stat().st_size > 0
