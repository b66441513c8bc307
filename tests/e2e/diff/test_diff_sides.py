"""What diff hands to its sides, and what it tells of them."""

import json
import re

import pytest

from support import container, five
from support.reports import files
from support.shop import build_shop

ECHO = 'System.IO.File.AppendAllText(args[0], System.Environment.GetEnvironmentVariable("DOTNET_Long") + "\\n");'


def test_a_long_option_reaches_the_command_whole(jitrr, csharp, tmp_path):
    value = "a\tb" + "x" * 2000
    seen = tmp_path / "seen.txt"
    jitrr("diff", "--no-sample", "--base-option", f"Long={value}", "--", *csharp(ECHO).command, seen, status=None)
    assert seen.read_text(encoding="utf-8").split("\n") == [value, "", ""]


def test_no_report_has_the_arguments_of_the_command(jitrr, csharp, tmp_path):
    command = [*csharp(ECHO).command, tmp_path / "seen.txt", "--password", "hunter2"]
    report = tmp_path / "report"
    result = jitrr("diff", "--no-sample", "-o", report, "--json", report / "all.json", "--", *command, status=None)
    written = files(report)
    assert {"summary.md", "index.html", "diff.sarif", "details.csv", "all.json"} <= set(written)
    for text in (*written.values(), result.stdout.encode()):
        assert b"hunter2" not in text and b"seen.txt" not in text
    assert json.loads(written["all.json"])["base"]["subject"] == f"{command[0]} {command[1]} ..."


def test_another_build_of_the_recorded_version_fails_a_gate(jitrr, runtime, tmp_path):
    contexts = five.contexts()
    for context in contexts:
        notes = context.notes
        notes.set_text(container.NOTE_JIT_BUILD_ID, "0123456789abcdef")
        context.notes = notes
    own, foreign = five.write(tmp_path), container.write(tmp_path / "foreign.mch", contexts)
    jitrr("diff", own, own, "--fail-on", 5)
    result = jitrr.json("diff", foreign, own, "--fail-on", 5, status=2)
    [alert] = result["alerts"]
    assert "made the base side is not at hand" in alert and f"another build of {runtime.version}" in alert


def test_help_does_not_promise_that_report_reads_its_json(jitrr, tmp_path):
    assert "jitrr report" not in " ".join(jitrr("diff", "--help").stdout.split())
    path = five.write(tmp_path)
    jitrr("diff", path, path, "--json", tmp_path / "diff.json")
    assert "a result of diff, which has no shards" in jitrr("report", tmp_path / "diff.json", status=255).stderr


LIBRARY = """
using System;
public static class Kit {
    public static object Sink;
    ABOVE
    public static void Boxes(int x, bool twice) { BEFORE Sink = x; if (twice) Console.WriteLine((object)(x + 1)); }
    public static Func<int, object>[] Lambdas() => [x => x, x => x + 1];
}
"""


@pytest.fixture
def boxes_of(jitrr, csharp, tmp_path):
    def find(above="", before=""):
        source = LIBRARY.replace("ABOVE", above).replace("BEFORE", before)
        jitrr("compile", "-o", tmp_path / "kit.mch", csharp(source, name="Kit", library=True).path)
        methods = jitrr.json("explain", "--method", "*Boxes*", "--method", "*<Lambdas>*", tmp_path / "kit.mch")
        return [site for method in methods["methods"] for site in method["allocations"] if site["form"] == "box"]

    return find


@pytest.mark.slow
def test_each_site_has_its_own_id_which_survives_edits_elsewhere(boxes_of):
    plain = boxes_of()
    edited = boxes_of("public static Action Other() => () => Sink = 1.5;", "x *= 3; Sink = new byte[x];")
    ids = sorted(site["id"] for site in plain)
    assert len(set(ids)) == len(ids) == 4 and all(re.fullmatch("[0-9a-f]{16}", each) for each in ids)
    assert sorted(site["id"] for site in edited) == ids
    assert {(site["method"], site["il_offset"]) for site in edited} != {
        (site["method"], site["il_offset"]) for site in plain
    }


@pytest.mark.slow
def test_a_new_site_has_one_id_in_diff_in_sarif_and_in_explain(jitrr, tmp_path):
    result = jitrr.json("diff", build_shop(), build_shop(after=True), "-o", tmp_path, "--keep-recordings", status=2)
    [run] = json.loads((tmp_path / "diff.sarif").read_text(encoding="utf-8"))["runs"]
    ids = [site["id"] for site in result["sites"]]
    assert ids and [each["partialFingerprints"]["jitrrSite/v1"] for each in run["results"]] == ids
    methods = jitrr.json("explain", tmp_path / "diff.mch")["methods"]
    kinds = ("calls", "allocations", "range_checks", "costs")
    assert set(ids) <= {site["id"] for method in methods for kind in kinds for site in method[kind]}


