"""jitrr collect: what it records, what it leaves alone, and what it says."""

import gzip
import re
import shutil
from collections import Counter

import pytest

from support import container, paths
from support.collecting import (
    NOT_RECORDED,
    assert_verifies,
    method_names,
    namespace,
    recorded_contexts,
    scripted,
    shell_words,
)
from support.programs import Program, run

# Otherwise a slow machine gives the framework time to get hot.
NOTHING_GETS_HOT = {"DOTNET_TC_CallCountingDelayMs": "FFFFFF"}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mch"


def test_processes_are_merged_into_one_deduplicated_indexed_collection(jitrr, out):
    script = "; ".join(shell_words(scripted("compile=Both", f"compile={name}")) for name in ("First", "Second"))
    result = jitrr.with_json("collect", "-o", out, "--", "sh", "-c", script)
    summary, contexts = result.json, container.read(out)

    assert sorted(path.name for path in out.parent.iterdir()) == ["out.mch", "out.mch.mct"]
    assert {"Both", "First", "Second"} <= method_names(out)
    assert summary["processes"] == 2
    assert summary["duplicates"] > 0
    assert summary["compiles"] - summary["duplicates"] == summary["contexts"] == len(contexts)
    assert len({context.notes.identity for context in contexts}) == len(contexts)
    assert sum(process["compiles"] for process in summary["by_process"]) == summary["compiles"]
    assert {context.notes.text(container.NOTE_ENTRY_ASSEMBLY) for context in contexts} == {"scripted"}
    assert f"scripted (2 processes, JIT {summary['by_process'][0]['jit']}): {summary['compiles']} " in result.stderr
    assert assert_verifies(jitrr, out) == len(contexts)


def test_summary_counts_each_tier_as_the_jit_does(jitrr, out):
    listing = out.with_name("summary.txt")
    settings = {**NOTHING_GETS_HOT, "DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": listing}
    result = jitrr.with_json("collect", "-o", out, "--", *scripted("compile=A", "managed-faults"), env=settings)
    by_jit = Counter(re.findall(r"JIT compiled .* \[([^,\]]+), IL size", listing.read_text()))
    assert result.json["tiers"] == by_jit
    assert result.json["succeeded"] == by_jit.total()
    assert f"{by_jit['Tier0']} Tier0" in result.stderr


def test_the_command_keeps_its_streams_and_status(jitrr, out):
    result = jitrr("collect", "-o", out, *scripted("read", "say=--help", "exit=7"), stdin="\n", status=7)
    assert result.stdout == "--help\n"
    assert "Main" in method_names(out)


def test_settings_are_left_alone_unless_all_methods_are_asked_for(jitrr, out):
    command = scripted("variable=DOTNET_ReadyToRun", "variable=DOTNET_TieredCompilation")
    default = jitrr.with_json("collect", "-o", out, "--", *command)
    everything = jitrr.with_json("collect", "-o", out, "--all-methods", "--", *command)
    assert (default.stdout, everything.stdout) == ("unset\nunset\n", "0\n0\n")
    assert "Tier0" in default.json["tiers"]
    assert "Tier0" not in everything.json["tiers"]
    assert everything.json["compiles"] > 10 * default.json["compiles"]


def test_the_users_own_preload_is_kept(jitrr, out, tmp_path):
    source, library = tmp_path / "own.c", tmp_path / "libown.so"
    source.write_text("int getpid(void) { return 4242; }")
    run("cc", "-shared", "-fPIC", "-o", library, source)
    result = jitrr("collect", "-o", out, "--", *scripted("pid"), env={"LD_PRELOAD": library})
    assert result.stdout == "4242\n"


def test_other_programs_still_search_their_own_rpath(jitrr, out, tmp_path):
    (tmp_path / "plugin.c").write_text("int plugin;")
    (tmp_path / "host.c").write_text('#include <dlfcn.h>\nint main(void) { return dlopen("libp.so", 1) ? 3 : 4; }')
    run("cc", "-shared", "-o", "libp.so", "plugin.c", cwd=tmp_path)
    run("cc", "-o", "host", "host.c", "-ldl", "-Wl,--enable-new-dtags,-rpath,$ORIGIN", cwd=tmp_path)
    jitrr("collect", "-o", out, "--", tmp_path / "host", status=3)


