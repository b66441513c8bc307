"""The files that asmdiffs writes."""

import json
import re
import shutil

import pytest

from support.reports import NO_PROMOTION, change, details, fault, files, listed, page_data, with_samples

UPSTREAM_COLUMNS = (
    "Context,Context size,Method full name,Tier name,Base result,Diff result,MinOpts,Has diff,"
    "Base instructions,Diff instructions,Base ActualCodeBytes,Diff ActualCodeBytes"
)


@pytest.fixture(scope="module")
def optimized(recording):
    return recording("dynamic_methods", all_methods=True)


@pytest.fixture(scope="module")
def report(jitrr, optimized, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "not" / "there yet"
    result = jitrr.with_json("asmdiffs", *NO_PROMOTION, "--listings", 2, "-o", folder, optimized, status=2)
    result.folder = folder
    return result


def only_the_differences(report, optimized):
    return (*NO_PROMOTION, "-c", ",".join(str(method["context"]) for method in report.json["methods"]), optimized)


def texts(result, folder):
    return [result.stdout, (folder / "summary.md").read_text(encoding="utf-8"), page_data(folder)]


def test_the_reports_agree(report):
    result, rows = report.json, details(report.folder / "details.csv")
    assert ",".join(rows[0]) == UPSTREAM_COLUMNS
    assert [int(row["Context"]) for row in rows] == list(range(1, result["contexts"] + 1))
    different = [row for row in rows if row["Has diff"] == "True"]
    assert [(int(row["Context"]), row["Method full name"], int(row["Diff ActualCodeBytes"])) for row in different] == [
        (method["context"], method["name"], method["diff_bytes"]) for method in result["methods"]
    ]
    assert result["diff_bytes"] - result["base_bytes"] == sum(map(change, result["methods"]))
    assert sum(tier["base_bytes"] for tier in result["tiers"]) == result["base_bytes"]
    for text in texts(report, report.folder):
        assert f"{len(different)} of {result['compared']:,} methods differ" in text
        assert "Only the JIT changed" in text
    assert report.stdout.endswith(f"Report: {report.folder}/index.html\n")


def test_the_extremes_are_shown_and_listed(report):
    methods = report.json["methods"]
    best, worst = min(methods, key=change), max(methods, key=change)
    assert re.search(rf"Smaller by the most bytes\n.*\n.* {change(best):,} .* {best['context']} ", report.stdout)
    assert re.search(rf"Larger by the most bytes\n.*\n.* \+{change(worst):,} .* {worst['context']} ", report.stdout)
    smallest = min(methods, key=lambda method: method["base_bytes"] + method["diff_bytes"])
    relative = max(methods, key=lambda method: change(method) / method["base_bytes"])
    assert {method["context"] for method in (best, worst, smallest, relative)} <= listed(report.folder)
    assert listed(report.folder) == listed(report.folder, "diff")
    of_findings = {finding["contexts"][0] for finding in report.json["sites"] + report.json["causes"]}
    assert of_findings <= listed(report.folder)
    assert len(listed(report.folder) - of_findings) <= 2 * 7 < len(methods) - len(of_findings)


def test_listings_are_those_of_disasm(jitrr, report, optimized):
    context = min(listed(report.folder))
    options = ("--jit-option", "JitAlignLoops=0", "--jit-option", NO_PROMOTION[1], "-c", context)
    listing = (report.folder / "diff" / f"{context}.dasm").read_text(encoding="utf-8")
    assert listing.startswith("; Assembly listing for method")
    assert listing.strip() in jitrr("disasm", "--diffable", *options, optimized).stdout


def test_a_second_run_removes_only_its_own_listings(jitrr, report, optimized, tmp_path):
    options = ("-o", tmp_path, *only_the_differences(report, optimized))
    jitrr("asmdiffs", "--listings", "all", *options, status=2)
    assert len(listed(tmp_path)) == report.json["different"]
    theirs = {"base/999999.dasm": b"another tool's", "diff/notes.txt": b"mine", "plan.md": b"mine"}
    for name, contents in theirs.items():
        (tmp_path / name).write_bytes(contents)
    jitrr("asmdiffs", "--listings", 0, *options, status=2)
    kept = files(tmp_path)
    assert {name: kept.pop(name) for name in theirs} == theirs
    assert set(kept) == {".jitrr-listings", "details.csv", "diff.sarif", "index.html", "summary.md"}


def test_an_unwritable_folder_is_an_error(jitrr, optimized, tmp_path):
    (tmp_path / "file").touch()
    result = jitrr("asmdiffs", "-o", tmp_path / "file" / "report", optimized, status=255)
    assert f"{tmp_path}/file/report: Not a directory" in result.stderr
    assert "No space left" in jitrr("asmdiffs", "--json", "/dev/full", "-c", "1", optimized, status=255).stderr


@pytest.mark.parametrize("option", ["--json", "--details"])
def test_a_report_never_replaces_an_input(jitrr, optimized, tmp_path, option):
    copy = shutil.copy(optimized, tmp_path / "copy.mch")
    assert "is an input" in jitrr("asmdiffs", option, copy, copy, status=255).stderr
    assert copy.read_bytes() == optimized.path.read_bytes()


def test_json_on_standard_output_is_alone_there(jitrr, optimized):
    result = jitrr("asmdiffs", "--json", "-", "-c", "1-2", optimized)
    assert json.loads(result.stdout)["compared"] == 2
    assert "No differences in 2 methods" in result.stderr


def assert_valid(jitrr, folder, finding, *options, status=0):
    result = jitrr.with_json("asmdiffs", "-o", folder, *options, status=status)
    assert json.loads(page_data(folder))["contexts"] == result.json["contexts"] == len(details(folder / "details.csv"))
    for text in texts(result, folder):
        assert finding in text
        assert not re.search(r"\b(nan|inf|infinity)\b", text, re.IGNORECASE)
    return result.json


def test_an_empty_collection_has_a_report(jitrr, tmp_path):
    (tmp_path / "empty.mch").touch()
    assert assert_valid(jitrr, tmp_path, "there are no contexts", tmp_path / "empty.mch")["contexts"] == 0


def test_a_collection_where_everything_misses_has_a_report(jitrr, faulty_jit, optimized, tmp_path):
    options = ("--jit", faulty_jit(action="miss"), "-c", "1-9", optimized)
    result = assert_valid(jitrr, tmp_path, "no context compiled on both sides", *options, status=3)
    assert [result[key] for key in ("base_missing", "diff_missing", "compared", "base_bytes")] == [9, 9, 0, 0]


def test_a_collection_with_nothing_optimized_has_a_report(jitrr, recording, tmp_path):
    assert_valid(jitrr, tmp_path, "No optimised method", *NO_PROMOTION, "--tier", "Tier0", recording("control_flow"))
    assert {row["MinOpts"] for row in details(tmp_path / "details.csv")} == {"True"}


def test_a_thin_copy_compares_alike(jitrr, mcs, report, optimized, tmp_path):
    mcs("strip", optimized, tmp_path / "thin.mch")
    thin = jitrr.json("asmdiffs", *NO_PROMOTION, "--listings", 2, tmp_path / "thin.mch", status=2)
    assert [thin[key] for key in ("methods", "tiers", "listings")] == [
        report.json[key] for key in ("methods", "tiers", "listings")
    ]


def test_names_stay_text(jitrr, faulty_jit, recording, tmp_path):
    options = ("--jit", faulty_jit(), *fault("diff", "flip-code"), "--listings", "all", "-o", tmp_path)
    names = [word for name in ("<script>", "=1+1", "a|b*", "red*", "two*") for word in ("--method", f"*:{name}")]
    result = jitrr.with_json("asmdiffs", *options, *names, recording("dynamic_methods"), status=2)
    assert result.json["different"] == 5
    assert not any(b"\x1b" in contents for contents in [result.stdout.encode(), *files(tmp_path).values()])
    assert "red\\x1b[31m" in result.stdout and "two\\x0alines" in result.stdout
    assert "<" not in page_data(tmp_path)
    assert [row["Method full name"] for row in details(tmp_path / "details.csv")] == [
        method["name"] for method in result.json["methods"]
    ]
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    rows = summary.split("### Changed at the same size\n\n")[1].split("\n\n")[0].splitlines()
    assert [len(re.findall(r"(?<!\\)\|", row)) for row in rows] == [6] * 7
    assert "<script>" in summary and "<script>" not in re.sub(r"(`+).+?\1", "", summary)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_name_is_never_a_formula(jitrr, optimized, tmp_path, name):
    result = jitrr.json("asmdiffs", "-c", "1", optimized)
    result["details"][0]["name"] = name
    (tmp_path / "result.json").write_text(json.dumps(result))
    jitrr("report", "--details", tmp_path / "rows.csv", tmp_path / "result.json")
    assert details(tmp_path / "rows.csv")[0]["Method full name"] == f"'{name}"


def test_samples_rank_the_changes(jitrr, report, optimized, tmp_path):
    changed = [method["context"] for method in report.json["methods"]]
    warm, hot = [context for context in changed if context not in listed(report.folder)][:2]
    unchanged = min(set(range(1, 1000)) - set(changed))
    sampled = with_samples(optimized, tmp_path / "sampled.mch", {warm: 50, hot: 200, unchanged: 300}, total=1000)
    result = jitrr.with_json("asmdiffs", *NO_PROMOTION, "--listings", 2, "-o", tmp_path, sampled, status=2)
    assert (result.json["samples"], result.json["changed_samples"]) == (1000, 250)
    assert [(method["context"], method["samples"]) for method in result.json["methods"][:2]] == [(hot, 200), (warm, 50)]
    assert {hot, warm} <= listed(tmp_path)
    for text in texts(result, tmp_path):
        assert "25.0% of the samples lie in changed methods" in text
    assert re.search(rf"Hottest changed methods\n +Samples .*\n +20.0% .* {hot} ", result.stdout)

    sampled_once = with_samples(optimized, tmp_path / "once.mch", {warm: 1}, total=5000)
    once = jitrr("asmdiffs", *NO_PROMOTION, "-c", warm, sampled_once, status=2).stdout
    assert "Hottest" not in once and "<0.1% of the samples" in once

    hottest = jitrr.json("asmdiffs", *NO_PROMOTION, "--hot", 2, "-o", tmp_path, sampled, status=2)
    assert (hottest["contexts"], hottest["samples"], hottest["changed_samples"]) == (2, 1000, 200)
    assert listed(tmp_path) == {hot}
    assert "--sample" in jitrr("asmdiffs", "--hot", 2, optimized, status=255).stderr
