"""collect --sample and jitrr hot."""

import json
import re
import signal
import struct
from collections import Counter

import pytest

from support import container
from support.collecting import env_variables
from support.paths import ROOT, WORKLOADS
from support.programs import run
from support.stacks import SAMPLED

HEAVY, LIGHT, OUTSIDE = (f"Work:Spin[Work+{kind}](ulong):ulong" for kind in ("Heavy", "Light", "Outside"))
NO_TIERING = {"DOTNET_TieredCompilation": "0"}


@pytest.fixture(scope="module")
def sampled(csharp):
    return csharp(*SAMPLED).command


@pytest.fixture(scope="module")
def brief_runs(jitrr, sampled, tmp_path_factory):
    paths = [tmp_path_factory.mktemp("sampled") / "run.mch" for _ in range(2)]
    for path in paths:
        jitrr("collect", "--sample", "-o", path, "--", *sampled, "brief", env=NO_TIERING)
    return paths


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sampled.mch"


def by_name(ranking):
    counts = Counter()
    for method in ranking["methods"]:
        counts[method["name"]] += method["samples"]
    return counts


def milliseconds_in(ranking, name):
    return by_name(ranking)[name] * ranking["interval_ms"]


@pytest.mark.parametrize("tiering", ["1", "0"])
def test_samples_follow_the_work(jitrr, sampled, path, tiering):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "ratio", env={"DOTNET_TieredCompilation": tiering})
    ranking = jitrr.json("hot", path)
    counts = by_name(ranking)
    assert 2.3 <= counts[HEAVY] / counts[LIGHT] <= 3.9
    assert ranking["samples"] == counts.total() + ranking["precompiled"] + ranking["native"]
    assert 1 <= ranking["interval_ms"] <= 10
    tiers = {method["tier"] for method in ranking["methods"] if method["name"] == HEAVY}
    assert (tiers == {"FullOpts"}) if tiering == "0" else (len(tiers) > 1)

    listing = jitrr("disasm", "--hot", "1", path).stdout
    assert listing.count("; Assembly listing for method ") == 1
    assert f"; Assembly listing for method {HEAVY}" in listing


def test_a_benchmark_brackets_a_region(jitrr, sampled, path):
    result = jitrr("collect", "--sample=manual", "-o", path, "--", *sampled, "bracket")
    assert result.stdout == "1\n1\n"
    counts = by_name(jitrr.json("hot", path))
    assert counts[HEAVY] > 0
    assert counts[OUTSIDE] == 0


def test_brackets_do_nothing_without_the_sampler(jitrr, sampled, path):
    assert jitrr("collect", "-o", path, "--", *sampled, "bracket").stdout == "0\n0\n"


def test_a_region_that_never_starts_is_explained(jitrr, sampled, path):
    jitrr("collect", "--sample=manual", "-o", path, "--", *sampled, "brief")
    result = jitrr.with_json("hot", path)
    assert (result.json["samples"], result.json["methods"]) == (0, [])
    assert "jitrr_sample_start" in result.stderr


def test_a_new_thread_is_sampled(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "thread")
    assert milliseconds_in(jitrr.json("hot", path), HEAVY) > 200


def test_threads_that_end_leave_no_signal_stacks_behind(jitrr, sampled, path):
    result = jitrr("collect", "--sample", "-o", path, "--", *sampled, "threads", env=NO_TIERING)
    before, after = map(int, result.stdout.split())
    # Each of the 500 would leave two mappings, and Linux allows a process some 65,000.
    assert after - before < 250


def test_precompiled_code_counts_as_such(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "precompiled", env=NO_TIERING)
    result = jitrr.with_json("hot", path)
    assert result.json["precompiled"] * result.json["interval_ms"] > 200
    assert "--all-methods" in result.stderr


def test_a_long_system_call_has_all_its_time(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "kernel", env=NO_TIERING)
    ranking = jitrr.json("hot", path)
    assert max(method["outside_samples"] for method in ranking["methods"]) * ranking["interval_ms"] > 300


def test_a_deep_stack_keeps_its_time(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "deep", env=NO_TIERING)
    ranking = jitrr.json("hot", path)
    [main] = [method for method in ranking["methods"] if method["name"].startswith("Sampled:Main")]
    assert 300 < milliseconds_in(ranking, HEAVY) <= main["total_samples"] * ranking["interval_ms"]


def test_a_full_stack_is_survived_and_an_overflow_is_the_runtimes_to_tell(jitrr, sampled, path):
    result = jitrr("collect", "--sample", "-o", path, "--", *sampled, "brink", env=NO_TIERING, status=-signal.SIGABRT)
    assert result.stdout == "survived\n"
    assert "Stack overflow." in result.stderr


def test_methods_that_a_filter_leaves_out_still_count_in_the_shares(jitrr, sampled, path):
    jitrr("collect", "--sample", "--method", "*Light*", "-o", path, "--", *sampled, "brief")
    ranking = jitrr.json("hot", path)
    assert ranking["unrecorded"] > by_name(ranking)[LIGHT] > 0


