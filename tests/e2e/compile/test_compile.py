"""jitrr compile, which records whole assemblies."""

import os
import re
import shutil
import signal
import time
from collections import Counter

import pytest

from support import container
from support.collecting import assert_verifies, fetched_runtimes, namespace, started
from support.dotnet import FRAMEWORK, framework_references
from support.paths import WORKLOADS
from support.programs import run

SOURCES = WORKLOADS / "compile"
IMPOSSIBLE = "Kinds.Constrained:Impossible"
THREE = "public class Three { int First() => 1; int Second() => 2; int Third() => 3; }"


def build_kinds(csharp, runtime=None):
    dependency = csharp(SOURCES / "Dependency.cs", library=True, runtime=runtime)
    return csharp(SOURCES / "Kinds.cs", library=True, references=[dependency], runtime=runtime)


@pytest.fixture(scope="module")
def kinds(csharp):
    return build_kinds(csharp)


@pytest.fixture(scope="module")
def three(csharp):
    return csharp(THREE, name="Three", library=True).path


@pytest.fixture
def compile_(jitrr, tmp_path):
    return lambda *args, **options: jitrr.with_json("compile", *args, cwd=tmp_path, **options)


def skipped(result):
    return {method["name"]: method["reason"] for method in result.json["skipped"]}


def recorded(path):
    """How many contexts each method has, named without signature and type arguments."""
    return Counter(re.sub(r"\[.*?\]+(?=:|\()", "", context.name).split("(")[0] for context in container.read(path))


@pytest.mark.parametrize("version", [None, "8.0.34", "9.0.23", "11.0.0"])
def test_every_kind_of_method_is_compiled_and_none_runs(jitrr, compile_, csharp, other_runtime, tmp_path, version):
    library = build_kinds(csharp, other_runtime("8") if version else None)
    env = fetched_runtimes(version) if version else {}
    result = compile_(*(["--runtime", version] if version else []), library.path, env=env)
    assert not (tmp_path / "ran").exists()
    assert list(skipped(result)) == [IMPOSSIBLE]
    assert f"compiled {result.json['methods'] - 1} of {result.json['methods']} methods" in result.stderr
    assert "1 skipped: is generic" in result.stderr

    contexts = container.read(tmp_path / "jitrr.mch")
    assert {context.assembly for context in contexts} == {"Kinds"}
    counts = recorded(tmp_path / "jitrr.mch")
    assert len([name for name in counts if "IL_STUB" not in name]) == result.json["compiled"]
    assert counts["Kinds.Generic`1:Same"] == counts["Kinds.Constrained:Collection"] == 2
    assert counts["Kinds.Visitor`1:Visit"] == counts["Kinds.Square:Kinds.IVisitor.Visit"] == 2
    assert {"<Module>:cctor", "Kinds.Precise:.cctor", "Kinds.Precise:Virtual", "Kinds.IShape:Default"} <= set(counts)
    assert jitrr.json("replay", "--verify", tmp_path / "jitrr.mch", env=env)["verified"] == result.json["contexts"]
    # .NET 8 never optimises a static constructor.
    assert len({context.tier for context in contexts if ":.cctor" not in context.name}) == 1
    assert "(FullOpts)" in jitrr("disasm", "--method", "*:Private", tmp_path / "jitrr.mch", env=env).stdout


@pytest.mark.slow
def test_a_precompiled_library_is_compiled_whole_and_alike_twice(jitrr, compile_, runtime, tmp_path):
    listings = []
    for path in (tmp_path / "first.mch", tmp_path / "second.mch"):
        result = compile_("-o", path, runtime.folder / "System.Linq.dll")
        assert result.json["compiled"] >= 0.99 * result.json["methods"] > 1000
        listings.append(jitrr("disasm", "--diffable", path).stdout)
    assert listings[0] == listings[1]
    assert assert_verifies(jitrr, path) > result.json["compiled"]


def test_dependencies_come_from_references(compile_, kinds, tmp_path):
    library = shutil.copy(kinds.path, tmp_path)
    result = compile_(library)
    assert set(skipped(result)) == {IMPOSSIBLE, "Kinds.Precise:Virtual"}
    assert "needs Dependency, which was not found" in skipped(result)["Kinds.Precise:Virtual"]
    assert result.stderr.count("Dependency") == 1
    assert list(skipped(compile_("-r", kinds.path.parent, library))) == [IMPOSSIBLE]
    assert not (tmp_path / "ran").exists()


def test_a_native_dependency_is_never_loaded(compile_, csharp, tmp_path):
    (tmp_path / "native.c").write_text(
        '#include <fcntl.h>\n__attribute__((constructor)) int fast(void) { return creat("ran", 0666); }'
    )
    run("gcc", "-shared", "-fPIC", "-o", "libnative.so", "native.c", cwd=tmp_path)
    source = """using System.Runtime.InteropServices;
        static class Native {
            [DllImport("native"), SuppressGCTransition] static extern int fast();
            [DllImport("native", EntryPoint = "fast")] static extern int usual();
            static int Fast() => fast();
            static int Usual() => usual();
        }"""
    library, env = csharp(source, name="Interop", library=True).path, {"LD_LIBRARY_PATH": tmp_path}
    assert compile_(library, env=env).json["compiled"] == 2
    assert "native library native" in skipped(compile_("--method", "*:Usual", library, env=env))["Native:Fast"]
    assert not (tmp_path / "ran").exists()


