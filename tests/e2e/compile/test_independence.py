"""A method's code depends on nothing else that compile met."""

import re

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "compile" / "Neighbours.cs"
VERSIONS = [None, "8.0.0", "8.0.34", "9.0.4", "9.0.23", "10.0.0", "11.0.0"]


def listings(jitrr, path, *words, version=None, status=0):
    env = fetched_runtimes(version) if version else {}
    jitrr("compile", "-o", path, *(["--runtime", version] if version else []), *words, env=env, status=status)
    text = jitrr("disasm", "--diffable", path, env=env, status=None).stdout
    return {part.split("\n")[0]: part.strip() for part in text.split("; Assembly listing for method ")[1:]}


@pytest.mark.parametrize("version", VERSIONS)
def test_neighbours_and_their_failures_change_no_code(jitrr, csharp, other_runtime, tmp_path, version):
    options = {"library": True, "runtime": other_runtime("8")}
    absent = csharp("public class Absent { }", name="Absent", **options)
    alone = listings(jitrr, tmp_path / "alone.mch", csharp(SOURCE, **options).path, version=version)
    crowded = csharp(SOURCE, flags=["-d:NEIGHBOURS"], absent=[absent], **options)
    among = listings(jitrr, tmp_path / "among.mch", crowded.path, version=version)
    assert len(alone) == 13
    assert {name: among[name] for name in alone} == alone
    # The driver has used this class, whose field would otherwise be a constant.
    (encoding,) = (code for name, code in alone.items() if name.startswith("Kept:Encoding"))
    assert re.search("call +.?CORINFO_HELP_.*STATIC_BASE", encoding)


MARKED = """public interface IShared<T> { static int Count; int Call(); }
public static class Marked {
    public static int Call<T>(IShared<T> it) => it.Call();
    public static int Read<T>(int n) { int sum = 0; while (n-- > 0) sum += IShared<T>.Count * n; return sum; }
    public static int Guarded(int n) { System.Span<int> room = stackalloc int[n]; return room[0]; }
}"""


@pytest.mark.parametrize("version", [None, "8.0.34"])
def test_what_varies_with_the_compiler_or_the_uptime_is_settled(jitrr, csharp, other_runtime, tmp_path, version):
    path = tmp_path / "out.mch"
    listings(jitrr, path, csharp(MARKED, library=True, runtime=other_runtime("8")).path, version=version)
    call, read, guarded = (
        jitrr("mcs", "dump", "--method", f"Marked:{name}", path).stdout for name in ("Call", "Read", "Guarded")
    )
    assert "INTERFACE>" in call and "INTERFACE|BEFORE_FIELD_INIT" not in call
    # By this flag the JIT may move the look-up of the field out of the loop.
    assert "INTERFACE|BEFORE_FIELD_INIT" in read
    assert "cookie=0x51ffab1e" in guarded


# The driver looks for files too, and has more to do for a generic method or an absent assembly.
SHARED = "class Shared { %s static object Call(string path) => System.IO.File.Exists(path); }"
BUSIER = """static object Generic<T>() where T : System.IComparable<T> => System.Guid.NewGuid();
    static object Lacking() => new Absent();"""


@pytest.mark.parametrize("version", [None, "8.0.34", "9.0.23", "11.0.0"])
def test_a_callee_does_not_depend_on_what_ran_or_came_before(jitrr, csharp, other_runtime, tmp_path, version):
    options = {"name": "Shared", "library": True, "runtime": other_runtime("8")}
    absent = csharp("public class Absent { }", **{**options, "name": "Absent"})
    alone, among = (
        listings(jitrr, tmp_path / "out.mch", "--follow-calls", library.path, version=version)
        for library in (csharp(SHARED % "", **options), csharp(SHARED % BUSIER, absent=[absent], **options))
    )
    assert len(alone) > 10
    assert [name for name, code in alone.items() if among[name] != code] == []
    # The driver has called this native function, whose address the runtime would then give away.
    assert re.search(r"call +\[Interop\+Sys:<LStat>", "".join(alone.values()))


@pytest.mark.slow
def test_the_core_library_has_the_code_that_its_methods_have_as_callees(jitrr, csharp, runtime, tmp_path):
    library = csharp(SHARED % "", name="Shared", library=True)
    called = listings(jitrr, tmp_path / "called.mch", "--follow-calls", library.path)
    classes = (
        "System.IO.File*:*Exists",
        "System.IO.Path*",
        "System.Text.Encoding:*",
        "System.Text.Value*",
        "Interop+Sys:*",
    )
    filters = [word for name in classes for word in ("--method", name)]
    core = listings(jitrr, tmp_path / "core.mch", *filters, runtime.folder / "System.Private.CoreLib.dll")
    common = called.keys() & core.keys()
    assert len(common) > 10
    assert [name for name in common if called[name] != core[name]] == []
    (encoding,) = (code for name, code in core.items() if name.startswith("System.Text.Encoding:get_UTF8("))
    assert re.search("call +.?CORINFO_HELP_.*STATIC_BASE", encoding)


@pytest.mark.slow
def test_a_real_library_keeps_its_code_after_a_restart_and_under_a_filter(jitrr, faulty_jit, tmp_path):
    library = nuget.package("Newtonsoft.Json", "13.0.3") / "lib" / "net6.0" / "Newtonsoft.Json.dll"
    chosen = ("--method", "Newtonsoft.Json.Utilities.*", "--method", "JsonWriterException:*", library)
    chosen += ("--exclude", "JsonWriterException:Create")
    whole = listings(jitrr, tmp_path / "whole.mch", library)
    jit = faulty_jit(action="segv", method="Newtonsoft.Json.JsonWriterException:Create")
    restarted = listings(jitrr, tmp_path / "restarted.mch", "--jit", jit, *chosen, status=1)
    assert len(restarted) > 100
    assert [name for name, code in restarted.items() if whole[name] != code] == []
