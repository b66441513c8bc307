"""Recording crossgen2 and ilc: jitrr compile --r2r, and jitrr collect --aot."""

import re

import pytest

from support import container, nuget
from support.collecting import NOT_RECORDED, fetched_runtimes, scripted, shell_words
from support.listings import listings
from support.paths import ROOT, WORKLOADS
from support.programs import run

CROSSGEN = "Microsoft.NETCore.App.Crossgen2.linux-x64"
THREE = "public class Three { int First() => 1; int Second() => 2; int Third() => 3; }"
# ilc turns the second into a call of a stub.
CALLS = """public unsafe class Calls {
    static int Plain() => 2;
    static bool Marshalled(delegate* unmanaged<string, bool> target) => target("text");
}"""
PACKS = {"NUGET_PACKAGES": nuget.PACKAGES}


@pytest.fixture(scope="module")
def crossgen(runtime):
    return nuget.package(CROSSGEN, runtime.version) / "tools" / "crossgen2"


@pytest.fixture(scope="module")
def kinds(csharp, other_runtime):
    options = {"library": True, "runtime": other_runtime("8")}
    dependency = csharp(WORKLOADS / "compile" / "Dependency.cs", **options)
    return csharp(WORKLOADS / "compile" / "Kinds.cs", references=[dependency], **options).path


def assert_verifies(jitrr, path, env=PACKS):
    replayed = jitrr.json("replay", "--verify", path, env=env)
    assert replayed["verified"] == replayed["contexts"] > 0
    return replayed["jit"]


@pytest.mark.parametrize(
    ("target", "jit"),
    [
        ("linux-x64", "unix_x64"),
        ("linux-arm64", "universal_arm64"),
        ("osx-arm64", "universal_arm64"),
        ("win-x64", "win_x64"),
        ("win-arm64", "universal_arm64"),
    ],
)
def test_each_target_gives_crossgens_own_code(jitrr, crossgen, kinds, runtime, tmp_path, target, jit):
    pack = nuget.package(f"Microsoft.NETCore.App.Runtime.{target}", runtime.version) / "runtimes" / target
    summary = jitrr.json("compile", "--target", target, kinds, cwd=tmp_path, env=PACKS)
    assert summary["methods"] == summary["compiled"] + len(summary["skipped"])
    assert 0 < len(summary["skipped"]) < 9
    assert "Kinds.Precise:Virtual" not in [method["name"] for method in summary["skipped"]]
    assert f"libclrjit_{jit}_x64.so" in assert_verifies(jitrr, tmp_path / "jitrr.mch")

    system, architecture = target.replace("win", "windows").split("-")
    options = ["JitDisasm=*", "JitDisasmDiffable=1", "JitStdOutFile=own.txt"]
    references = [f"-r:{pack}/lib/net10.0/*.dll", f"-r:{kinds.with_name('Dependency.dll')}"]
    references += [f"-r:{core}" for core in pack.glob("native/System.Private.CoreLib.dll")]
    words = ["-O", "--parallelism:1", f"--targetos:{system}", f"--targetarch:{architecture}", *references]
    run(crossgen, kinds, "-o:out.dll", *words, *(f"--codegenopt:{option}" for option in options), cwd=tmp_path)
    ours = listings(jitrr("disasm", "--diffable", tmp_path / "jitrr.mch", env=PACKS).stdout)
    assert len(ours) >= summary["compiled"]
    assert set(ours) <= set(listings((tmp_path / "own.txt").read_text()))


@pytest.mark.parametrize("version", ["8.0.34", "9.0.23", "11.0.0"])
def test_each_versions_crossgen_is_recorded(jitrr, kinds, tmp_path, version):
    nuget.package(CROSSGEN, version)
    env = fetched_runtimes(version)
    assert jitrr.json("compile", "--r2r", "--runtime", version, kinds, cwd=tmp_path, env=env)["compiled"] > 30
    assert assert_verifies(jitrr, tmp_path / "jitrr.mch", env).startswith(version)


@pytest.mark.parametrize("target", ["linux-x64", "win-x64", "linux-arm64"])
def test_net_11s_chunks_of_data_verify(jitrr, csharp, other_runtime, tmp_path, target):
    options = {"library": True, "runtime": other_runtime("11"), "flags": ["-features:runtime-async=on"]}
    library = csharp(WORKLOADS / "compile" / "Constants.cs", **options).path
    nuget.package(CROSSGEN, "11.0.0")
    nuget.package(f"Microsoft.NETCore.App.Runtime.{target}", "11.0.0")
    words, env = ("--target", target, "--runtime", "11.0.0", library), fetched_runtimes("11.0.0")
    assert jitrr.json("compile", *words, cwd=tmp_path, env=env)["compiled"] == 4
    assert_verifies(jitrr, tmp_path / "jitrr.mch", env)


def test_an_older_recording_of_net_11s_chunks_verifies(jitrr):
    """Its Scale has a float and a double. If this fails, change the reader and not the file."""
    nuget.package(CROSSGEN, "11.0.0")
    assert_verifies(jitrr, ROOT / "tests" / "data" / "net11-r2r-format-2.mch")


