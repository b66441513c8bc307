"""What the way to a static field costs, and what it does not."""

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.dotnet import RELEASES, compile_csharp
from support.explaining import by_name

SOURCE = """
public static class Threads { [System.ThreadStatic] static int own; public static int Next() => own++; }
public class Plain<T> { static int count = System.Environment.ProcessorCount; public int Initialized() => count; }
public class Precise<T> { static int count; static Precise() => count = 1; public int Constructed() => count; }
public static class Texts { public static string Upper(string text) => text.ToUpperInvariant(); }
"""


@pytest.fixture(scope="module", params=[None, *(pytest.param(major, marks=pytest.mark.slow) for major in RELEASES)])
def methods(request, jitrr, other_runtime, tmp_path_factory):
    path, major = tmp_path_factory.mktemp("statics") / "statics.mch", request.param
    library = compile_csharp(SOURCE, library=True, runtime=major and other_runtime(major)).path
    env = major and fetched_runtimes(RELEASES[major])
    jitrr("compile", "-o", path, *(("--runtime", RELEASES[major]) if major else ()), library, env=env)
    return jitrr.json("explain", path, env=env)["methods"]


def class_inits(methods, name):
    return {
        site["how_often"]
        for method in methods
        if f":{name}(" in method["name"]
        for site in method["costs"]
        if site["kind"] == "class_init"
    }


def test_the_inline_way_to_a_thread_static_is_no_call(methods):
    assert [method["calls"] for method in methods if ":Next(" in method["name"]] == [[]]


def test_in_shared_code_only_a_static_constructor_makes_a_check_count(methods):
    assert sum("Plain`1[System.__Canon]:Initialized" in method["name"] for method in methods) == 1
    assert (class_inits(methods, "Initialized"), class_inits(methods, "Constructed")) == ({"once"}, {"every_call"})


@pytest.mark.parametrize("methods", [None], indirect=True)
def test_a_static_constructor_of_the_framework_does_not_count(methods):
    assert class_inits(methods, "Upper") == {"once"}


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["x64", "arm64"])
def test_ilcs_way_to_a_thread_static_is_no_call(jitrr, runtime, tmp_path, architecture):
    ilc = nuget.package("runtime.linux-x64.Microsoft.DotNet.ILCompiler", runtime.version) / "tools" / "ilc"
    pack = nuget.package(f"Microsoft.NETCore.App.Runtime.NativeAOT.linux-{architecture}", runtime.version)
    nuget.package("Microsoft.NETCore.App.Crossgen2.linux-x64", runtime.version)
    references = [f"-r:{pack}/runtimes/linux-{architecture}/{folder}/*.dll" for folder in ("native", "lib/net10.0")]
    library = compile_csharp(SOURCE, name="Statics", library=True).path
    words = ("--singlemethodtypename:Threads,Statics", "--singlemethodname:Next", f"--targetarch:{architecture}")
    jitrr("collect", "--aot", "--", ilc, library, *references, *words, "--scan", "-O", "-o:next.o", cwd=tmp_path)
    path, env = tmp_path / "jitrr.mch", fetched_runtimes()
    assert "THREADSTATIC_BASE" not in jitrr("disasm", path, env=env).stdout
    assert by_name(jitrr.json("explain", path, env=env))["Next"]["calls"] == []
