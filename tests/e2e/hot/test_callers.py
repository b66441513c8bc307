"""Samples count for the calls that led to them."""

import re

import pytest

from support import container, stacks
from support.explaining import by_name, line_of
from support.paths import WORKLOADS
from support.reports import STORED_SAMPLES

COSTS = WORKLOADS / "sampling" / "Costs.cs"
STEADY = stacks.OPTIMIZED
TURN = 120
# The inner calls run in another tier than the outer, and their time is all in the framework.
NEST = """static class Nested {
    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    static void Nest(int spins) {
        if (spins > 0) System.Threading.Thread.SpinWait(spins);
        else for (Turn turn = new(400); turn.Lasts();) Nest(SPINS);
    }
    static void Main() => Nest(0);
}"""
pytestmark = pytest.mark.slow


@pytest.fixture
def runtime_of(runtime, other_runtime):
    return lambda version: None if version == "10" else other_runtime(version)


@pytest.fixture(scope="module")
def costs(csharp):
    return csharp(COSTS, stacks.TURN, flags=["-debug:portable"])


@pytest.fixture(scope="module")
def helped(jitrr, costs, tmp_path_factory):
    """Half of it allocates, a quarter casts, and the rest is arithmetic."""
    path = tmp_path_factory.mktemp("helped") / "run.mch"
    jitrr("collect", "--sample", "-o", path, "--", *costs.command, 1200, 600, 600, 0, env=STEADY)
    return path


@pytest.fixture(scope="module")
def brief_runs(jitrr, costs, tmp_path_factory):
    paths = [tmp_path_factory.mktemp("brief") / "run.mch" for _ in range(2)]
    for path in paths:
        jitrr("collect", "--sample", "-o", path, "--", *costs.command, 300, 0, 100, 0, env=STEADY)
    return paths


@pytest.fixture(scope="module")
def edited(jitrr, csharp, tmp_path_factory):
    after, path = csharp(COSTS, stacks.TURN, flags=["-define:AFTER"]), tmp_path_factory.mktemp("edited") / "run.mch"
    jitrr("collect", "--sample", "-o", path, "--", *after.command, 300, 0, 100, 0, env=STEADY)
    return path


def time_of(it):
    return it["samples"] + it["callee_samples"]


def ranked_sites(method):
    sites = [site for key in ("calls", "allocations", "range_checks", "costs") for site in method[key]]
    return sorted(sites, key=time_of, reverse=True)


@pytest.mark.parametrize("env", [stacks.OPTIMIZED, stacks.UNOPTIMIZED], ids=["optimized", "unoptimized"])
@pytest.mark.parametrize("version", ["8", "9", "10", "11"])
def test_every_kind_of_frame_leads_to_its_true_caller(jitrr, csharp, runtime_of, tmp_path, version, env):
    program = csharp(*stacks.STACKS, runtime=runtime_of(version))
    jitrr("collect", "--sample=manual", "-o", tmp_path / "run.mch", "--", *program.command, TURN, env=env)
    ranking = jitrr.json("hot", tmp_path / "run.mch")
    stacks.check_stacks(ranking, TURN)
    assert stacks.totals(ranking)["LengthOf"] > 0
    replaced = [it for it in ranking["methods"] if it["tier"].endswith("OSR") and stacks.own_name(it) == "Replaced"]
    assert any(it["callers"] for it in replaced) == (env is stacks.UNOPTIMIZED)


def test_a_method_that_is_not_recorded_is_passed_over(jitrr, csharp, tmp_path):
    chosen = ("--method", "Stacks:Frameless", "--method", "Stacks:Main")
    command = csharp(*stacks.STACKS).command
    jitrr("collect", "--sample=manual", *chosen, "-o", tmp_path / "run.mch", "--", *command, 60, env=STEADY)
    methods = by_name(jitrr.json("hot", tmp_path / "run.mch"))
    frameless = methods["Frameless"]
    assert frameless["outside_samples"] == frameless["total_samples"] - frameless["samples"] > 0
    assert [stacks.own_name(caller) for caller in frameless["callers"]] == ["Main"]