def test_asp_net_is_found_and_a_debug_build_gets_a_warning(compile_, csharp, runtime, other_runtime):
    # Not every SDK comes with it. Of two installs of one version, that on PATH is taken.
    env = {"PATH": f"{other_runtime(runtime.version, web=True).root}:{os.environ['PATH']}"}
    source = "class Web { int Status(Microsoft.AspNetCore.Http.HttpContext context) => context.Response.StatusCode; }"
    result = compile_(csharp(source, name="Web", library=True, web=True, optimize=False).path, env=env)
    assert (result.json["compiled"], result.json["skipped"]) == (2, [])
    assert "Web.dll: it is a Debug build, so its code is not optimised" in result.stderr


def test_bad_files_are_named_and_cost_only_themselves(jitrr, compile_, runtime, three, kinds, tmp_path):
    (tmp_path / "cut.dll").write_bytes(kinds.path.read_bytes()[:-600])
    (tmp_path / "text.dll").write_text("version https://git-lfs.github.com/spec/v1")
    causes = {
        runtime.jit: "native library",
        framework_references()[0]: "reference assembly",
        "cut.dll": "cut short",
        "text.dll": "not a .NET assembly",
        "absent.dll": "No such file",
        "/dev/null": "no file",
    }
    result = compile_(*causes, three, status=255)
    for path, cause in causes.items():
        assert re.search(f"^jitrr: {re.escape(str(path))}: .*{cause}", result.stderr, re.MULTILINE)
    assert result.json["compiled"] == assert_verifies(jitrr, tmp_path / "jitrr.mch") == 4

    library = shutil.copy(three, tmp_path)
    assert "would overwrite" in jitrr("compile", "-o", library, library, status=255).stderr
    assert (tmp_path / "Three.dll").read_bytes() == three.read_bytes()


def test_an_assembly_for_a_newer_runtime_is_refused(jitrr, three, tmp_path):
    result = jitrr("compile", "--runtime", "9.0.23", three, cwd=tmp_path, env=fetched_runtimes("9.0.23"), status=255)
    assert "Three.dll: it is built for .NET 10, which is newer than the runtime, 9.0.23" in result.stderr
    assert not list(tmp_path.iterdir())


def test_filters_choose_what_is_recorded(compile_, three, kinds, tmp_path):
    assert compile_("--assembly", "three", "--method", "Three:*d", kinds.path, three).json["methods"] == 4
    assert set(recorded(tmp_path / "jitrr.mch")) == {"Three:Second", "Three:Third"}


@pytest.mark.parametrize(("action", "reason"), [("segv", "crashes the JIT"), ("hang", "hangs the JIT")])
def test_a_method_that_stops_the_jit_costs_only_itself(compile_, faulty_jit, three, tmp_path, action, reason):
    jit = faulty_jit(action=action, method="Three:Second")
    result = compile_("--jit", jit, "--timeout", 60 if action == "segv" else 4, three, status=1)
    assert list(skipped(result)) == ["Three:Second"]
    assert f"Three:Second {reason}" in result.stderr
    # One that hangs is kept only if it got a core for long enough.
    assert "Three:Second" in recorded(tmp_path / "jitrr.mch") or action == "hang"
    assert {"Three:First", "Three:Third", "Three:.ctor"} <= set(recorded(tmp_path / "jitrr.mch"))


def test_ctrl_c_keeps_what_was_compiled(jitrr, faulty_jit, three, tmp_path):
    jit = faulty_jit(action="hang", method="Three:Second")
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with started(
        jitrr, "compile", "--jit", jit, "-o", tmp_path / "out.mch", three, env={"TMPDIR": temporary}
    ) as process:
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.glob("jitrr-*/*.mc")):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == -signal.SIGINT
        assert "crashes" not in process.stderr.read()
    assert set(recorded(tmp_path / "out.mch")) == {"Three:First"}
    assert not list(temporary.iterdir())


@pytest.mark.slow
def test_ctrl_c_during_a_fetch_leaves_no_project_and_no_pipe(jitrr, three, tmp_path):
    (tmp_path / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    env = {"TMPDIR": temporary, "XDG_CACHE_HOME": tmp_path / "cache"}
    with started(jitrr, "compile", "--runtime", "10.0.777", three, env=env, cwd=tmp_path) as process:
        while process.poll() is None and not list(temporary.glob("jitrr-*/fetch.csproj")):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert not [path for path in temporary.iterdir() if path.name.startswith(("jitrr", "clr-", "dotnet-"))]


def test_a_path_that_dotnet_cannot_open_is_told_as_such(jitrr, three, tmp_path):
    folder = tmp_path / os.fsdecode(b"\xff")
    folder.mkdir()
    shutil.copy(three, folder)
    for words, cwd in [([folder / "Three.dll"], tmp_path), (["Three.dll"], folder), (["-r", folder, three], tmp_path)]:
        assert "path is not UTF-8" in jitrr("compile", *words, cwd=cwd, status=255).stderr


@pytest.mark.slow
def test_a_pre_release_serves_when_it_is_the_only_runtime(jitrr, runtime, three, tmp_path):
    version = f"{runtime.version}-rc.2.25502.107"
    folder = tmp_path / "root" / "shared" / FRAMEWORK / version
    shutil.copytree(runtime.folder, folder)
    shutil.copytree(runtime.root / "host", tmp_path / "root" / "host")
    shutil.copy(runtime.host, tmp_path / "root")
    hide = f'mount -t tmpfs none {runtime.root} && exec "$@"'
    env = {"DOTNET_ROOT": tmp_path / "root", "HOME": tmp_path}
    run(*namespace("--mount"), "sh", "-c", hide, "sh", jitrr, "compile", three, cwd=tmp_path, env=env)
    contexts = container.read(tmp_path / "jitrr.mch")
    assert {context.notes.text(container.NOTE_JIT_VERSION) for context in contexts} == {version}
