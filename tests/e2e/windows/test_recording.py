"""The shim for Windows records Microsoft's runtimes under Wine, and the programs for Linux read what it wrote.

JITRR_ALL_WINDOWS=1 runs every workload on every version.
"""

import itertools
import re
import shutil
import struct
from collections import Counter

import pytest

from support import container, nuget
from support.collecting import assert_verifies, await_unfinished, recorded_contexts, started
from support.dotnet import FRAMEWORK, OLDER_COMPILERS, compile_csharp, csc_command
from support.listings import listings
from support.paths import BUILD, ROOT, WORKLOADS
from support.programs import Build, run
from support.stacks import OPTIMIZED, SAMPLED, STACKS, check_stacks
from support.wine import (
    PREFIX,
    PROGRAMS,
    RUNS_ALL,
    SDK,
    SHIM,
    WINE,
    profiler,
    windows_faulty_jit,
    windows_path,
    windows_runtime,
    wine,
)
from support.workloads import NAMES, build_workload

pytestmark = pytest.mark.slow

VERSIONS = ("8", "9", "10", "11")
THROWING = ("missing_assembly", "invalid_il")
WORKLOAD_RUNS = [
    (major, name)
    for major in VERSIONS
    for name in NAMES
    if RUNS_ALL or major == "10" or (major == "8" and name in THROWING)
]
NO_TIERING = {"DOTNET_TieredCompilation": 0}
ALL_METHODS = {**NO_TIERING, "DOTNET_ReadyToRun": 0}
THREW, CRASHED, UNFINISHED = 1, 2, 3
FOLDED = "a constant that the JIT folded with another C library"
# What the workloads call in Linux's C library.
PORTING = {
    r'\[DllImport\("libc"\)\]\s+static extern long clock\(\);': (
        "static long clock() => (long)Environment.CpuUsage.TotalTime.TotalMicroseconds;"
    ),
    r"DllImport\(Libc(?=, SetLastError)": 'DllImport("msvcrt", EntryPoint = "_close"',
    r'"lib[cm](\.so\.6)?"': '"ucrtbase"',
    r"\bldiv\b": "lldiv",
    r"\bcabs\b": "_cabs",
    '"labs"': '"llabs"',
    '"atol"': '"atoll"',
}
SCRIPT = """
    using System;
    using System.Diagnostics;
    static class App
    {
        static int Kept(int x) => x * 3;
        static int Other(int x) => x * 5;
        static void Main(string[] words)
        {
            Console.WriteLine(Kept(1) + Other(2));
            if (words is ["exit"])
                Environment.Exit(7);
            else if (words.Length > 0)
                Process.Start(words[0], words[1..]).WaitForExit();
        }
    }
"""


@pytest.fixture(scope="module")
def programs():
    """Those for Linux."""
    fetch_cross_jit("10")
    return Build(BUILD)


def fetch_cross_jit(major):
    nuget.package(f"{FRAMEWORK}.Crossgen2.linux-x64", windows_runtime(major).version)


def ported(*sources, **options):
    texts = [source.read_text(encoding="utf-8") for source in sources]
    for pattern, replacement in PORTING.items():
        texts = [re.sub(pattern, replacement, text) for text in texts]
    return compile_csharp(*texts, name=sources[0].stem, **options)


def workload_command(name, major="10"):
    runtime = windows_runtime(major)
    target = None if major == "10" else runtime
    app = (
        ported(WORKLOADS / "pinvoke.cs", runtime=target) if name == "pinvoke" else build_workload(name, runtime=target)
    )
    return app.command_on(runtime)


def recording_into(folder, **variables):
    return {**profiler(), "JITRR_DIRECTORY": windows_path(folder), **variables}


def record(folder, *command, status=0, **variables):
    return wine(*command, env=recording_into(folder, **variables), status=status)


def collect(path, *arguments, **variables):
    return PROGRAMS.jitrr.with_json("collect", "-o", path, *arguments, env=variables)


def assert_verifies_on_both(jitrr, path):
    assert assert_verifies(jitrr, path) == assert_verifies(PROGRAMS.jitrr, path)


def names_in(folder):
    return [context.name for context in recorded_contexts(folder)]


def summary_into(path):
    return {"DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": windows_path(path)}


def assert_has_what_the_jit_counts(folder, summary):
    """The summary leaves off results, and the compiles that failed. The exit may cut off another thread's last."""
    lines = re.findall(r"JIT compiled (.*?\)) \[", summary.read_text(encoding="utf-8"), re.DOTALL)
    notes = [context.notes for context in recorded_contexts(folder)]
    names = [each.text(container.NOTE_METHOD_NAME) for each in notes if (each.ending, each.result_code) == (0, 0)]
    before_exit = itertools.takewhile(lambda line: line != "System.AppContext:OnProcessExit()", lines)
    assert Counter(before_exit) <= Counter(name[: name.rindex(")") + 1] for name in names) <= Counter(lines)


