"""A method whose code nobody saw passes no gate, unless it is as it was."""

import functools
import shutil

import pytest

from support.paths import ROOT
from support.reports import openings

PADDING = " ".join(f"public static int Add{i}(int x) => x + {i};" for i in range(60))
SOURCE = f"""using System.Runtime.CompilerServices;
    public static class L {{
        public static object Sink;
        {PADDING}
        static void Keep(int x) => Sink = x > 0 ? "a" : null;
        static void Steady(int x) => Absent.Log(x);
        %s
    }}"""
GATE = ("--fail-on-new", "allocation", "--fail-on", 0)
PLAIN = "static void Hot(int x) { }"
LACKING = "static void Hot(int x) { Sink = new byte[x]; Absent.Log(x); }"
NESTED = "class Inner %s { }"
ABSENT = """public class AbsentBase { }
    public static class Absent { public static void Log(object o) { } public static void Take(int x) { } }"""


@pytest.fixture(scope="module")
def library(csharp):
    absent = csharp(ABSENT, name="Absent", library=True)
    return lambda members: csharp(SOURCE % members, name="L", library=True, absent=[absent]).path


def unseen(result):
    return {(each["name"].split("(")[0], each["side"]) for each in result["not_compiled"] if each["changed"]}


@pytest.mark.parametrize(
    ("base", "diff", "sides"),
    [
        (PLAIN, LACKING, ["diff"]),
        (LACKING, PLAIN, ["base"]),
        ("", LACKING, ["diff"]),
        (LACKING, LACKING.replace("byte", "long"), ["base", "diff"]),
    ],
    ids=["diff", "base", "new", "both"],
)
def test_a_changed_method_without_code_fails_a_gate(jitrr, library, tmp_path, base, diff, sides):
    result = jitrr.with_json("diff", library(base), library(diff), *GATE, "-o", tmp_path, status=2)
    assert unseen(result.json) == {("L:Hot", side) for side in sides}
    for opening in openings(result, tmp_path):
        assert opening.startswith("1 changed or new method could not be compiled")
    assert "Changed, but not compared\n  L:Hot" in result.stdout and "needs Absent" in result.stdout
    assert (result.json["compared"], result.json["different"]) == (61, 0)
    assert result.json["only_base"] == result.json["only_diff"] == []


def test_one_that_is_unchanged_renamed_gone_or_not_asked_for_does_not(jitrr, library):
    for diff, *options in [(LACKING.replace("Hot", "Warm"),), ("",), (PLAIN, "--method", "Add*")]:
        result = jitrr.json("diff", library(LACKING), library(diff), *GATE, *options)
        assert result["alerts"] == [] and bool(result["not_compiled"]) == (not options)


@pytest.fixture(scope="module")
def recorded(jitrr, library, tmp_path_factory):
    @functools.cache
    def record(members):
        path = tmp_path_factory.mktemp("unseen") / "side.mch"
        jitrr("compile", "-o", path, library(members))
        return path

    return record


@pytest.mark.parametrize(
    ("base", "diff", "name"),
    [
        (PLAIN, LACKING, "L:Hot"),
        (NESTED % "", NESTED % ": AbsentBase", "L+Inner:.ctor"),
        ("static void Hot(int x) => Keep(x);", "static void Hot(int x) => Absent.Take(x);", "L:Hot"),
    ],
    ids=["by the JIT", "before the JIT", "only another callee"],
)
def test_recordings_tell_of_it_too(jitrr, recorded, base, diff, name):
    chosen = jitrr.json("diff", recorded(base), recorded(diff), *GATE, "--method", name, "--method", "Add9", status=2)
    assert unseen(chosen) == {(name, "diff")}
    result = jitrr.json("diff", recorded(base), recorded(diff), *GATE, status=2)
    assert unseen(result) == {(name, "diff")} and (result["compared"], result["different"]) == (61, 0)
    assert result["only_base"] == result["only_diff"] == []


def test_one_that_is_unchanged_passes_in_a_recording(jitrr, mcs, library, recorded):
    nested = NESTED % ": AbsentBase"
    for diff in (recorded(nested + PLAIN), library(nested + PLAIN)):
        result = jitrr.json("diff", recorded(nested), diff, *GATE)
        assert {each["name"] for each in result["not_compiled"]} == {"L:Steady", "L+Inner:.ctor"}
    assert "L+Inner:.ctor" in mcs("dump", recorded(nested)).stdout


