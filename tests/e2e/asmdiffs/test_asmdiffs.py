"""What asmdiffs finds, and its exit status."""

import re
import shlex
import shutil
import subprocess

import pytest

from support import container
from support.paths import WORKLOADS
from support.programs import run
from support.reports import NO_PROMOTION, change, details, fault, files, listed

EVERYTHING = ("--method", "ControlFlow:Everything", "--tier", "Tier1")
OWN_METHODS = ("--assembly", "control_flow")


@pytest.fixture(scope="module")
def optimized(recording):
    return recording("control_flow", all_methods=True)


@pytest.fixture(scope="module")
def tiered(recording):
    return recording("control_flow")


def test_a_jit_equals_its_copy_on_the_compiler(jitrr, recording, stock_jit, tmp_path):
    compiler = recording("csc")
    result = jitrr.json("asmdiffs", "--diff", shutil.copy(stock_jit, tmp_path), compiler)
    assert result["compared"] == result["contexts"] == compiler.summary["contexts"]
    assert (result["different"], result["debug_info_only"], result["methods"]) == (0, 0, [])
    assert result["base_bytes"] == result["diff_bytes"] > 0


def test_addresses_never_cause_a_difference(jitrr, recording, tiered):
    """Statics, profile counters and jump tables, in 20 processes that each have another address space."""
    inputs = (recording("statics"), tiered, *OWN_METHODS, "--assembly", "statics")
    results = [jitrr.json("asmdiffs", "-j", 1 + attempt % 3, *inputs) for attempt in range(20)]
    assert {"Instrumented Tier0", "Tier1"} <= {tier["tier"] for tier in results[0]["tiers"]}
    assert (results[0]["different"], results[0]["debug_info_only"]) == (0, 0)
    assert all(result == results[0] for result in results)


def test_reports_do_not_depend_on_the_workers(jitrr, optimized, tmp_path):
    for workers in (0, 3):
        jitrr("asmdiffs", "-j", workers, *NO_PROMOTION, "-o", tmp_path / str(workers), optimized, status=2)
    assert files(tmp_path / "0") == files(tmp_path / "3")


@pytest.mark.parametrize(
    ("action", "section"),
    [
        ("flip-code", "code"),
        ("flip-data", "read-only data"),
        ("flip-unwind", "unwind info"),
        ("flip-gc", "GC info"),
        ("flip-eh", "EH clauses"),
    ],
)
def test_one_changed_bit_is_a_difference_in_its_section(jitrr, faulty_jit, tiered, action, section):
    result = jitrr.with_json("asmdiffs", "--jit", faulty_jit(), *fault("diff", action), *EVERYTHING, tiered, status=2)
    [method] = result.json["methods"]
    assert (method["sections"], change(method)) == ([section], 0)
    assert re.search(rf"  {section} +{method['context']}  Tier1  ", result.stdout)


def test_debug_info_is_counted_apart(jitrr, faulty_jit, tiered):
    result = jitrr.with_json("asmdiffs", "--jit", faulty_jit(), *fault("diff", "flip-debug"), *EVERYTHING, tiered)
    assert (result.json["different"], result.json["debug_info_only"]) == (0, 1)
    assert "1 method changed in debug info alone" in result.stdout


@pytest.mark.parametrize(("side", "other"), [("base", "diff"), ("diff", "base")])
def test_a_miss_on_one_side_leaves_both_totals(jitrr, faulty_jit, optimized, tmp_path, side, other):
    options = ("--jit", faulty_jit(), *fault(side, "miss", "ControlFlow:*"), "-o", tmp_path, *OWN_METHODS)
    result = jitrr.with_json("asmdiffs", *options, optimized, status=3)
    rows = details(tmp_path / "details.csv")
    missed = [row for row in rows if row[f"{side.title()} result"] == "Miss"]
    common = [row for row in rows if row not in missed]
    assert missed and common
    assert all(row[f"{other.title()} result"] == "Success" for row in rows)
    assert (result.json[f"{side}_missing"], result.json[f"{other}_missing"]) == (len(missed), 0)
    assert result.json["compared"] == len(common)
    assert result.json["base_bytes"] == result.json["diff_bytes"] == sum(int(r["Base ActualCodeBytes"]) for r in common)
    [group] = result.json["misses"]
    assert (group["side"], group["count"]) == (side, len(missed))
    assert group["cause"].startswith("get")
    for report in (result.stdout, (tmp_path / "summary.md").read_text()):
        assert f"Missing answers in {side}" in report and group["cause"] in report
        assert f"Missing answers in {other}" not in report


@pytest.mark.parametrize(("side", "results"), [("base", ("Error", "")), ("diff", ("Success", "Error"))])
def test_a_crash_is_pinned_to_its_side_and_context(jitrr, faulty_jit, optimized, tmp_path, side, results):
    options = ("--jit", faulty_jit(), *fault(side, "segv", "ControlFlow:Everything"), *OWN_METHODS)
    result = jitrr.with_json("asmdiffs", *options, "--details", tmp_path / "rows.csv", optimized, status=1)
    [failure] = result.json["failures"]
    assert failure["side"] == side and "SIGSEGV" in failure["cause"]
    assert result.json["compared"] == result.json["contexts"] - 1
    [row] = [row for row in details(tmp_path / "rows.csv") if "ControlFlow:Everything" in row["Method full name"]]
    assert (row["Base result"], row["Diff result"]) == results
    assert failure["command"] in result.stdout
    assert "SIGSEGV" in run(*shlex.split(failure["command"]), status=1).output