@pytest.mark.parametrize("version", ["8", "9", "11"])
def test_stressful_runs_end_normally(jitrr, csharp, runtime_of, tmp_path, version):
    stress = csharp(WORKLOADS / "sampling" / "Stress.cs", runtime=runtime_of(version))
    for number in range(3):
        result = jitrr("collect", "--sample", "-o", tmp_path / f"{number}.mch", "--", *stress.command)
        assert result.stdout == "0 sleeps interrupted\n"
    assert sum(it["outside_samples"] for it in jitrr.json("hot", tmp_path)["methods"]) > 0


def test_an_allocation_and_a_cast_have_the_time_of_their_helpers(jitrr, costs, helped):
    explained = jitrr.json("explain", "--symbols", costs.path, helped)
    work, whole = by_name(explained)["Work"], explained["time"]["samples"]
    allocation, cast = ranked_sites(work)[:2]
    assert (allocation["line"], cast["line"]) == (line_of("allocation", COSTS), line_of("cast", COSTS))
    # The loops around them have the rest of their turns.
    assert 0.4 < time_of(allocation) / whole < 0.6
    assert 0.12 < time_of(cast) / whole < 0.32
    assert sum(map(time_of, work["sampled_instructions"])) == work["total_samples"] > 0.85 * whole
    assert sum(caller["samples"] for caller in work["callers"]) > 0.9 * work["total_samples"]


def test_an_overview_starts_with_all_the_time_and_then_the_hottest_lines(jitrr, costs, helped, tmp_path):
    totals = jitrr("hot", helped).stdout.split("\n\n")[0]
    result = jitrr.with_json("explain", "--symbols", costs.path, "-o", tmp_path, helped)
    assert result.stdout.startswith(totals + "\n\nHottest lines")
    time = result.json["time"]
    assert time["text"] == totals.splitlines()
    assert sum(time[part] for part in ("recorded", "unrecorded", "precompiled", "native")) == time["samples"]
    # Main's lines lead to all of it, and no sample is told twice.
    assert time["lines"][0]["line"] == line_of("allocation", COSTS)
    assert 0.9 * time["samples"] < sum(map(time_of, time["lines"])) <= time["samples"]
    assert re.search(rf"source:\n +\d\d\.\d%  Costs.cs:{line_of('allocation', COSTS)}  last = new", result.stdout)
    assert result.stdout.index("\nAllocations, in hot") < result.stdout.index("\nOther costs, in hot")


def test_callers_are_named_though_they_were_not_chosen(jitrr, helped):
    work = by_name(jitrr.json("hot", helped))["Work"]
    result = jitrr.with_json("explain", "--method", "Costs:Work", helped)
    assert result.json["methods"][0]["callers"] == work["callers"]
    assert f"With what it calls: {work['total_samples']:,} samples" in result.stdout
    called = rf"alled by Costs\+<>c:<Main>\w+ \(-c {work['callers'][0]['context']}\)"
    assert re.search(called, result.stdout)
    assert re.search(rf"by the method that called it:\n.*\n.* Costs:Work\(.*\n +c{called}", jitrr("hot", helped).stdout)


def test_a_division_is_ranked_above_its_range_check(jitrr, costs, tmp_path):
    jitrr("collect", "--sample", "-o", tmp_path / "run.mch", "--", *costs.command, 0, 0, 0, 1000, env=STEADY)
    divide = by_name(jitrr.json("explain", "--symbols", costs.path, tmp_path / "run.mch"))["Divide"]
    (check,), first = divide["range_checks"], ranked_sites(divide)[0]
    assert (first.get("kind"), first["line"]) == ("division", line_of("division", COSTS))
    assert first["samples"] > check["samples"]


def calls_in(ranking):
    work = by_name(ranking)["Work"]
    return [work["total_samples"], work["outside_samples"], sum(caller["samples"] for caller in work["callers"])]


@pytest.mark.parametrize("dedup", ["-dedup", "--loose"])
def test_calls_add_up_and_count_once(jitrr, mcs, brief_runs, tmp_path, dedup):
    first, second = (calls_in(jitrr.json("hot", path)) for path in brief_runs)
    assert min(first + second) > 0
    merged, thin = tmp_path / "merged.mch", tmp_path / "thin.mch"
    mcs("merge", merged, *brief_runs, brief_runs[0], dedup)
    mcs("strip", merged, thin)
    for inputs in ([merged], [thin], brief_runs, [merged, *brief_runs]):
        assert calls_in(jitrr.json("hot", *inputs)) == [a + b for a, b in zip(first, second, strict=True)]
    # A duplicate by name may have other code, so its offsets are not used.
    methods = jitrr.json("explain", "--method", "Costs:Work", merged)["methods"]
    placed = sum(time_of(it) for method in methods for it in method["sampled_instructions"])
    assert placed == (first[0] + second[0] if dedup == "-dedup" else first[0])