@pytest.fixture(scope="module")
def app():
    return compile_csharp(SCRIPT, optimize=False).command_on(windows_runtime())


@pytest.mark.parametrize(("major", "name"), WORKLOAD_RUNS)
def test_a_workload_is_recorded_as_on_linux(jitrr, recording, other_runtime, tmp_path, major, name):
    fetch_cross_jit(major)
    on_linux = recording(name, all_methods=True, runtime=None if major == "10" else other_runtime(major))
    options = ("--all-methods", "--keep-duplicates", "--", *workload_command(name, major))
    summary = collect(tmp_path / "all", *options, **summary_into(tmp_path / "summary.txt")).json
    assert_has_what_the_jit_counts(tmp_path / "all", tmp_path / "summary.txt")
    assert_verifies_on_both(jitrr, tmp_path / "all")

    result = record(tmp_path / "tiered", *workload_command(name, major))
    assert result.stderr == ""
    # It prints an errno.
    assert result.stdout.split()[3 * (name == "pinvoke") :] == on_linux.stdout.split()[3 * (name == "pinvoke") :]
    assert_verifies(jitrr, tmp_path / "tiered")

    def own_methods(path):
        methods = {(each.name, each.notes.ending) for each in recorded_contexts(path) if each.assembly == name}
        return {method for method in methods if "IL_STUB" not in method[0]}

    assert own_methods(tmp_path / "all") == own_methods(on_linux.path)
    threw = sum(context.notes.ending == THREW for context in recorded_contexts(tmp_path / "all"))
    assert threw == summary["threw"] == on_linux.summary["threw"] >= (name in THROWING)


@pytest.mark.parametrize("major", VERSIONS if RUNS_ALL else ["10"])
def test_the_csharp_compiler_is_recorded(jitrr, tmp_path, major):
    fetch_cross_jit(major)
    host, compiler, *arguments = csc_command(tmp_path, windows_runtime(major))
    # The one in the SDK for Linux is precompiled for Linux.
    if major not in OLDER_COMPILERS:
        compiler = next(SDK.glob("sdk/*/Roslyn/bincore/csc.dll"))
    (tmp_path / "arguments").write_text(
        "\n".join(re.sub("^(-[a-z]+:)?/", r"\1Z:/", str(word)) for word in arguments[2:])
    )
    settings = {**summary_into(tmp_path / "summary.txt"), **(ALL_METHODS if RUNS_ALL else NO_TIERING)}
    collect(
        tmp_path / "csc",
        "--keep-duplicates",
        "--",
        host,
        compiler,
        "-noconfig",
        "-parallel-",
        f"@{tmp_path}/arguments",
        **settings,
        DOTNET_ROLL_FORWARD="Major",
    )
    assert (tmp_path / "Ledger.dll").exists()
    assert_has_what_the_jit_counts(tmp_path / "csc", tmp_path / "summary.txt")
    assert_verifies_on_both(jitrr, tmp_path / "csc")


@pytest.mark.parametrize(
    ("major", "name"), [run for run in WORKLOAD_RUNS if run[1] not in ("threads", "tiers", "collectible")]
)
def test_live_listings_are_the_same(tmp_path, major, name):
    def listed(file, variables):
        settings = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": 1, "DOTNET_JitStdOutFile": windows_path(file)}
        wine(*workload_command(name, major), env={**NO_TIERING, **settings, **variables})
        return listings(file.read_text(errors="replace"))

    plain = listed(tmp_path / "plain.txt", {})
    assert len(plain) > 3
    assert listed(tmp_path / "recorded.txt", recording_into(tmp_path / "out")) == plain


@pytest.mark.parametrize("major", VERSIONS if RUNS_ALL else ["8", "10"])
def test_two_runs_merge_to_one_and_pass_the_gate(programs, tmp_path, major):
    fetch_cross_jit(major)
    runs = [tmp_path / "first", tmp_path / "second"]
    for folder in runs:
        record(folder, *workload_command("generics", major), **ALL_METHODS)
    for build in (programs, PROGRAMS):
        build.mcs("merge", tmp_path / "both.mch", *runs, "-dedup")
        assert len(container.read(tmp_path / "both.mch")) <= 1.02 * len(recorded_contexts(runs[0]))
        assert "No differences" in build.jitrr("diff", "--fail-on", "0", "--fail-on-new", "all", *runs).stdout