def test_asserts_are_grouped_by_message(jitrr, faulty_jit, optimized):
    options = ("--jit", faulty_jit(checked=1), *fault("diff", "assert", "ControlFlow:*"), *OWN_METHODS)
    result = jitrr.with_json("asmdiffs", *options, optimized, status=1)
    [failure] = result.json["failures"]
    assert failure["count"] == result.json["diff_failed"] > 1
    assert result.stdout.count("tree != nullptr") == 1
    assert ".cpp:" in failure["cause"]


def test_asserts_that_name_their_method_are_grouped_too(jitrr, faulty_jit, optimized):
    text = "FaultyJitText=Assertion failed 'x > 0' in 'A:B()' during 'Morph' (IL size 9)"
    options = ("--jit", faulty_jit(), *fault("diff", "assert"), "--diff-option", text, "-c", "1")
    [failure] = jitrr.json("asmdiffs", *options, optimized, status=1)["failures"]
    assert failure["cause"].endswith("Assertion failed 'x > 0'")
    assert "during 'Morph'" in failure["message"]


def test_a_checked_build_misses_nothing_and_its_metrics_are_kept(jitrr, faulty_jit, optimized, tmp_path):
    result = jitrr.with_json("asmdiffs", "--diff", faulty_jit(checked=1), "-o", tmp_path, optimized)
    assert result.json["compared"] == result.json["contexts"]
    for row in details(tmp_path / "details.csv"):
        assert (row["Base PerfScore"], float(row["Diff PerfScore"])) == ("", 1.5 * int(row["Diff ActualCodeBytes"]))


def test_a_dump_passes_through(jitrr, faulty_jit, optimized, tmp_path):
    options = ("--diff", faulty_jit(checked=1), "--diff-option", "JitDump=ControlFlow:Keyword", *OWN_METHODS, optimized)
    dump = "START compiling ControlFlow:Keyword"
    assert jitrr("asmdiffs", *options).stdout.count(dump) == 1
    assert dump not in jitrr("asmdiffs", "--diff-option", f"JitStdOutFile={tmp_path}/dump", *options).stdout
    assert (tmp_path / "dump").read_text().count(dump) == 1


def test_a_stock_base_by_default_against_a_local_build_is_warned_of(jitrr, faulty_jit, stock_jit, optimized, tmp_path):
    warning = "the base is a stock JIT and the diff is a local build"
    options = ("--diff", faulty_jit(), "-c", "1", optimized)
    assert warning in jitrr("asmdiffs", "-o", tmp_path, *options).stderr
    assert warning in (tmp_path / "summary.md").read_text()
    assert warning not in jitrr("asmdiffs", "--base", stock_jit, *options).stderr


def test_an_option_that_the_jit_never_reads_is_reported(jitrr, optimized):
    result = jitrr.with_json("asmdiffs", "--diff-option", "JitEnablePhysicalPromotoin=0", "-c", "1", optimized)
    [warning] = result.json["warnings"]
    assert "JitEnablePhysicalPromotoin" in warning and warning in result.stderr
    assert jitrr.json("asmdiffs", *NO_PROMOTION, "-c", "1", optimized, status=None)["warnings"] == []


def test_loop_alignment_is_off_unless_it_is_asked_for(jitrr, optimized):
    selection = ("--method", "System.SpanHelpers*", "--method", "ControlFlow:*", optimized)
    off = jitrr.with_json("asmdiffs", "--diff-option", "JitAlignLoops=0", *selection)
    assert "add --align-loops" in off.stderr
    flag = jitrr.json("asmdiffs", "--align-loops", "--diff-option", "JitAlignLoops=0", *selection, status=2)
    option = jitrr.json("asmdiffs", "--base-option", "JitAlignLoops=1", *selection, status=2)
    assert flag["methods"] == option["methods"]
    assert flag["base_bytes"] > flag["diff_bytes"] == off.json["base_bytes"]


def test_fail_on_looks_at_the_method_that_grew_most(jitrr, optimized):
    methods = jitrr.json("asmdiffs", *NO_PROMOTION, optimized, status=2)["methods"]
    growth = max(100 * change(method) / method["base_bytes"] for method in methods)
    options = (*NO_PROMOTION, "-c", ",".join(str(method["context"]) for method in methods), optimized)
    assert "grew by more than" in jitrr("asmdiffs", "--fail-on", growth - 0.01, *options, status=2).stdout
    assert jitrr.json("asmdiffs", "--fail-on", f"{growth}%", *options)["different"] == len(methods)


