"""explain's text folds the framework's inlinees into the lines that call them."""

import re

import pytest

from support.explaining import by_name, line_of
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "explain" / "Folded.cs"


@pytest.fixture(scope="module")
def explain(jitrr, csharp, tmp_path_factory):
    # Its name is like those of the framework's assemblies.
    library = csharp(SOURCE, name="System.Folded", library=True, flags=["-debug:portable"]).path
    recording = tmp_path_factory.mktemp("folding") / "folded.mch"
    jitrr("compile", "-o", recording, library)

    def run(method, *options, symbols=("--symbols", library)):
        return jitrr.with_json("explain", *symbols, "--method", f"Folded:{method}", *options, recording)

    return run


def tree_of(result):
    return re.search(r"  Inlines and calls.*?\n(.*?)  Allocations", result.stdout, re.DOTALL)[1].splitlines()


def at(mark):
    return f"  Folded.cs:{line_of(mark, SOURCE)}"


def test_each_line_has_one_row_and_the_rows_account_for_every_inline(explain):
    result = explain("Read")
    rows = [row for row in tree_of(result) if row.lstrip().startswith("inlined")]
    expected = [
        rf"    inlined MemoryExtensions:Trim\(\S+\) and \d+ more{at('trims')}",
        rf"    inlined \S+:Slice, \S+:get_Item, \S+:Add and \d+ more{at('adds')}",
        rf"    inlined Folded:Twice\(int\){at('doubles')}",
        rf"      inlined Math:Max\(int,int\){at('takes the greater')}",
    ]
    assert re.fullmatch("\n".join(expected), "\n".join(rows))
    more = sum(map(int, re.findall(r"and (\d+) more", "".join(rows))))
    assert 6 + more == len(by_name(result.json)["Read"]["inlines"])
    assert "--all-inlines" in result.stdout


def test_the_calls_that_stay_in_the_framework_are_shown_unless_they_only_throw(explain):
    result = explain("Read")
    calls = by_name(result.json)["Read"]["calls"]
    rows = [row for row in tree_of(result) if not row.lstrip().startswith("inlined")]
    assert len(rows) == sum(not call["only_throws"] for call in calls) < len(calls)
    assert any(row.startswith("      direct call List`1[int]:AddWithResize(int)") for row in rows)


def test_all_inlines_shows_each_and_the_json_is_the_same(explain):
    result = explain("Read", "--all-inlines")
    method, text = by_name(result.json)["Read"], "\n".join(tree_of(result))
    assert len(re.findall(r"^ +inlined ", text, re.MULTILINE)) == len(method["inlines"])
    assert len(re.findall(r"^ +direct call ", text, re.MULTILINE)) == len(method["calls"])
    assert "--all-inlines" not in result.stdout
    assert result.json["methods"] == explain("Read").json["methods"]


def test_the_users_code_under_the_frameworks_is_shown(explain):
    folded, equals, call, reason = tree_of(explain("Compare"))
    assert re.fullmatch(rf"    inlined .*EqualityComparer`1\[Id\]:Equals.*{at('compares')}", folded)
    assert equals == "      inlined Id:Equals(Id)"
    assert call == f"        direct call Id:Same(int,int){at('calls Same')}"
    assert reason.lstrip().startswith("not inlined: ")


def test_without_symbols_the_methods_own_assembly_is_not_folded(explain):
    assert tree_of(explain("Read", symbols=()))[-2:] == [
        "    inlined Folded:Twice(int)",
        "      inlined Math:Max(int,int)",
    ]