def test_a_replay_under_collect_is_not_taken_for_a_runtime(jitrr, out, recording):
    result = jitrr("collect", "-o", out, "--", jitrr, "replay", "--verify", recording("tiers"), status=NOT_RECORDED)
    assert "never started a .NET runtime" in result.stderr


def test_an_inner_collect_takes_over_with_its_own_settings(jitrr, out):
    inner = out.with_name("inner.mch")
    script = f"{shell_words([jitrr, 'collect', '-o', inner, *scripted('compile=Inner')])}; "
    script += shell_words(scripted("compile=Outer"))
    jitrr("collect", "-o", out, "--method", "*:Outer", "--", "sh", "-c", script)
    assert method_names(out) == {"Outer"}
    assert {"Main", "Inner"} <= method_names(inner)


def test_tier1_code_from_a_read_only_install_replays_without_the_program(jitrr, out, tmp_path, runtime, workload):
    app = workload("tiers").copy_to(tmp_path / "app")
    read_only = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
    selected = ["--tier", "Tier1", "--method", "Tiers:TotalArea"]
    run(
        *namespace("--mount"), "sh", "-c", read_only, runtime.root, jitrr, "collect", "-o", out, *selected, *app.command
    )
    shutil.rmtree(app.path.parent)
    assert assert_verifies(jitrr, out) == 1
    assert "Dynamic PGO" in jitrr("disasm", out).stdout


def test_a_compile_inside_a_compile_gets_its_own_context(jitrr, recording):
    recorded = recording("missing_assembly")
    contexts = recorded_contexts(recorded.path)
    # The AssemblyResolve handler is first compiled while the runtime answers a query.
    handler = next(index for index, context in enumerate(contexts) if "<Main>b__" in context.name)
    number = contexts[handler].notes.compile_number
    outer = next(context for context in contexts[handler:] if context.notes.compile_number < number)
    assert outer.name.startswith("MissingAssembly:")
    assert recorded.summary["threw"] > 0
    assert_verifies(jitrr, recorded.path)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--method", "*:Wanted"], {"Wanted"}),
        (["--method", "*:Wanted", "--method", "Scripted:Main"], {"Wanted", "Main"}),
        (["--assembly", "scripte?", "--tier", "Tier0"], {"Compile"}),
        (["--tier", "optimized", "--method", "*:*nted", "--method", "Scripted:Compile"], {"Wanted", "Unwanted"}),
    ],
)
def test_filters_bound_the_recording(jitrr, out, options, expected):
    result = jitrr("collect", "-o", out, *options, "--", *scripted("compile=Wanted", "compile=Unwanted"))
    assert method_names(out) == expected
    assert re.search(rf"\): {len(expected)} of \d+ compiles", result.stderr)


def test_a_filter_that_catches_nothing_is_explained(jitrr, out):
    result = jitrr("collect", "-o", out, "--assembly", "Elsewhere", "--", *scripted(), status=NOT_RECORDED)
    assert re.search(r"none of the \d+ compiles matches --assembly 'Elsewhere'", result.stderr)
    assert not out.exists()


def test_max_size_holds_over_all_processes(jitrr, out, workload):
    command = [*workload("threads").command, 20]
    script = f"{shell_words(command)} &" * 3 + " wait"
    result = jitrr.with_json("collect", "-o", out, "--max-size", "300K", "--", "sh", "-c", script)
    assert sorted(result.stdout) == sorted(3 * run(*command).stdout)
    assert "reaching --max-size (307200 bytes)" in result.stderr
    assert result.json["max_size_reached"]
    assert 0 < out.stat().st_size <= 300 * 1024
    assert_verifies(jitrr, out)


def test_thin_leaves_out_the_results(jitrr, out):
    jitrr("collect", "-o", out, "--thin", "--", *scripted("compile=A"))
    assert not any(context.results for context in container.read(out))
    replayed = jitrr.json("replay", out)
    assert replayed["ok"] == replayed["contexts"] > 0


