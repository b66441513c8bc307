"""Which casts, copies, checks and other costs jitrr diff calls new."""

import json

import pytest

from support.collecting import fetched_runtimes
from support.dotnet import RELEASES, compile_csharp
from support.explaining import by_name
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "diff" / "CostChanges.cs"
GATE = ("--fail-on-new", "all")
SAVES_REFERENCES = """
public struct Cursor { public string Text; public object Owner; public int At, Depth; }
public struct Six { public object A, B, C, D, E, F; }
public static class Walk {
    public static void Save(in Cursor from, out Cursor to) => to = from;
    public static void SaveAll(in Six from, out Six to) => to = from;
}
"""


def sides(runtime=None):
    return [
        compile_csharp(SOURCE, library=True, runtime=runtime, flags=["-debug:portable", *flags]).path
        for flags in ([], ["-define:AFTER"])
    ]


def marked():
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    return sorted((line.split()[-1], number) for number, line in lines if " // new " in line)


def counted(result):
    sites = [site for method in result["methods"] for site in method["new"]]
    return sorted((site["kind"], site["line"]) for site in sites if site["how_often"] in {"every_call", "in_loop"})


@pytest.fixture(scope="module")
def changed(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("costs")
    result = jitrr.with_json("diff", *sides(), "-o", folder, *GATE, status=2)
    result.folder, result.methods = folder, by_name(result.json)
    return result


def test_each_cost_is_new_on_its_line_and_no_other(changed):
    assert counted(changed.json) == marked()
    assert sum(changed.json["new_sites"].values()) == len(marked())


@pytest.mark.slow
@pytest.mark.parametrize("major", RELEASES)
def test_other_runtimes_find_the_same(jitrr, other_runtime, major):
    options = ("--runtime", RELEASES[major], *sides(other_runtime(major)), *GATE)
    assert counted(jitrr.json("diff", *options, env=fetched_runtimes(RELEASES[major]), status=2)) == marked()


def test_a_cost_says_what_it_is(changed):
    def new(name, *keys):
        return [tuple(site.get(key) for key in keys) for site in changed.methods[name]["new"]]

    assert new("Keep", "text", "helper", "how_often") == [
        ("cast to Node", "ISINSTANCEOFCLASS", "in_loop"),
        ("array store check", "ARRADDR_ST", "in_loop"),
    ]
    assert new("Copy", "bytes") + new("CopyMore", "bytes") + new("Scratch", "bytes") == [(80,), (160,), (1024,)]
    assert new("Scale", "text") == [("zeroing of 40 bytes in the prolog",)]
    assert new("IntoLoop", "text") == [("allocation of byte[], moved into a loop",)]
    assert new("CheckIntoLoop", "text") == [("range check, moved into a loop",)]
    assert changed.methods["IntoLoop"]["gone"] == []


def test_harmless_edits_change_the_code_and_pass(jitrr):
    result = jitrr.json("diff", *sides(), "--method", "Harmless:*", *GATE)
    regrouped = {"SplitsCopy", "JoinsZeroing", "CopiesWhole", "ZeroesWhole", "CopiesLittleMore", "InlinesZeroing"}
    split = {"StoresInArms", "AllocatesInArms", "DividesInArmsOfLoop"}
    assert {"GainsSealed", "OtherBarrier", "ZeroesLess", "IsCloned", *regrouped, *split} < set(by_name(result))


def test_a_gate_fails_only_for_its_kinds(jitrr):
    jitrr("diff", *sides(), "--method", "Worse:Digit", "--fail-on-new", "cast,Struct-Copy,allocation")
    jitrr("diff", *sides(), "--method", "Worse:Digit", "--fail-on-new", "division", status=2)
    assert "generic_lookup" in jitrr("diff", *sides(), "--fail-on-new", "casts", status=64).stderr


def test_what_runs_once_comes_last_and_is_only_a_note(changed):
    [site] = changed.methods["ReadsInitializedField"]["new"]
    assert (site["kind"], site["how_often"], site["type"]) == ("class_init", "once", "Harmless+Table")
    assert changed.json["sites"][-1]["id"] == site["id"]
    results = json.loads((changed.folder / "diff.sarif").read_text())["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error"] * len(marked()) + ["note"]
    assert "(runs once)" in results[-1]["message"]["text"]


@pytest.mark.slow
def test_a_copy_with_other_barriers_is_not_new_and_its_helpers_are_named(jitrr, other_runtime):
    library = compile_csharp(SAVES_REFERENCES, library=True, runtime=other_runtime("8")).path
    env = fetched_runtimes(RELEASES["8"], RELEASES["11"])
    for base, diff, helpers in (("8", "11", ("ASSIGN_BYREF", "CHECKED_ASSIGN_REF")), ("11", "8", None)):
        runtimes = ("--base-runtime", RELEASES[base], "--diff-runtime", RELEASES[diff])
        result = jitrr.with_json("diff", *runtimes, library, *GATE, env=env)
        methods = by_name(result.json)
        assert methods["Save"]["new"] == methods["SaveAll"]["new"] == []
        if helpers:
            assert (*methods["Save"]["gone_helpers"], *methods["Save"]["new_helpers"]) == helpers
            assert "calls CHECKED_ASSIGN_REF in place of ASSIGN_BYREF" in result.stdout