def test_reused_code_memory_goes_to_its_new_method(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "reuse")
    addresses = {"Idle": set(), "Busy": set()}
    for context in container.read(path):
        addresses.get(context.name.split(":")[1][:4], set()).add(context.notes.code_address)
    assert addresses["Idle"] & addresses["Busy"]
    dynamic = {name for name in +by_name(jitrr.json("hot", path)) if ":Idle" in name or ":Busy" in name}
    assert dynamic == {f"(dynamicClass):Busy{turn}(int)" for turn in (1, 3, 5, 7)}


def test_a_killed_program_keeps_its_samples(jitrr, sampled, path):
    jitrr("collect", "--sample", "-o", path, "--", *sampled, "kill", status=-signal.SIGKILL)
    assert milliseconds_in(jitrr.json("hot", path), HEAVY) > 250


def test_a_directory_is_read_with_its_side_files(jitrr, sampled, tmp_path):
    variables = env_variables(jitrr, "--sample", "-o", tmp_path)
    run(*sampled, "brief", env=variables)
    assert by_name(jitrr.json("hot", tmp_path))[HEAVY] > 0
    [side_file] = tmp_path.glob("*.samples")
    side_file.write_text("something else")
    assert f"{side_file}: it is not a file of samples" in jitrr("hot", tmp_path, status=255).stderr


def test_a_forked_child_is_not_sampled(jitrr, sampled, path):
    result = jitrr("collect", "--sample", "-o", path, "--", *sampled, "fork", env=NO_TIERING)
    assert result.stdout == "child's status 0\n"
    # The parent makes one call, and the child 3,000, which take over 100 ms.
    assert milliseconds_in(jitrr.json("hot", path), OUTSIDE) < 50


def test_a_program_that_is_execed_survives(jitrr, sampled, path):
    assert jitrr("collect", "--sample", "-o", path, "--", *sampled, "exec").stdout == "survived\n"
    assert by_name(jitrr.json("hot", path))[HEAVY] > 0


def test_the_sampler_stands_aside_when_sigprof_is_taken(jitrr, sampled, path):
    command = ["sh", "-c", 'trap "" PROF; exec "$@"', "sh", *sampled, "brief"]
    assert "SIGPROF is taken" in jitrr("collect", "--sample", "-o", path, "--", *command).stderr
    assert jitrr.json("replay", "--verify", path)["verified"] > 0
    assert "no samples" in jitrr("hot", path, status=255).stderr


@pytest.mark.parametrize("how", ["take", "move"])
def test_the_sampler_stands_aside_when_sigprof_is_taken_later(jitrr, sampled, path, how):
    assert "has taken SIGPROF" in jitrr("collect", "--sample", "-o", path, "--", *sampled, how).stderr


@pytest.mark.slow
def test_twenty_stressful_runs_end_normally_and_verify(jitrr, csharp, tmp_path):
    stress = csharp(WORKLOADS / "sampling" / "Stress.cs")
    for number in range(20):
        result = jitrr("collect", "--sample", "-o", tmp_path / f"{number}.mch", "--", *stress.command)
        assert result.stdout == "0 sleeps interrupted\n"
    ranking = jitrr.json("hot", tmp_path)
    assert ranking["processes"] == 20
    assert ranking["samples"] > 200
    replay = jitrr.json("replay", "--verify", tmp_path)
    assert replay["verified"] == replay["contexts"] > 0


def test_samples_survive_strip_and_copy(jitrr, mcs, brief_runs, path):
    ranking = jitrr.json("hot", brief_runs[0])
    mcs("strip", brief_runs[0], path)
    assert jitrr.json("hot", path) == ranking
    mcs("copy", "--hot", "1", brief_runs[0], path)
    copied = jitrr.json("hot", path)
    assert by_name(copied) == {HEAVY: by_name(ranking)[HEAVY]}
    assert copied["samples"] == ranking["samples"]


def test_samples_add_up_in_a_dedup(jitrr, mcs, brief_runs, path):
    first, second = (jitrr.json("hot", one) for one in brief_runs)
    mcs("merge", path, *brief_runs, "-dedup")
    assert [context.name for context in container.read(path)].count(HEAVY) == 1
    for both in (jitrr.json("hot", path), jitrr.json("hot", *brief_runs), jitrr.json("hot", path, *brief_runs)):
        assert by_name(both) == by_name(first) + by_name(second)
        assert both["samples"] == first["samples"] + second["samples"]


def test_the_list_has_shares_and_bars(jitrr, brief_runs):
    ranking = jitrr.json("hot", brief_runs[0])
    hottest = ranking["methods"][0]
    rows = [line.split() for line in jitrr("hot", "--top", "1", brief_runs[0]).stdout.splitlines()]
    share = f"{hottest['samples'] / ranking['samples']:.1%}"
    total = f"{hottest['total_samples'] / ranking['samples']:.1%}"
    at = rows.index([share, "#" * 20, str(hottest["samples"]), total, str(hottest["context"]), "FullOpts", HEAVY])
    assert rows[at + 1][:2] == ["called", "by"]
    assert rows[at + 2][:3] == ["and", str(len(ranking["methods"]) - 1), "more;"]
    assert container.read(brief_runs[0])[hottest["context"] - 1].name == HEAVY