def test_output_can_be_compressed_or_a_device(jitrr, tmp_path):
    jitrr("collect", "-o", "out.mch.gz", "--", *scripted(), cwd=tmp_path)
    assert container.split(gzip.decompress((tmp_path / "out.mch.gz").read_bytes()))
    assert jitrr.json("collect", "-o", "/dev/null", "--", *scripted())["contexts"] > 0


def test_paths_are_relative_to_where_collect_started(jitrr, tmp_path):
    script = f"cd /; {shell_words(scripted('compile=A'))}"
    (tmp_path / "names.txt").write_text("stale\n")
    jitrr("collect", "--log-compiled", "names.txt", "--", "sh", "-c", script, cwd=tmp_path)
    logged = (tmp_path / "names.txt").read_text().splitlines()
    assert "stale" not in logged
    assert any(name.startswith("Scripted:Main") for name in logged)
    assert "A" in method_names(tmp_path / "jitrr.mch")


def test_superpmi_py_spellings_and_another_jit(jitrr, out, other_runtime):
    older = other_runtime("10.0.0")
    summary = jitrr.json("collect", "-output_mch_path", out, "-jit_path", older.folder, *scripted("compile=A"))
    assert summary["by_process"][0]["jit"] == "10.0.0"
    assert {context.notes.text(container.NOTE_JIT_VERSION) for context in container.read(out)} == {"10.0.0"}
    assert_verifies(jitrr, out, "--jit", older.jit)


@pytest.mark.parametrize("folder", ["with space", "with:colon"])
def test_an_install_whose_path_ld_preload_cannot_hold(jitrr, tmp_path, folder):
    prefix = tmp_path / folder
    for file in (jitrr.path, paths.SHIM):
        copy = prefix / file.relative_to(paths.BUILD)
        copy.parent.mkdir(parents=True)
        shutil.copy(file, copy)
    installed = Program(prefix / "bin" / "jitrr")
    for name in ("First", "Again"):
        installed("collect", "-o", prefix / "out.mch", "--", *scripted(f"compile={name}"), env={"TMPDIR": tmp_path})
        assert name in method_names(prefix / "out.mch")

    next(tmp_path.glob("jitrr-links-*")).chmod(0o777)
    refused = installed("collect", "--", "true", env={"TMPDIR": tmp_path}, cwd=tmp_path, status=NOT_RECORDED)
    assert "only you can write in" in refused.stderr


def test_advice_for_a_debug_build(jitrr, out, workload):
    result = jitrr("collect", "-o", out, "--", *workload("scripted", optimize=False).command)
    assert "scripted is a Debug build" in result.stderr
    assert "-c Release" in result.stderr


def test_advice_when_nothing_was_optimised(jitrr, out, recording):
    advice = "none of the program's methods was optimised"
    assert advice in jitrr("collect", "-o", out, "--", *scripted("say=hello"), env=NOTHING_GETS_HOT).stderr
    assert advice not in recording("tiers").stderr
    assert "Debug build" not in recording("tiers").stderr


@pytest.mark.slow
def test_dotnet_test_with_an_assembly_filter(jitrr, out, dotnet, xunit_project):
    command = [dotnet, "test", "-c", "Release", "--no-restore"]
    result = jitrr.with_json("collect", "-o", out, "--", *command, cwd=xunit_project)
    assert re.search(r"Passed: +4", result.stdout)
    programs = {process["name"]: process["sdk"] for process in result.json["by_process"]}
    assert (programs["dotnet"], programs["testhost"]) == (True, False)
    assert "from the SDK's own processes" in result.stderr
    assert assert_verifies(jitrr, out) == result.json["contexts"]
    in_library = assert_verifies(jitrr, out, "--assembly", "Inventory")

    result = jitrr("collect", "-o", out, "--assembly", "Inventory", "--", *command, "--no-build", cwd=xunit_project)
    contexts = container.read(out)
    assert {context.assembly for context in contexts} == {"Inventory"}
    assert any("Stock:" in context.name for context in contexts)
    assert in_library > 0
    assert "SDK's own" not in result.stderr
    assert_verifies(jitrr, out)