@pytest.mark.parametrize("option", [("--fail-on", "-1"), ("--fail-on", "nan"), ("--listings", "x"), ("-o", "")])
def test_a_bad_option_is_a_usage_error(jitrr, optimized, option):
    assert "--help" in jitrr("asmdiffs", *option, optimized, status=64).stderr


def test_only_the_chosen_differences_are_compiled_again(jitrr, faulty_jit, optimized, tmp_path):
    """In one process, the base JIT aborts at the given compile, which counts the compiles exactly."""
    options = ("-j", 0, "--jit", faulty_jit(), *fault("diff", "flip-code"), "--no-sites", "--listings", 3)
    options += ("-c", "1-300", optimized)

    def abort_at(compile_number, status):
        base = (*fault("base", "abort"), "--base-option", f"FaultyJitNth={compile_number}")
        return jitrr("asmdiffs", "-o", tmp_path, *base, *options, status=status)

    assert "300 of 300 methods differ" in abort_at(300 + 2 * 3 + 1, status=2).stdout
    assert len(listed(tmp_path)) == 3
    abort_at(300 + 2 * 3, status=-6)


def test_a_pipe_gets_listings_too(jitrr, optimized, tmp_path):
    options = (*NO_PROMOTION, "--listings", 2)
    jitrr("asmdiffs", *options, "-o", tmp_path / "file", optimized, status=2)
    with open(optimized, "rb") as file, subprocess.Popen(["cat"], stdin=file, stdout=subprocess.PIPE) as pipe:
        source = pipe.stdout.fileno()
        jitrr("asmdiffs", *options, "-o", tmp_path / "pipe", f"/dev/fd/{source}", pass_fds=[source], status=2)
    assert files(tmp_path / "pipe" / "diff") == files(tmp_path / "file" / "diff") != {}


def test_a_damaged_context_is_named_and_the_rest_are_compared(jitrr, optimized, tmp_path):
    contexts = container.read(optimized)[:3]
    contexts[1].packets[container.PACKET_NOTES][-1] ^= 1
    path = container.write(tmp_path / "damaged.mch", contexts, fix_checksums=False)
    result = jitrr.with_json("asmdiffs", path, status=255)
    assert [result.json[key] for key in ("contexts", "compared", "damaged")] == [3, 2, 1]
    assert "damaged.mch" in result.stderr and "1 damaged" in result.stdout


def test_a_jit_that_does_not_load_writes_no_result(jitrr, optimized, tmp_path):
    (tmp_path / "libclrjit.so").write_text("not a library")
    result = jitrr("asmdiffs", "--base", tmp_path, "--json", tmp_path / "result.json", optimized, status=254)
    assert "libclrjit.so" in result.stderr
    assert not (tmp_path / "result.json").exists()


def test_upstream_spellings(jitrr, optimized, stock_jit, tmp_path):
    options = ("JitObjectStackAllocation=0", "JitEnableStrengthReduction=0", "JitEnablePhysicalPromotion=0")
    ours = ("--base", stock_jit, "--diff", stock_jit, "-c", "1-200", optimized)
    ours += ("--jit-option", options[0], "--base-option", options[1], "--diff-option", options[2])
    theirs = ("-base_jit_path", stock_jit, "-diff_jit_path", stock_jit, "-compile", "1-200", "-mch_files", optimized)
    theirs += ("-jitoption", options[0], "-base_jit_option", options[1], "-diff_jit_option", options[2])
    result = jitrr.json("asmdiffs", *theirs, "-details", tmp_path / "rows.csv", status=None)
    assert result == jitrr.json("asmdiffs", *ours, status=None)
    assert (result["base"]["options"], result["diff"]["options"]) == (
        [options[0], options[1]],
        [options[0], options[2]],
    )
    assert len(details(tmp_path / "rows.csv")) == 200
    assert jitrr.json("asmdiffs", "-jit_path", stock_jit, "-filter", "control", "-c", "1", optimized)["compared"] == 1


@pytest.mark.slow
def test_a_release_fixes_a_miscompile(jitrr, csharp, other_runtime, runtime, tmp_path):
    if runtime.version != "10.0.12":
        pytest.skip("the fix is known to be in 10.0.12")
    program = csharp(WORKLOADS / "miscompiles" / "widened_iv.cs")
    jitrr("collect", "-o", tmp_path / "app.mch", "--", *program.command, env={"DOTNET_TieredCompilation": 0})
    base = other_runtime("10.0.0").jit
    result = jitrr.json("asmdiffs", "--base", base, "-o", tmp_path, tmp_path / "app.mch", status=2)
    assert (result["base"]["jit"], result["diff"]["jit"]) == ("10.0.0", "10.0.12")
    [method] = result["methods"]
    assert (method["name"], method["tier"]) == ("Packets:Checksum():long:this", "FullOpts")
    for side in ("base", "diff"):
        listing = (tmp_path / side / f"{method['context']}.dasm").read_text()
        assert "Packets:Checksum" in listing
        assert f"; Total bytes of code {method[f'{side}_bytes']}\n" in listing
    example = (tmp_path / "summary.md").read_text().split("```diff\n")[1]
    assert any(line.startswith(("-       mov", "+       mov")) for line in example.splitlines())