def test_a_new_allocation_is_found_and_explained(jitrr, tmp_path):
    source = "static class App { static object Kept; static void Main() => Kept = VALUE; }"
    for side, value in {"base": "null", "diff": "new int[3]"}.items():
        record(
            tmp_path / side, *compile_csharp(source.replace("VALUE", value)).command_on(windows_runtime()), **NO_TIERING
        )
    result = jitrr("diff", "--fail-on-new", "allocation", tmp_path / "base", tmp_path / "diff", status=2)
    assert "int[]" in result.stdout
    assert "int[]" in jitrr("explain", "--method", "App:Main", tmp_path / "diff").stdout


def test_a_constant_that_was_folded_with_another_library_is_named_and_not_verified(jitrr, tmp_path):
    calls = [
        f"{function}({number})" for function in ("Math.Cbrt", "MathF.Tan", "Math.Log10") for number in range(-2, 60)
    ]
    methods = "".join(f"static double M{at}() => 4 * {call};" for at, call in enumerate(calls))
    uses = "".join(f"M{at}();" for at in range(len(calls)))
    marked = methods.replace("static", "[MethodImpl(MethodImplOptions.NoInlining)] static")
    source = (
        f"using System; using System.Runtime.CompilerServices; class App {{ {marked} static void Main() {{ {uses} }} }}"
    )
    record(tmp_path / "out", *compile_csharp(source).command_on(windows_runtime()), **NO_TIERING)
    result = jitrr.with_json("replay", "--verify", tmp_path / "out", status=2)
    assert {mismatch.get("cause") for mismatch in result.json["mismatches"]} == {FOLDED}
    assert result.json["verified"] == result.json["contexts"] - len(result.json["mismatches"])
    assert f"differs from the recording in {FOLDED}" in result.stdout

    # More than rounding is an ordinary mismatch.
    ten = f"App:M{calls.index('Math.Log10(10)')}("
    [context] = [each for each in recorded_contexts(tmp_path / "out") if each.name.startswith(ten)]
    [packet] = [payload for payload in context.results.values() if struct.pack("<d", 4) in payload]
    packet[:] = packet.replace(struct.pack("<d", 4), struct.pack("<d", 4.001))
    container.write(tmp_path / "planted.mch", [context])
    [mismatch] = jitrr.json("replay", "--verify", tmp_path / "planted.mch", status=2)["mismatches"]
    assert "cause" not in mismatch


def test_a_context_names_its_system_program_and_jit(app, tmp_path):
    record(tmp_path, *app, "exit", status=7)
    [notes] = [context.notes for context in recorded_contexts(tmp_path) if context.name.startswith("App:Main")]
    assert (notes.origin.system, notes.origin.host) == (1, 0)
    assert 0 < notes.origin.stack_left < notes.origin.stack_size
    assert notes.text(container.NOTE_ENTRY_ASSEMBLY) == "app"
    assert notes.text(container.NOTE_JIT_VERSION) == windows_runtime().version
    library = windows_runtime().jit.read_bytes()
    header = library[int.from_bytes(library[0x3C:0x40], "little") :]
    stamp, size = (int.from_bytes(header[at : at + 4], "little") for at in (8, 80))
    assert notes.text(container.NOTE_JIT_BUILD_ID) == f"{stamp:08x}{size:x}"
    assert any(notes.definitions[0].pdb_id)


def test_children_are_recorded_and_collect_counts_them(app, tmp_path):
    child = (windows_path(app[0]), workload_command("missing_assembly")[1])
    summary = collect(tmp_path / "out.mch", "--", *app, *child).json
    contexts = container.read(tmp_path / "out.mch")
    assert {context.notes.text(container.NOTE_ENTRY_ASSEMBLY) for context in contexts} == {"app", "missing_assembly"}
    assert summary["threw"] == sum(context.notes.ending == THREW for context in contexts) > 0


@pytest.mark.parametrize(("words", "status"), [([], 0), (["exit"], 7)])
def test_the_shim_finishes_its_files_however_the_program_exits(app, tmp_path, words, status):
    (tmp_path / "jitrr.state").touch()
    record(tmp_path, *app, *words, status=status, JITRR_ATTENDED=1)
    assert len(list(tmp_path.glob("*.list"))) == 1