def test_mcs_knows_the_calls(jitrr, mcs, brief_runs):
    work = by_name(jitrr.json("hot", brief_runs[0]))["Work"]
    counts = re.findall(r"under the call .* no context: (\d+)", mcs("dump", work["context"], brief_runs[0]).stdout)
    assert sum(map(int, counts)) == work["outside_samples"]
    assert "newer jitrr" not in mcs("disclose", brief_runs[0]).stdout


def test_diff_gives_the_samples_of_each_side(jitrr, helped, brief_runs, edited):
    changed = by_name(jitrr.json("hot", edited))["Work"]
    for base, is_noise in ((helped, False), (brief_runs[0], True)):
        result = jitrr.with_json("diff", base, edited, status=None)
        work, before = by_name(result.json)["Work"], by_name(jitrr.json("hot", base))["Work"]
        for key in ("samples", "total_samples"):
            assert (work[f"base_{key}"], work[f"diff_{key}"]) == (before[key], changed[key])
        assert work["within_noise"] == is_noise
        change = "within noise" if is_noise else r"-\d\d%"
        assert re.search(
            rf"{before['total_samples']:,} to {changed['total_samples']} \({change}\).*Work", result.stdout
        )
        assert f"the whole run go from {result.json['base_samples']:,} to" in result.stdout


def with_notes_changed(source, target, change):
    contexts = container.read(source)
    for context in contexts:
        notes = context.notes
        change(notes)
        context.notes = notes
    return container.write(target, contexts)


def test_diff_compares_cpu_time_when_the_intervals_differ(jitrr, brief_runs, edited, tmp_path):
    def lengthen_interval(notes):
        entries = STORED_SAMPLES.iter_unpack(notes.sections.get(container.NOTE_SAMPLES, b""))
        notes.sections[container.NOTE_SAMPLES] = b"".join(STORED_SAMPLES.pack(*it[:-1], 10 * it[-1]) for it in entries)

    base = with_notes_changed(brief_runs[0], tmp_path / "base.mch", lengthen_interval)
    result = jitrr.with_json("diff", base, edited, status=2)
    assert not by_name(result.json)["Work"]["within_noise"]
    assert re.search(r"\(-[89]\d%\).*Work", result.stdout)
    assert f"A sample is {jitrr.json('hot', base)['interval_ms']:.1f} ms in the base" in result.stdout


def test_diff_compares_no_totals_with_a_recording_that_has_no_callers(jitrr, brief_runs, edited, tmp_path):
    def make_older(notes):
        notes.format_version = 2
        notes.sections.pop(container.NOTE_SAMPLED_CALLS, None)

    result = jitrr.with_json(
        "diff", with_notes_changed(brief_runs[0], tmp_path / "old.mch", make_older), edited, status=2
    )
    assert {key for key in by_name(result.json)["Work"] if "samples" in key or "noise" in key} == {
        "samples",
        "base_samples",
        "diff_samples",
    }
    assert "the whole run go from" in result.stdout
    assert "With callees" not in result.stdout


def test_diff_counts_a_recursion_through_tiers_once_and_finds_it_hot_for_its_callees(jitrr, csharp, tmp_path):
    paths = {spins: tmp_path / f"{spins}.mch" for spins in (100, 101)}
    # The outer call goes on in OSR code at once, and the inner ones stay at Tier0 whatever the load.
    env = {"DOTNET_TC_CallCounting": 0, "DOTNET_OSR_HitLimit": 1}
    for spins, path in paths.items():
        program = csharp(NEST.replace("SPINS", str(spins)), stacks.TURN, name="nested")
        jitrr("collect", "--sample", "--assembly", "nested", "-o", path, "--", *program.command, env=env)
    nests = [it for it in jitrr.json("diff", *paths.values(), status=2)["methods"] if stacks.own_name(it) == "Nest"]
    main = by_name(jitrr.json("hot", paths[100]))["Main"]
    assert main["total_samples"] / 2 < sum(it["base_total_samples"] for it in nests) < 1.2 * main["total_samples"]
    assert any(it["hot"] for it in nests)