def test_a_merge_neither_loses_nor_doubles_it(jitrr, mcs, library, recorded, tmp_path):
    base, whole, part = recorded(NESTED % ""), recorded(NESTED % ": AbsentBase"), tmp_path / "part.mch"
    jitrr("compile", "-o", part, "--method", "Add0", library(NESTED % ": AbsentBase"))
    expected = jitrr.json("diff", base, whole, *GATE, status=2)["not_compiled"]
    for name, words in {"lost.mch": (part, whole, "-dedup"), "doubled.mch": (whole, part, whole)}.items():
        mcs("merge", tmp_path / name, *words)
        assert jitrr.json("diff", base, tmp_path / name, *GATE, status=2)["not_compiled"] == expected


def test_it_counts_only_if_its_assembly_is_chosen(jitrr, csharp, library, tmp_path):
    sides = {tmp_path / "base.mch": "", tmp_path / "diff.mch": ": AbsentBase"}
    for path, parent in sides.items():
        other = csharp(f"class Other {{ }} interface I{path.stem} {{ }}", name="Other", library=True)
        jitrr("compile", "-o", path, other.path, library(NESTED % parent))
    assert jitrr.json("diff", *sides, *GATE, "--assembly", "Other")["not_compiled"] == []
    assert unseen(jitrr.json("diff", *sides, *GATE, "--assembly", "L", status=2)) == {("L+Inner:.ctor", "diff")}


def test_an_overload_that_was_compared_is_no_edit_of_it(jitrr, recorded):
    overload = "static void Keep(AbsentBase x) => Absent.Log(x);"
    assert unseen(jitrr.json("diff", recorded(overload), recorded(PLAIN), *GATE)) == set()


def test_so_it_does_against_format_2_which_lists_none(jitrr, library):
    """The recording has Keep and Steady, of a build with this very Inner."""
    old, new = ROOT / "tests" / "data" / "uncompiled-format-2.mch", library(NESTED % ": AbsentBase" + PLAIN)
    result = jitrr.json("diff", old, new, "--method", "Keep", "--method", "Steady", "--method", ".ctor", status=None)
    assert unseen(result) == set() and {each["name"] for each in result["not_compiled"]} == {"L:Steady(int)"}


def test_a_method_that_is_no_longer_optimised_is_compared(jitrr, library):
    calls = " ".join(f"x = Add{i}(x);" for i in range(10))
    base = library(f"static int Hot(int x) {{ {calls} return x; }}")
    diff = library(
        f"[MethodImpl(MethodImplOptions.NoOptimization)] static int Hot(int x) {{ {calls} Sink = x; return x; }}"
    )
    result = jitrr.json("diff", base, diff, "--fail-on-new", "unoptimized", status=2)
    [method] = result["methods"]
    kinds = [site["kind"] for site in method["new"]]
    assert [kinds.count(kind) for kind in ("unoptimized", "allocation", "call")] == [1, 1, 1]
    assert result["other_tier"] == [] and not method.get("profile_only")
    assert jitrr.json("diff", diff, base, "--fail-on-new", "all")["different"] == 1


def test_callees_and_instantiations_of_one_side_are_no_misfit(jitrr, csharp):
    source = """using System.Runtime.CompilerServices; static class C {
        [MethodImpl(MethodImplOptions.NoInlining)] static T Same<T>(T x) => x;
        static object Use(string s) => %s; }"""
    uses = {"base": ("byte", "short", "long", "char", "ushort"), "diff": ("uint", "ulong", "float", "double", "sbyte")}
    calls = {"base": "s.Trim().Length", "diff": "s.LastIndexOf('x')"}
    sides = [
        csharp(source % " + ".join([calls[side], *(f"(int)Same(({each})1)" for each in types)]), library=True).path
        for side, types in uses.items()
    ]
    result = jitrr.json("diff", *sides, "--fail-on", 1000)
    assert result["alerts"] == result["renamed"] == result["only_base"] == result["only_diff"] == []
    assert result["compared"] == 3 and result["added"] == []


def test_a_recording_keeps_the_reason_without_its_path(jitrr, library, tmp_path):
    folder = tmp_path / "private folder"
    folder.mkdir()
    shutil.copy(library(PLAIN), folder)
    (folder / "Absent.dll").write_text("no assembly")
    [skipped] = jitrr.json("compile", "-o", tmp_path / "all.mch", folder / "L.dll")["skipped"]
    stored = (tmp_path / "all.mch").read_bytes()
    assert "private folder" in skipped["reason"]
    assert b"needs Absent, but ..." in stored and b"private folder" not in stored