def test_paths_may_be_long_and_have_any_letters(tmp_path):
    home = tmp_path / "größe 测试"
    program = compile_csharp(SCRIPT, name="Größe", optimize=False).copy_to(home).command_on(windows_runtime())
    folder = home.joinpath(*["long name " * 9 + "x"] * 4)
    record(folder, program[0], windows_path(program[1]), **profiler(shutil.copy(SHIM, home)), JITRR_ASSEMBLY_1="Größe")
    contexts = recorded_contexts(folder)
    assert len(contexts) == 3
    assert {context.notes.text(container.NOTE_ENTRY_ASSEMBLY) for context in contexts} == {"Größe"}


def test_a_filter_and_a_limit_hold(app, tmp_path):
    record(tmp_path / "filtered", *app, JITRR_METHOD_1="App:*", JITRR_EXCLUDE_1="*:Other")
    assert names_in(tmp_path / "filtered") == ["App:Main(System.String[])", "App:Kept(int):int"]
    result = record(tmp_path / "limited", *app, JITRR_MAX_SIZE=100_000, **ALL_METHODS)
    assert "it has reached JITRR_MAX_SIZE" in result.stderr
    assert 0 < sum(file.stat().st_size for file in (tmp_path / "limited").glob("*.mc")) <= 100_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_allow_list_leaves_the_rest_unoptimised(tmp_path, encoding):
    (tmp_path / "allow.txt").write_text("App:Main\r\n", encoding=encoding)
    program = compile_csharp(SCRIPT).command_on(windows_runtime())
    files = {"JITRR_ALLOW": tmp_path / "allow.txt", "JITRR_LOG_COMPILED": tmp_path / "log.txt"}
    record(tmp_path / "out", *program, **files, **ALL_METHODS, JITRR_KEEP_DUPLICATES=1)
    contexts = recorded_contexts(tmp_path / "out")
    assert [context.name for context in contexts if context.tier != "MinOpts"] == ["App:Main(System.String[])"]
    assert sorted((tmp_path / "log.txt").read_text().splitlines()) == sorted(context.name for context in contexts)


def test_the_shim_is_also_the_profiler_that_refuses_precompiled_code(app, tmp_path):
    """So it works beside another one, too."""
    (tmp_path / "allow.txt").touch()
    other = {"CORECLR_PROFILER": "{00000000-0000-0000-0000-000000000001}", "CORECLR_PROFILER_PATH": windows_path(SHIM)}
    record(tmp_path / "out", *app, **other, CORECLR_ENABLE_PROFILING=1, JITRR_ALLOW=tmp_path / "allow.txt")
    assert "System.Console:WriteLine(int)" in names_in(tmp_path / "out")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"JITRR_DIRECTORY": windows_path(ROOT / "LICENSE")}, "cannot write in .*LICENSE"),
        ({"JITRR_JIT": r"Z:\absent.dll"}, "cannot load the JIT: .*absent.dll: No such file"),
        ({"JITRR_JIT": windows_path(ROOT / "LICENSE")}, "cannot load the JIT: .*LICENSE"),
        ({"JITRR_ALLOW": r"Z:\absent.txt"}, "absent.txt: cannot read it: No such file"),
    ],
)
def test_a_bad_setting_is_named_and_the_program_runs(app, tmp_path, variables, message):
    result = record(tmp_path, *app, **variables)
    assert result.stdout == "13\n"
    assert re.fullmatch(f"jitrr: this process is not recorded: .*{message}.*\n", result.stderr)


@pytest.fixture(scope="module")
def faulty():
    """It acts at the end of the second compile."""
    settings = {
        "FAULTY_JIT_REAL": windows_path(windows_runtime().jit),
        "FAULTY_JIT_NTH": 2,
        "FAULTY_JIT_AFTER": 1 << 30,
    }
    return {"JITRR_JIT": windows_path(windows_faulty_jit()), **settings}


@pytest.mark.parametrize("action", ["segv", "abort"])
def test_the_compile_in_which_the_jit_crashes_is_saved(jitrr, app, faulty, tmp_path, action):
    record(tmp_path, *app, status=None, **faulty, FAULTY_JIT_ACTION=action)
    [crashed] = [context for context in recorded_contexts(tmp_path) if context.notes.ending == CRASHED]
    assert (crashed.notes.compile_number, crashed.notes.text(container.NOTE_JIT_VERSION)) == (2, "local")
    replay = jitrr.json("replay", "--jit", windows_runtime().version, tmp_path)
    assert replay["ok"] == replay["contexts"]


def test_a_compile_that_never_ends_is_saved(app, faulty, tmp_path):
    with started(WINE, *app, env={**PREFIX, **recording_into(tmp_path, **faulty, FAULTY_JIT_ACTION="hang")}) as process:
        await_unfinished(tmp_path, process, number="00000002")
    assert UNFINISHED in [context.notes.ending for context in recorded_contexts(tmp_path)]