@pytest.mark.parametrize("method", ["Plain", "Marshalled"])
def test_net_8s_ilc_is_recorded_and_its_object_file_is_unchanged(jitrr, csharp, other_runtime, tmp_path, method):
    pack = nuget.package("runtime.linux-x64.Microsoft.DotNet.ILCompiler", "8.0.34")
    nuget.package(CROSSGEN, "8.0.34")
    library = csharp(CALLS, name="Calls", library=True, runtime=other_runtime("8")).path
    words = ("--singlemethodtypename:Calls,Calls", f"--singlemethodname:{method}", "--noscan", "-O", "-o:calls.o")
    command = (pack / "tools" / "ilc", library, f"-r:{pack}/sdk/*.dll", f"-r:{pack}/framework/*.dll", *words)
    run(*command, cwd=tmp_path)
    plain = (tmp_path / "calls.o").read_bytes()
    summary = jitrr.json("collect", "--aot", "--", *command, cwd=tmp_path)
    assert [process["name"] for process in summary["by_process"]] == ["ilc"]
    assert (tmp_path / "calls.o").read_bytes() == plain
    assert f"Calls:{method}" in [context.name.split("(")[0] for context in container.read(tmp_path / "jitrr.mch")]
    assert_verifies(jitrr, tmp_path / "jitrr.mch")


@pytest.mark.usefixtures("crossgen")
@pytest.mark.parametrize(("action", "reason"), [("segv", "crashes the JIT"), ("hang", "hangs the JIT")])
def test_a_method_that_stops_crossgens_jit_costs_only_itself(jitrr, csharp, faulty_jit, tmp_path, action, reason):
    words = ("--jit", faulty_jit(action=action, method="Three:Second"), "--timeout", 60 if action == "segv" else 2)
    library = csharp(THREE, name="Three", library=True).path
    summary = jitrr.json("compile", "--r2r", *words, library, cwd=tmp_path, env=PACKS, status=1)
    (method,) = summary["skipped"]
    assert (summary["compiled"], method["name"]) == (3, "Three:Second")
    assert method["reason"].startswith(reason)


def test_only_the_compiler_is_recorded_and_its_image_is_unchanged(jitrr, crossgen, kinds, runtime, tmp_path):
    command = (crossgen, kinds, "-O", f"-r:{runtime.folder}/*.dll", f"-r:{kinds.with_name('Dependency.dll')}")
    run(*command, "-o:out.dll", cwd=tmp_path)
    plain = (tmp_path / "out.dll").read_bytes()
    script = f"rm out.dll; {shell_words(scripted('compile=Live'))}; {shell_words(command)} -o:out.dll"
    summary = jitrr.json("collect", "--aot", "--", "sh", "-c", script, cwd=tmp_path)
    assert [process["name"] for process in summary["by_process"]] == ["crossgen2"]
    assert (tmp_path / "out.dll").read_bytes() == plain
    assert_verifies(jitrr, tmp_path / "jitrr.mch")
    message = jitrr("collect", "--aot", "--", *scripted(), cwd=tmp_path, status=NOT_RECORDED).stderr
    assert "neither crossgen2 nor ilc" in message


@pytest.mark.slow
def test_a_native_aot_publish_is_recorded_and_its_object_file_is_unchanged(jitrr, dotnet, tmp_path):
    (tmp_path / "hello.csproj").write_text("""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <TargetFramework>net10.0</TargetFramework><OutputType>Exe</OutputType><PublishAot>true</PublishAot>
        <RuntimeIdentifier>linux-x64</RuntimeIdentifier><NuGetAudit>false</NuGetAudit>
        <InvariantGlobalization>true</InvariantGlobalization><EnableAotAnalyzer>false</EnableAotAnalyzer>
      </PropertyGroup>
    </Project>""")
    (tmp_path / "hello.cs").write_text('System.Console.WriteLine("hello");')
    nuget.fetch_or_skip("the Native AOT compiler", dotnet, "restore", tmp_path, "--packages", nuget.PACKAGES)
    command = (dotnet, "publish", "--no-restore", "-o", "out")
    options = {"cwd": tmp_path, "env": {**nuget.SDK_ENVIRONMENT, **PACKS}}
    summary = jitrr.json("collect", "--aot", "--", *command, **options)
    assert {process["name"] for process in summary["by_process"]} == {"ilc"}
    assert run(tmp_path / "out" / "hello").stdout == "hello\n"
    assert any(re.match("Program:<Main>", context.name) for context in container.read(tmp_path / "jitrr.mch"))
    assert_verifies(jitrr, tmp_path / "jitrr.mch")

    (recorded,) = tmp_path.glob("obj/**/hello.o")
    under_jitrr = recorded.read_bytes()
    recorded.unlink()
    (ilc,) = nuget.PACKAGES.glob(
        f"runtime.linux-x64.microsoft.dotnet.ilcompiler/{summary['by_process'][0]['jit']}/*/ilc"
    )
    run(ilc, f"@{recorded.with_name('hello.ilc.rsp')}", cwd=tmp_path)
    assert recorded.read_bytes() == under_jitrr


def test_a_token_that_crossgen2_marks_in_passing_replays(jitrr, csharp, tmp_path):
    """It marks that of a static virtual method once it has resolved the call."""
    source = """public interface IBounded<T> where T : IBounded<T> { static abstract T Least(T a, T b); }
        public struct Wrapped<T> : IBounded<Wrapped<T>> {
            [System.Runtime.CompilerServices.MethodImpl(8)]
            static Wrapped<T> IBounded<Wrapped<T>>.Least(Wrapped<T> a, Wrapped<T> b) => a;
        }
        public static class Bounds {
            static T Least<T>(T a, T b) where T : IBounded<T> => T.Least(a, b);
            public static Wrapped<T> Clamp<T>(Wrapped<T> a, Wrapped<T> b) => Least(a, b);
        }"""
    jitrr("compile", "--r2r", "-o", tmp_path / "out.mch", csharp(source, library=True).path, env=PACKS)
    assert_verifies(jitrr, tmp_path / "out.mch")
