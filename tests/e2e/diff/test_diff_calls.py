"""What diff and explain find behind calls, and how often they say that it runs, against what the program allocates."""

import re

import pytest

from support.collecting import fetched_runtimes
from support.dotnet import RELEASES, compile_csharp, stock_runtime
from support.explaining import by_name
from support.paths import WORKLOADS
from support.programs import run

SOURCE = WORKLOADS / "diff" / "Calls.cs"
OFTEN = {"every_call", "in_loop"}
# Its code and its callee's are compared, so the finding stands in the callee.
TOLD_IN = {"StructLosesHash": "Hash[Point]"}


def sides(runtime=None):
    flags = ["-debug:portable", "-warn:0"]
    sources = SOURCE, SOURCE.with_name("Ways.cs"), SOURCE.with_name("Chains.cs")
    return [compile_csharp(*sources, runtime=runtime, flags=flags + more).path for more in ([], ["-define:AFTER"])]


def allocates_more(runtime, base, diff):
    def measure(program):
        output = run(runtime.host, program, env={"DOTNET_TieredCompilation": 0, "DOTNET_ReadyToRun": 0}).stdout
        return {name: int(size) for name, size in map(str.split, output.splitlines())}

    before, after = measure(base), measure(diff)
    return {TOLD_IN.get(name, name) for name in after if after[name] > before[name]}


def own_name(method):
    state_machine = re.search(r"<(\w+)Async>d__", method["name"])
    return state_machine[1] if state_machine else method["name"].split(":")[1].split("(")[0]


def allocations(sites, how_often=OFTEN):
    return [site for site in sites if site["kind"] == "allocation" and site["how_often"] in how_often]


def failing(result):
    return {own_name(method) for method in result["methods"] if allocations(method["new"])} - {".ctor"}