def test_a_single_file_app_is_recorded_with_a_jit(jitrr, dotnet, tmp_path):
    project = tmp_path / "shipped.csproj"
    project.write_text("""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
        <OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit>
        <RuntimeIdentifier>win-x64</RuntimeIdentifier><SelfContained>true</SelfContained>
        <PublishSingleFile>true</PublishSingleFile><EnableSingleFileAnalyzer>false</EnableSingleFileAnalyzer>
        <DisableTransitiveFrameworkReferenceDownloads>true</DisableTransitiveFrameworkReferenceDownloads>
        <InvariantGlobalization>true</InvariantGlobalization>
        </PropertyGroup></Project>""")
    (tmp_path / "app.cs").write_text(SCRIPT)
    nuget.fetch_or_skip("the runtime pack", dotnet, "restore", project, "--packages", nuget.PACKAGES)
    run(dotnet, "publish", "--no-restore", project, "-o", tmp_path / "single", env=nuget.SDK_ENVIRONMENT)
    program, jit = tmp_path / "single" / "shipped.exe", {"JITRR_JIT": windows_path(windows_runtime().jit)}
    for variables, advice in ((jit, "DOTNET_DisableConfigCache=1"), ({}, "--jit")):
        result = record(tmp_path / "none", program, **variables)
        assert (result.stdout, advice in result.stderr) == ("13\n", True)

    child = map(windows_path, workload_command("statics"))
    collect(tmp_path / "out", "--jit", windows_runtime().jit, "--", program, *child)
    assert {"App:Main(System.String[])", "Statics:Main()"} <= set(names_in(tmp_path / "out"))
    assert_verifies(jitrr, tmp_path / "out")
    shutil.rmtree(tmp_path / "single")


def test_ilc_is_recorded_and_makes_the_same_file(jitrr, tmp_path):
    runtime = windows_runtime()
    ilc = nuget.package("runtime.win-x64.Microsoft.DotNet.ILCompiler", runtime.version) / "tools" / "ilc.exe"
    packs = nuget.package("Microsoft.NETCore.App.Runtime.NativeAOT.win-x64", runtime.version) / "runtimes" / "win-x64"
    references = [f"-r:{windows_path(folder)}\\*.dll" for folder in (packs / "native", packs / "lib" / "net10.0")]
    command = (
        ilc,
        windows_path(compile_csharp(SCRIPT, library=True).path),
        *references,
        "-O",
        "--multifile",
        "-o:app.obj",
    )
    wine(*command, cwd=tmp_path)
    plain = (tmp_path / "app.obj").read_bytes()
    PROGRAMS.jitrr("collect", "--aot", "-o", "out", "--", *command, cwd=tmp_path)
    assert (tmp_path / "app.obj").read_bytes() == plain
    assert {context.notes.origin.host for context in recorded_contexts(tmp_path / "out")} == {2}
    assert_verifies(jitrr, tmp_path / "out")

    (tmp_path / "target.rsp").write_text("--targetos:linux\n--targetarch\narm64\n")
    PROGRAMS.jitrr("collect", "--aot", "-o", "arm64", "--", *command, "@target.rsp", cwd=tmp_path, status=None)
    origins = [context.notes.origin for context in recorded_contexts(tmp_path / "arm64")]
    assert {(origin.architecture, origin.system) for origin in origins} == {(1, 0)}


def test_samples_are_of_cpu_time_and_a_program_may_bracket_them(jitrr, tmp_path):
    command = ported(*SAMPLED).command_on(windows_runtime())
    assert record(tmp_path, *command, "bracket", JITRR_SAMPLE="manual", **NO_TIERING).stdout == "1\n1\n"
    ranking = jitrr.json("hot", tmp_path)
    spins = [method for method in ranking["methods"] if ":Spin[" in method["name"]]
    assert [method["name"] for method in spins] == ["Work:Spin[Work+Heavy](ulong):ulong"]
    assert 50 < spins[0]["samples"] * ranking["interval_ms"] <= ranking["samples"] * ranking["interval_ms"] < 400
    explained = jitrr.json("explain", "--hot", "1", tmp_path)
    assert sum(line["samples"] for line in explained["methods"][0]["sampled_instructions"]) == spins[0]["samples"]


def test_samples_count_for_their_callers(jitrr, tmp_path):
    command = ported(*STACKS).command_on(windows_runtime())
    record(tmp_path, *command, 400, JITRR_SAMPLE="manual", **OPTIMIZED)
    # Wine reads the clock in what passes for a system call.
    check_stacks(jitrr.json("hot", "--top", "1000", tmp_path), 400, unreached=["Clock"])
