"""Where programs really run: jitrr env, shared directories, and apps that carry their own runtime."""

import re
import shutil

import pytest

from support import container, paths
from support.collecting import (
    NOT_RECORDED,
    assert_verifies,
    env_variables,
    method_names,
    namespace,
    recorded_contexts,
    scripted,
    shell_words,
    started,
)
from support.nuget import PACKAGES, SDK_ENVIRONMENT, fetch_or_skip
from support.programs import run

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <RuntimeIdentifier>linux-x64</RuntimeIdentifier>
    <RuntimeFrameworkVersion>{version}</RuntimeFrameworkVersion>
    <SelfContained>true</SelfContained>
    <PublishSingleFile>true</PublishSingleFile>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <InvariantGlobalization>true</InvariantGlobalization>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
</Project>
"""


@pytest.fixture
def variables(jitrr):
    return lambda *options: env_variables(jitrr, *options)


@pytest.fixture(scope="module")
def published(tmp_path_factory, runtime):
    """The scripted workload as a self-contained app, and as a single file."""
    folder = tmp_path_factory.mktemp("published")
    shutil.copy(paths.WORKLOADS / "scripted.cs", folder)
    project = folder / "shipped.csproj"
    project.write_text(PROJECT.format(version=runtime.version))
    fetch_or_skip("the runtime pack", runtime.host, "restore", project, "--packages", PACKAGES)
    run(runtime.host, "publish", "--no-restore", project, "-o", folder / "single", env=SDK_ENVIRONMENT)
    return {"folder": folder / "bin/Release/net10.0/linux-x64/shipped", "single": folder / "single" / "shipped"}


def test_the_directory_is_an_input_as_it_is(jitrr, mcs, variables, tmp_path):
    directory = tmp_path / "made" / "with its parents"
    result = run(*scripted("compile=Served", "say=hello"), env=variables("-o", directory))
    assert (result.stdout, result.stderr) == ("hello\n", "")
    assert "Served" in method_names(directory)
    mcs("merge", tmp_path / "merged.mch", directory)
    assert assert_verifies(jitrr, directory) == len(container.read(tmp_path / "merged.mch"))


def test_a_copy_of_the_shim_takes_collects_options(variables, tmp_path):
    shim, directory = tmp_path / "mounted.so", tmp_path / "recording"
    settings = variables("-o", directory, "--shim", shim, "--thin", "--method", "*:Wanted*", "--tier", "optimized")
    assert settings["LD_PRELOAD"] == str(shim)
    shutil.copy(paths.SHIM, shim)
    run(*scripted("compile=Wanted", "compile=Other"), env=settings)
    assert method_names(directory) == {"Wanted"}
    assert not recorded_contexts(directory)[0].results


def test_the_shim_needs_only_libc_and_exports_only_its_entry_points():
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", paths.SHIM).stdout))
    assert "libc.so.6" in needed
    assert needed <= {"libc.so.6", "libgcc_s.so.1", "ld-linux-x86-64.so.2"}
    exported = set(run("nm", "-D", "--defined-only", "--format=just-symbols", paths.SHIM).stdout.split())
    assert exported == {
        "dlopen",
        "DllGetClassObject",
        "sigaltstack",
        "getJit",
        "getLikelyClasses",
        "getLikelyMethods",
        "__asan_default_options",
        "jitStartup",
        "jitrr_driver_borrow",
        "jitrr_driver_compile_apart",
        "jitrr_driver_follow_calls",
        "jitrr_driver_let_code_run",
        "jitrr_driver_note_initialized",
        "jitrr_sample_start",
        "jitrr_sample_stop",
    }


def test_export_quotes_for_the_shell_and_keeps_its_preload(jitrr, tmp_path):
    directory = tmp_path / "it's a $folder"
    exports = jitrr("env", "--export", "-o", directory.name, "--method", "*:A *", cwd=tmp_path).stdout
    command = shell_words(scripted("compile=A b", "variable=LD_PRELOAD"))
    result = run("sh", "-c", exports + command, env={"LD_PRELOAD": "libm.so.6"})
    assert result.stdout == f"libm.so.6:{paths.SHIM}\n"
    assert method_names(directory) == {"A b"}


def test_replicas_that_are_all_pid_1_share_a_directory(jitrr, variables, tmp_path):
    settings = [f"{name}={value}" for name, value in variables("-o", tmp_path).items()]
    replica = [*namespace("--pid", "--fork"), "env", "DOTNET_EnableDiagnostics=0", *settings]
    script = "".join(f"{shell_words([*replica, *scripted(f'compile=Replica{n}', 'pid')])} & " for n in range(4))
    assert run("sh", "-c", script + "wait").stdout.replace("\n", "") == "1" * 4
    assert len(list(tmp_path.iterdir())) == 4
    assert {f"Replica{n}" for n in range(4)} <= method_names(tmp_path)
    assert_verifies(jitrr, tmp_path)


def test_100_runs_get_short_distinct_names_and_leak_no_argument(variables, tmp_path):
    directory = tmp_path.joinpath(*["глубоко" * 10] * 20)
    directory.mkdir(parents=True)
    secret = "пароль" * 350
    script = f"{shell_words(scripted(f'ignore={secret}'))} &"
    run("sh", "-c", f"for n in $(seq 100); do {script} done; wait", env={**variables("-o", directory), "OWN": secret})
    files = list(directory.iterdir())
    assert len(files) == 100
    for file in files:
        assert re.fullmatch(r"[0-9a-f]{16}\.mc", file.name)
        assert container.read(file)
        assert not any("пароль".encode(encoding) in file.read_bytes() for encoding in ("utf-8", "utf-16-le"))


def test_max_size_holds_for_the_whole_directory(jitrr, variables, workload, tmp_path):
    settings = variables("-o", tmp_path, "--max-size", "200K")
    for _ in range(2):
        result = run(*workload("threads").command, 20, env=settings)
        assert result.stderr == "jitrr: recording stopped, since it has reached JITRR_MAX_SIZE\n"
    assert 150 * 1024 < sum(file.stat().st_size for file in tmp_path.glob("*.mc")) <= 200 * 1024
    assert_verifies(jitrr, tmp_path)


def test_a_running_service_begins_a_new_file_when_its_own_is_deleted(variables, tmp_path):
    command = scripted("compile=Early", "say=ready", "read", "compile=Late")
    with started(*command, env=variables("-o", tmp_path)) as service:
        assert service.stdout.readline() == "ready\n"
        next(tmp_path.iterdir()).unlink()
        assert service.communicate("\n") == ("", "")
    assert method_names(tmp_path) & {"Early", "Late"} == {"Late"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"JITRR_DIRECTORY": "/dev/null/recording"}, "cannot write in /dev/null/recording: Not a directory"),
        ({"JITRR_MAX_SIZE": "plenty"}, "JITRR_MAX_SIZE must be a number"),
        ({"JITRR_TIER_1": "Tier9"}, "JITRR_TIER_1: "),
        ({"JITRR_JIT": "/absent/libclrjit.so"}, "/absent/libclrjit.so"),
    ],
)
def test_a_service_that_cannot_be_recorded_says_so_and_runs(variables, tmp_path, change, cause):
    result = run(*scripted("say=ran"), env={**variables("-o", tmp_path), **change})
    assert result.stdout == "ran\n"
    assert result.stderr.startswith("jitrr: this process is not recorded: ")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "words", [[], ["here"], ["-o", "d", "--shim", "relative.so"], ["-o", "d", "--shim", "/a b.so"]]
)
def test_a_wrong_command_line(jitrr, words):
    assert jitrr("env", *words, status=64).stdout == ""


@pytest.mark.slow
def test_a_self_contained_app(jitrr, published, tmp_path):
    out = tmp_path / "out.mch"
    summary = jitrr.json("collect", "-o", out, "--", published["folder"], "compile=Shipped")
    assert [process["name"] for process in summary["by_process"]] == ["shipped"]
    assert "Shipped" in method_names(out)
    assert_verifies(jitrr, out)


@pytest.mark.slow
def test_a_single_file_app_is_told_that_it_needs_a_jit(jitrr, published, tmp_path):
    result = jitrr("collect", "--", published["single"], "say=ran", cwd=tmp_path, status=NOT_RECORDED)
    assert result.stdout == "ran\n"
    assert re.search(r"shipped \(1 process\): not recorded: it is a single-file app.*--jit", result.stderr)


@pytest.mark.slow
def test_a_single_file_app_with_a_jit(jitrr, published, stock_jit, tmp_path):
    out = tmp_path / "out.mch"
    child = shell_words(scripted("compile=InChild", "variable=DOTNET_AltJit"))
    single_child = shell_words([published["single"], "compile=InSingleChild"])
    bare_child = "LD_PRELOAD= " + shell_words(scripted("say=bare"))
    steps = ["compile=Shipped", "managed-faults", f"shell={child} && {single_child} && {bare_child}"]
    result = jitrr("collect", "-o", out, "--jit", stock_jit, "--", published["single"], *steps)
    assert result.stdout == "NullReferenceException\nDivideByZeroException\nunset\nbare\n"
    assert {"Main", "Shipped", "InChild", "InSingleChild"} <= method_names(out)
    assert_verifies(jitrr, out)


@pytest.mark.slow
def test_a_single_file_app_with_a_jit_of_another_guid_runs_on_its_own(jitrr, published, other_runtime, tmp_path):
    command = ["--jit", other_runtime("9").jit, "--", published["single"], "say=ran"]
    result = jitrr("collect", *command, cwd=tmp_path, status=NOT_RECORDED)
    assert result.stdout == "ran\n"
    assert "its runtime needs a JIT with the JIT-EE GUID" in result.stderr
