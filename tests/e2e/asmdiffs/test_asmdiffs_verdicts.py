"""Nothing may look clean that asmdiffs did not check."""

import json
import shutil

import pytest

from support.reports import NO_PROMOTION, details, fault, openings


@pytest.fixture(scope="module")
def optimized(recording):
    return recording("control_flow", all_methods=True)


def test_an_option_that_a_replay_cannot_honour_is_refused(jitrr, optimized):
    refused = {
        "--diff-option": ("EnableAVX2=0", "enableavx512=0", "PreferredVectorBitWidth=80", "JitClassProfiling=0"),
        "--base-option": ("TieredPGO=0", "TC_OnStackReplacement=0"),
        "--jit-option": ("DOTNET_ReadyToRun=0",),
    }
    for flag, options in refused.items():
        for option in options:
            message = jitrr("asmdiffs", flag, option, optimized, status=64).stderr
            assert f"cannot honour {option.removeprefix('DOTNET_').split('=')[0]}: " in message
            assert f"jitrr diff --diff-option {option.removeprefix('DOTNET_')} --" in message
    for option in ("EnableEHWriteThru=0", "EnableApxNDD=1"):
        assert jitrr.json("asmdiffs", "--diff-option", option, "-c", 1, optimized, status=None)["compared"] == 1


def test_equal_sides_are_said_first_in_every_report(jitrr, optimized, stock_jit, tmp_path):
    result = jitrr.with_json("asmdiffs", "-o", tmp_path, "-c", "1-3", optimized, optimized)
    for opening in openings(result, tmp_path):
        assert opening.startswith("Both sides are the same JIT") and "jitrr diff BASE DIFF" in opening

    def alerts(*options):
        return jitrr.json("asmdiffs", *options, "-c", 1, optimized, status=None)["alerts"]

    assert alerts("--diff", shutil.copy(stock_jit, tmp_path))
    assert alerts("--base-option", NO_PROMOTION[1], *NO_PROMOTION)
    assert alerts("--diff-option", "JitNoSuchOption=1")
    assert not alerts(*NO_PROMOTION)


def test_two_builds_of_one_version_are_told_apart(jitrr, optimized, stock_jit, tmp_path):
    (tmp_path / "libclrjit.so").write_bytes(stock_jit.read_bytes() + b"patched")
    result = jitrr.json("asmdiffs", "--diff", tmp_path, "-c", 1, optimized)
    assert result["base"]["jit"] != result["diff"]["jit"] and result["alerts"] == []


def test_failures_and_misses_lead_the_headline(jitrr, faulty_jit, optimized, tmp_path):
    options = ("--jit", faulty_jit(), "-o", tmp_path, "--assembly", "control_flow", optimized)
    result = jitrr.with_json("asmdiffs", *fault("diff", "segv", "ControlFlow:Everything"), *options, status=1)
    contexts = result.json["contexts"]
    headline = f"1 of {contexts} contexts failed in diff. The other {contexts - 1} methods did not change."
    assert set(openings(result, tmp_path, skip=("Base:", "Diff:"))) == {headline}

    result = jitrr.with_json("asmdiffs", *fault("diff", "miss", "ControlFlow:Everything"), *options, status=3)
    sizes = {row["Diff result"]: int(row["Base ActualCodeBytes"]) for row in details(tmp_path / "details.csv")}
    share = 100 * sizes["Miss"] / (sizes["Miss"] + result.json["base_bytes"])
    for opening in openings(result, tmp_path, skip=("Base:", "Diff:")):
        assert opening.startswith(f"1 context missed answers in diff ({share:.1f}% of the code). The other")


def test_metrics_are_totalled(jitrr, faulty_jit, optimized, tmp_path):
    options = ("--jit", faulty_jit(checked=1), *NO_PROMOTION, "-o", tmp_path, "-c", "1-400", optimized)
    result = jitrr.with_json("asmdiffs", "-metrics", "PerfScore,CodeSize", "-metrics", "Nonsense", *options, status=2)
    [total] = [metric for metric in result.json["metrics"] if metric["name"] == "PerfScore"]
    assert (total["base"], total["diff"]) == (1.5 * result.json["base_bytes"], 1.5 * result.json["diff_bytes"])
    assert (total["lower"], total["higher"]) == (result.json["smaller"], result.json["larger"])
    for text in (result.stdout, (tmp_path / "summary.md").read_text()):
        assert f"{int(total['diff']):,}" in text and "The metric Nonsense has no total" in text
        assert "CodeSize has no total" not in text


@pytest.mark.slow
def test_the_metrics_of_net_11_are_kept_but_not_its_perf_score(jitrr, recording, other_runtime, tmp_path):
    runtime = other_runtime("11")
    collection = recording("control_flow", runtime=runtime)
    options = ("--jit", runtime.jit, "--diff-option", "JitNoInline=1", "--tier", "Tier1", "-o", tmp_path, collection)
    result = jitrr.with_json("asmdiffs", *options, status=2)
    [inlines] = [metric for metric in result.json["metrics"] if metric["name"] == "InlineCount"]
    compared = [row for row in result.json["details"] if "status" not in row["diff"]]
    assert inlines["base"] == sum(int(row["base"]["metrics"]["InlineCount"]) for row in compared) > inlines["diff"]
    assert "InlineCount" in result.stdout and "PerfScore" not in result.stdout + json.dumps(result.json)


@pytest.mark.slow
def test_contexts_of_another_version_are_counted_and_named(jitrr, recording, other_runtime, stock_jit, tmp_path):
    old = recording("control_flow", runtime=other_runtime("9"))
    options = ("--jit", stock_jit, *NO_PROMOTION, "--tier", "Tier0", "--assembly", "control_flow")
    result = jitrr.with_json("asmdiffs", *options, "-o", tmp_path, recording("control_flow"), old)
    count = result.json["left_out"]
    assert result.json["left_out_versions"] == {".NET 9": count} and count > 0
    for opening in openings(result, tmp_path, skip=("Base:", "Diff:")):
        assert opening.startswith(f"{count} contexts of .NET 9 were left out")
    assert jitrr.json("report", "-", stdin=json.dumps(result.json)) == result.json