ENTERED_BY_OSR = """public static class Summing {
    public static object Last;
    static void Repeat() { for (int i = 0; i < 3; i++) Last = new int[i]; }
    public static int Main() {
        long total = 0;
#if AFTER
        Last = total;
        Repeat();
        for (short i = 0; i < 3; i++)
            Last = i;
#endif
        for (int i = 0; i < 1000000; i++) {
            total += i % 7;
#if AFTER
            total += ((System.DayOfWeek)i).HasFlag(System.DayOfWeek.Monday) ? 1 : 0; // boxes only in Tier0
#endif
        }
#if AFTER
        Last = (byte)total;
#endif
        return total > 0 ? 0 : 1;
    }
}"""


def test_each_part_of_an_osr_method_is_compared_once_in_its_best_code(jitrr, csharp, tmp_path):
    sides = [tmp_path / name for name in ("base.mch", "diff.mch")]
    for path, more in zip(sides, ([], ["-define:AFTER"]), strict=True):
        jitrr("collect", "-o", path, "--method", "Summing:*", "--", *csharp(ENTERED_BY_OSR, flags=more).command)
    result = jitrr.json("diff", *sides, "--fail-on-new", "allocation", status=2)
    new = [
        (site["type"], method["tier"] == "Tier1-OSR")
        for method in result["methods"]
        for site in method["new"]
        if site["kind"] == "allocation"
    ]
    assert sorted(new) == [("System.Byte", True), ("System.Int16", False), ("System.Int64", False), ("int[]", False)]


TIERING = """using System.Runtime.CompilerServices;
public static class Tiering {
    public static object Last;
    static int Twice(int x) => 2 * x;
    static void Keep(int x) { }
    static void Box(int x) => Last = x;
#if AFTER
    [MethodImpl(8)] static void Edited(int x) => Box(x);
#else
    [MethodImpl(8)] static void Edited(int x) => Keep(x);
#endif
    [MethodImpl(8)] static int Steady(int x) => Twice(x);
    [MethodImpl(8)] static long Loops(int first, int second) {
        long total = 0;
        for (int i = 0; i < first; i++) total += Heavy(i);
        for (int i = 0; i < second; i++) total += Twice(i);
#if AFTER
        Last = (short)total;
#endif
        return total;
    }
    [MethodImpl(8)] static int Heavy(int x) { Last = x < 0 ? new byte[-x] : null; return x % 7; }
    public static void Main(string[] args) {
        Edited(1);
        Steady(1);
        Loops(args[0] == "first" ? 1000000 : 1, args[0] == "first" ? 1 : 1000000);
    }
}"""


@pytest.fixture(scope="module")
def tiered(jitrr, csharp, tmp_path_factory):
    """Runs whose OSR code starts in the second loop and in the first, and one without tiers."""

    def record(loop, *flags, **env):
        path = tmp_path_factory.mktemp("tiered") / "run.mch"
        program = csharp(TIERING, name="app", flags=list(flags))
        jitrr("collect", "-o", path, "--method", "Tiering:*", "--", *program.command, loop, env=env)
        return path

    return record("second"), record("first", "-define:AFTER"), record("first", "-define:AFTER", DOTNET_TC_QuickJit=0)


def test_osr_code_from_different_loops_gives_way_to_the_unoptimised_code(jitrr, tiered):
    result = jitrr.json("diff", *tiered[:2], "--method", "Tiering:Loops", "--fail-on-new", "all", status=2)
    [method] = result["methods"]
    assert "Tier0" in method["tier"] and [each["diff_tier"] for each in result["other_tier"]] == ["Tier1-OSR"]
    assert [site["type"] for site in method["new"] if site["kind"] != "write_barrier"] == ["System.Int16"]


def test_a_method_at_another_tier_fails_a_gate_if_it_changed(jitrr, tiered):
    def alerts(name):
        result = jitrr.json("diff", tiered[0], tiered[2], "--method", f"Tiering:{name}", status=None)
        assert len(result["other_tier"]) == 1
        return [alert for alert in result["alerts"] if "changed method has another tier" in str(alert)]

    assert "Tiering:Edited" in str(alerts("Edited")) and alerts("Steady") == []