def test_a_filter_keeps_the_totals(jitrr, brief_runs):
    filtered = json.loads(jitrr("hot", "--method", "Work:Spin*Light*", "--json", "-", brief_runs[0]).stdout)
    assert list(by_name(filtered)) == [LIGHT]
    assert filtered["samples"] == jitrr.json("hot", brief_runs[0])["samples"]
    assert "NoSuch" in jitrr("hot", "--method", "NoSuch:*", brief_runs[0], status=255).stderr


def test_without_samples_it_says_how_to_get_them(jitrr, recording):
    for command in (["hot"], ["replay", "--hot", "1"], ["disasm", "--hot", "1"], ["asmdiffs", "--hot", "1"]):
        assert "collect --sample" in jitrr(*command, recording("tiers"), status=255).stderr


def test_an_empty_collection_ranks_nothing(jitrr, path):
    path.touch()
    ranking = jitrr.json("hot", path)
    assert (ranking["samples"], ranking["methods"]) == (0, [])


def test_damage_is_named_and_the_rest_is_ranked(jitrr, brief_runs, path):
    path.write_bytes(brief_runs[0].read_bytes() + brief_runs[1].read_bytes()[:100])
    result = jitrr.with_json("hot", path, status=255)
    assert str(path) in result.stderr
    assert result.json == jitrr.json("hot", brief_runs[0])


def test_odd_names_and_counts_stay_harmless(jitrr, brief_runs, path):
    context = container.read(brief_runs[0])[0]
    notes = context.notes
    notes.sections[container.NOTE_METHOD_NAME] = b"\x1b[2J\xff\0"
    notes.sections[container.NOTE_SAMPLES] = struct.pack("<QIQ4Q", 1, 1, 2**64 - 1, 0, 5, 5, 0) + b"cut"
    context.notes = notes
    result = jitrr.with_json("hot", container.write(path, [context]))
    assert "\x1b" not in result.stdout
    assert result.json["methods"][0]["name"].lower() == r"\x1b[2j\xff"


@pytest.mark.slow
def test_the_benchmark_shows_no_extra_compilation(tmp_path):
    table = run(ROOT / "scripts" / "bench", "sampler", "--small", "--folder", tmp_path).stdout
    rows = {cells[1].strip(): cells[2].strip() for cells in (line.split("|") for line in table.splitlines())}
    assert rows["Compilations during and after it"] == "0"
    assert {f"Iterations a CPU second, sampler {phase}" for phase in ("off", "on", "off again")} < rows.keys()


def test_samples_are_kept_by_their_place_in_the_code(jitrr, brief_runs):
    [heavy] = [context for context in container.read(brief_runs[0]) if context.name == HEAVY]
    places = [place for place in heavy.notes.places if place.compile_number != 0]
    assert sum(place.samples for place in places) == by_name(jitrr.json("hot", brief_runs[0]))[HEAVY] > 0
    listing = jitrr("disasm", "--method", "Work:Spin[Work+Heavy]", brief_runs[0]).stdout
    blocks = re.findall(r"^(G_M\w+):\s+;; offset=0x(\w+).*\n((?:(?!G_M).*\n)*)", listing, re.MULTILINE)
    [at] = [at for at, (label, _, body) in enumerate(blocks) if label in body]
    loop = range(int(blocks[at][1], 16), int(blocks[at + 1][1], 16))
    assert sum(place.samples for place in places if place.place in loop) >= 0.9 * sum(p.samples for p in places)


@pytest.mark.parametrize(("work", "library"), [("compile", "jit"), ("collect", "runtime"), ("kernel", "libraries")])
def test_native_samples_are_split_by_library(jitrr, sampled, path, work, library):
    jitrr("collect", "--sample", "--method", "Sampled:*", "-o", path, "--", *sampled, work)
    places = [place for context in container.read(path) for place in context.notes.places]
    jit, runtime = (max((p.samples for p in places if p[1:3] == (0, at)), default=0) for at in (0, 1))
    result = jitrr.with_json("hot", path)
    ranking = result.json
    split = {"jit": jit, "runtime": runtime, "libraries": ranking["native"] - jit - runtime}
    assert split == {part: ranking[f"native_{part}"] for part in split}
    assert re.search(r"% in the JIT, .*% in the runtime, .*% in other libraries", result.stdout)
    # Each works there for 400 ms or more, and starting takes a tenth of that.
    assert split[library] * ranking["interval_ms"] > 250
    assert split[library] > 2 / 3 * ranking["native"]


def test_a_warm_up_can_be_skipped(jitrr, sampled, path):
    jitrr("collect", "--sample-after", "3600", "-o", path, "--", *sampled, "brief")
    assert jitrr.json("hot", path)["samples"] == 0
    jitrr("collect", "--sample-after", "0.05", "-o", path, "--", *sampled, "brief", env=NO_TIERING)
    assert by_name(jitrr.json("hot", path))[LIGHT] > 0
    # The program's own calls come first.
    jitrr("collect", "--sample-after", "3600", "-o", path, "--", *sampled, "bracket")
    assert by_name(jitrr.json("hot", path))[HEAVY] > 0