@pytest.fixture(scope="module")
def changed(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    result = jitrr.with_json(
        "diff", *sides(), "-o", folder, "--keep-recordings", "--fail-on-new", "allocation", status=2
    )
    result.folder, result.methods = folder, {own_name(method): method for method in result.json["methods"]}
    return result


@pytest.fixture(scope="module")
def explained(jitrr, changed):
    return by_name(jitrr.json("explain", "--symbols", sides()[1], "--method", "Cases:*", changed.folder / "diff.mch"))


def test_the_gate_fails_exactly_what_allocates_more(changed):
    assert failing(changed.json) == allocates_more(stock_runtime(), *sides())


@pytest.mark.slow
@pytest.mark.parametrize("major", RELEASES)
def test_so_it_does_on_other_runtimes(jitrr, other_runtime, major):
    runtime = other_runtime(major)
    options = ("--runtime", runtime.version, *sides(runtime))
    result = jitrr.json("diff", *options, env=fetched_runtimes(runtime.version), status=2)
    assert failing(result) == allocates_more(runtime, *sides(runtime))


def test_a_finding_in_a_callee_stands_on_the_line_of_the_call(changed):
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marked = [(*found.groups(), at) for at, line in lines if (found := re.search(r" (\w+)\(\) =>.*; // (\S+)$", line))]
    assert len(marked) > 10
    for name, callee, number in marked:
        site = allocations(changed.methods[name]["new"])[0]
        assert (site["line"], site["file"]) == (number, str(SOURCE)), name
        assert callee in site["through"][0] and callee in site["text"].split(", through ")[1], name


def test_a_site_that_runs_more_often_says_so(changed):
    def endings(name):
        return {site["text"].rsplit(", ", 1)[1] for site in allocations(changed.methods[name]["new"])}

    assert endings("CallMovesIntoLoop") == endings("FrameworkCallMovesIntoLoop") == {"moved into a loop"}
    assert (
        endings("Captures")
        == endings("LosesItsCache")
        == endings("LeavesItsTestAndIsExtracted")
        == {"now on every call"}
    )
    assert endings("LeavesOuterTest") == {"now behind fewer tests"}
    assert endings("LoopGrows") == {"in more rounds of a loop"}


def test_of_two_calls_the_one_that_left_its_test_is_told_of(changed):
    [site] = allocations(changed.methods["FirstCallLeavesItsTest"]["new"])
    assert SOURCE.with_name("Ways.cs").read_text().splitlines()[site["line"] - 1].endswith("// has left its test")


def test_what_runs_rarely_is_listed_as_such(changed):
    def rarity(name):
        return {site["how_often"] for site in changed.methods[name]["new"] if site["kind"] == "allocation"}

    for name in ("CachedLambda", "LazyField", "LazyThroughCall", "FillsCache", ".cctor"):
        assert rarity(name) == {"once"}, name
    for name in ("AddsToList", "Rents", "TakesFromStack", "GrowsBuffer", "GrowsToCapacity", "FallsBackToHeap"):
        assert rarity(name) == {"sometimes"}, name


def test_keeping_an_awaiter_is_a_cost_of_waiting(changed):
    [body] = [method for method in changed.json["methods"] if "<AwaitsOnceMoreAsync>" in method["name"]]
    assert {site["how_often"] for site in body["new"] if site["kind"] == "write_barrier"} == {"sometimes"}


def test_code_that_only_moved_has_no_new_site_of_any_kind(changed):
    for name in ("Extracted", "InlinedByHand"):
        assert changed.methods[name]["new"] == changed.methods[name]["gone"] == [], name


def test_one_cause_is_one_finding_and_a_new_method_has_its_sites(changed):
    [finding] = [site for site in changed.json["sites"] if "Cases:Scratch" in site["text"]]
    assert set(finding["contexts"]) == {
        changed.methods[name]["context"] for name in ("CallsNewHelper", "CallsNewHelperToo")
    }
    [scratch] = [method for method in changed.json["added"] if own_name(method) == "Scratch"]
    assert [site["text"] for site in scratch["sites"]] == ["allocation of byte[]"]
    assert "Sites of new methods" in changed.stdout


def test_the_same_code_differs_when_its_callee_does(changed):
    method = changed.methods["KeyLosesEquality"]
    assert method["base_bytes"] == method["diff_bytes"]
    assert [(site["type"], site["form"]) for site in allocations(method["new"])] == [("Key", "box")]
    assert [cause["kind"] for cause in method["causes"]] == ["callee"]


def test_a_new_indirect_call_is_listed_as_not_followed(changed):
    [call] = changed.methods["CallsInterface"]["unfollowed"]
    assert (call["dispatch"], call["callee"].split("(")[0]) == ("interface", "System.IFormattable:ToString")
    assert re.search(r"Not followed: \d+ new calls?, which may allocate", changed.stdout)


def test_a_filter_leaves_the_verdict_on_a_method_alone(jitrr):
    result = jitrr.json("diff", *sides(), "--method", "Cases:StructLosesHash", "--fail-on-new", "allocation", status=2)
    [method] = result["methods"]
    assert [site["type"] for site in allocations(method["new"])] == ["Point"]


def test_explain_gives_what_calls_reach(explained):
    [reached] = explained["Substring"]["reached_allocations"]
    assert (reached["type"], reached["how_often"]) == ("System.String", "every_call")
    assert reached["through"][0].startswith("System.String:Substring(")
    assert [site["how_often"] for site in explained["AddsToList"]["reached_allocations"]] == ["sometimes"]
    assert [site["how_often"] for site in explained["CallMovesIntoLoop"]["reached_allocations"]][0] == "in_loop"
    assert [site["dispatch"] for site in explained["CallsInterface"]["unfollowed"]] == ["interface"]


def test_explain_says_none_only_where_it_looked(jitrr, changed, tmp_path):
    def text(method, recording):
        return jitrr("explain", "--method", f"Cases:{method}", recording).stdout

    followed, plain = changed.folder / "diff.mch", tmp_path / "plain.mch"
    jitrr("compile", "-o", plain, "--method", "Cases:Lower", sides()[1])
    assert "string System.String, through String:ToLowerInvariant" in text("Lower", followed)
    assert "Allocations: none" in text("Keep", followed)
    for unseen in (text("Lower", plain), text("CallsInterface", followed)):
        assert "Allocations: 0 found, but not every call was followed" in unseen and "Not followed: " in unseen


def test_explain_leaves_out_mere_callees_unless_they_are_asked_for(jitrr, changed):
    def classes(*options):
        return {
            method["name"].split(":")[0]
            for method in jitrr.json("explain", *options, changed.folder / "base.mch")["methods"]
        }

    assert "Cases" in classes() and "System.String" not in classes()
    assert classes("--method", "System.String:Substring") == {"System.String"}


def test_a_chain_of_calls_is_followed_to_its_end_however_long(jitrr):
    # Past some depth, all that is left is explained at once.
    depth = 300
    steps = "".join(f"[MethodImpl(8)] static int M{n}(int x) => M{n + 1}(x) + 1;" for n in range(1, depth))
    last = f"[MethodImpl(8)] static int M{depth}(int x) {{ Kept = x; return x; }}"
    source = "using System.Runtime.CompilerServices; public class Deep { public static object Kept; %s }"
    base, diff = (
        compile_csharp(
            source % f"public static int M0(int x) => {body}; {steps} {last}", name="Deep", library=True
        ).path
        for body in ("x", "M1(x)")
    )
    chain = [f"M{n}" for n in range(1, depth + 1)]
    [method] = jitrr.json("diff", base, diff, status=2)["methods"]
    [found] = allocations(method["new"])
    [violation] = jitrr.json("check", "--forbid", "allocation", "--method", "Deep:M0", diff, status=2)["violations"]
    for site in (found, violation):
        assert [re.search(r":(\w+)", name)[1] for name in site["through"]] == chain
