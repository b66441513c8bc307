"""The cause that jitrr diff gives is the true one."""

import json

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.paths import WORKLOADS
from support.recordings import record_command

SOURCE = WORKLOADS / "diff" / "Declared.cs"


@pytest.fixture(scope="module")
def builds(csharp):
    sources = (SOURCE, WORKLOADS / "common" / "Tiering.cs")
    return [csharp(*sources, flags=["-debug:portable", *more]) for more in ([], ["-define:AFTER"])]


@pytest.fixture(scope="module")
def compared(jitrr, builds, tmp_path_factory):
    folder = tmp_path_factory.mktemp("declared")
    result = jitrr.with_json("diff", *(build.path for build in builds), "-o", folder, "--fail-on-new", "all", status=2)
    result.sarif = json.loads((folder / "diff.sarif").read_text())["runs"][0]["results"]
    return result


def method(result, name):
    [found] = [each for each in result["methods"] if f":{name}(" in each["name"]]
    return found


def causes(result, name):
    return [cause["kind"] for cause in method(result, name)["causes"]]


def line_of(mark):
    [line] = [number for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith(f"// {mark}")]
    return line


def test_a_declaration_of_an_assembly_is_never_excused(compared):
    for name in ("Keep", "Read", "ReadSlowly"):
        assert causes(compared.json, name) == ["declarations"]
    assert compared.json["profile_only"] == 0
    assert {"cast", "store_check"} <= {site["kind"] for site in method(compared.json, "Keep")["new"]}


def test_a_declaration_is_not_the_profile_of_a_run(jitrr, builds):
    def record(build, *arguments):
        return record_command("declared", lambda _: [*build.command, *arguments], "--method", "Sieve:*")

    result = jitrr.json("diff", record(builds[0]), record(builds[1]), "--fail-on-new", "all", status=2)
    for name in ("Keep", "Read"):
        assert (method(result, name)["tier"], causes(result, name)) == ("Tier1", ["declarations"])
    jitrr("diff", record(builds[1]), record(builds[1], "again"), "--fail-on-new", "all")


@pytest.mark.parametrize(
    ("caller", "mark", "words"),
    [
        ("CallGrown", "grown", "the callee grew from 7 to "),
        ("CallMarked", "marked", "the callee is now marked not to be inlined"),
        ("CallForced", "forced", "the callee lost AggressiveInlining"),
        ("CallOpened", "opened", "the callee can now be overridden"),
        ("Handle", "handled", "the caller grew from "),
    ],
)
def test_a_lost_inline_names_the_edit_and_its_line(compared, caller, mark, words):
    [site] = [site for site in method(compared.json, caller)["new"] if site["kind"].endswith("call")]
    related, line = site["related"], line_of(mark)
    assert related["text"].startswith(words) and (related["file"], related["line"]) == (str(SOURCE), line)
    assert f"{related['text']}, at Declared.cs:{line}" in site["text"]
    [result] = [each for each in compared.sarif if each["partialFingerprints"]["jitrrSite/v1"] == site["id"]]
    # A pull request shows a result only on a line that it changes.
    places = [
        each["physicalLocation"]["region"]["startLine"] for each in result["locations"] + result["relatedLocations"]
    ]
    assert places == [line, site["line"]] and related["text"] in result["message"]["text"]


@pytest.mark.slow
def test_one_assembly_on_two_runtimes_has_no_change_of_its_own(jitrr, runtime):
    library = nuget.package("Newtonsoft.Json", "13.0.3") / "lib" / "net6.0" / "Newtonsoft.Json.dll"
    options = ("--base-runtime", "9.0.23", "--diff-runtime", runtime.version, "--method", "*.Converters.*", library)
    result = jitrr.json("diff", *options, env=fetched_runtimes("9.0.23"), status=2)
    assert any("DataTableConverter:WriteJson" in each["name"] for each in result["methods"])
    edited = [cause.get("method", "") for each in result["methods"] for cause in each["causes"]]
    assert [name for name in edited if name.startswith("Newtonsoft.")] == []


def test_an_edit_of_nothing_but_a_token_is_an_edit_of_the_il(jitrr, csharp):
    source = WORKLOADS / "diff" / "HiddenChanges.cs"
    sides = [csharp(source, library=True, flags=more).path for more in ([], ["-define:AFTER"])]
    result = jitrr.json("diff", *sides, status=2)
    assert len(result["methods"]) > 10
    kinds = {each["name"]: [cause["kind"] for cause in each["causes"]] for each in result["methods"]}
    assert {name: found for name, found in kinds.items() if found != ["il"]} == {}
