"""What jitrr diff finds between two builds, two runtimes and two runs."""

import json
import shutil

import pytest

from support import nuget
from support.collecting import fetched_runtimes
from support.paths import ROOT, WORKLOADS
from support.recordings import record_command
from support.reports import change, openings
from support.shop import SOURCE, build_shop, marked_lines

GATE = ("--fail-on-new", "all")


@pytest.fixture(scope="module")
def shop(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    result = jitrr.with_json(
        "diff", build_shop(), build_shop(after=True), "-o", folder, "--keep-recordings", *GATE, status=2
    )
    result.folder, result.recordings = folder, (folder / "base.mch", folder / "diff.mch")
    result.methods = by_name(result.json)
    return result


@pytest.fixture(scope="module")
def shapes(csharp):
    return csharp(WORKLOADS / "diff" / "hot_shapes.cs", WORKLOADS / "common" / "Tiering.cs", flags=["-debug:portable"])


def by_name(result):
    return {method["name"].split(":")[1].split("(")[0]: method for method in result["methods"]}


def kinds(sites):
    return [site["kind"] for site in sites]


def test_what_only_moved_is_no_difference(shop):
    assert not [
        method["name"] for method in shop.json["methods"] if "Moved" in method["name"] and "Rules" not in method["name"]
    ]
    assert not [method["name"] for method in shop.json["methods"] if "<Rules>" in method["name"]]
    assert shop.json["only_base"] == ["Shop.Cart:Removed(int):int"]
    added = sorted(name.split(":")[1].split("(")[0].rstrip("0123456789_") for name in shop.json["only_diff"])
    assert added == ["<First>b", "<Rules>b", "First", "Greeting", "Refund"]


def test_each_site_is_found_on_its_line(shop):
    for how in ("new", "gone"):
        sites = [site for method in shop.json["methods"] if "Shop.Cart" in method["name"] for site in method[how]]
        assert {(site["kind"], site["line"]) for site in sites} == marked_lines(how)
        assert {site["file"] for site in sites} == {str(SOURCE)}
    [box, _], [call] = shop.methods["Buy"]["new"], shop.methods["Pay"]["new"]
    assert (box["type"], box["method"]) == ("System.Int32", "Shop.Cart:Remember(int)")
    assert "Round" in call["callee"] and "noinline" in call["reason"]
    assert f"Shop.cs:{box['line']}: box of System.Int32" in shop.stdout


def test_what_came_with_an_inlinee_or_only_throws_is_not_new(shop):
    assert shop.methods["Gift"]["new"] == shop.methods["Guard"]["new"] == []
    assert change(shop.methods["Gift"]) > 0 < change(shop.methods["Guard"])


def test_causes_are_named_and_grouped(shop):
    causes = {name: [cause["kind"] for cause in method["causes"]] for name, method in shop.methods.items()}
    assert [causes[name] for name in ("Sum", "Hash", "Pick")] == [["il"]] * 3
    assert [causes[name] for name in ("Buy", "Import", "Pay")] == [["inlinee"], ["declarations"], ["declarations"]]
    [helper] = [cause for cause in shop.json["causes"] if "Remember" in cause["text"]]
    assert set(helper["contexts"]) == {shop.methods[name]["context"] for name in ("Remember", "Buy", "Sell")}
    assert [site["contexts"] for site in shop.json["sites"] if site.get("type") == "System.Int32"] == [
        helper["contexts"]
    ]


def test_methods_rank_by_new_sites_and_then_by_bytes(shop):
    def counted(sites):
        return sum(site["how_often"] in {"every_call", "in_loop"} for site in sites)

    figures = [(counted(method["new"]), abs(change(method))) for method in shop.json["methods"]]
    assert figures == sorted(figures, reverse=True) and figures[-1] == (0, 0)


def test_sarif_has_each_new_site_once_by_its_path_in_the_repository(shop):
    log = json.loads((shop.folder / "diff.sarif").read_text())
    [run] = log["runs"]
    # A lost inline stands on the edit behind it, and is related to its call.
    own = [(result["ruleId"], result.get("relatedLocations", result["locations"])) for result in run["results"]]
    places = [(kind, locations[0]["physicalLocation"]) for kind, locations in own]
    lines = [(kind, place["region"]["startLine"]) for kind, place in places]
    assert log["version"] == "2.1.0" and all(lines.count(line) == 1 for line in marked_lines("new"))
    uri = SOURCE.relative_to(ROOT).as_posix() if (ROOT / ".git").exists() else SOURCE.name
    assert all(place["artifactLocation"]["uri"].endswith(uri) for _, place in places)
    levels = {(result["level"], "(runs once)" in result["message"]["text"]) for result in run["results"]}
    assert levels == {("error", False), ("note", True)}


def test_a_gate_fails_only_for_its_kinds(jitrr, shop):
    def status(method, *gate):
        return jitrr("diff", *shop.recordings, "--method", f"*:{method}", *gate, status=None).returncode

    assert [status("Sum", "--fail-on-new", kind) for kind in ("allocation,call", "Range-Check")] == [0, 2]
    assert [status("Sum", "--fail-on", percent) for percent in (1, 1000)] == [2, 0]
    assert [status("Hash"), status("Hash", *GATE), status("Check")] == [2, 0, 0]
    assert "not 'boxes'" in jitrr("diff", *shop.recordings, "--fail-on-new", "boxes", status=64).stderr


def test_asmdiffs_finds_sites_through_the_same_code(jitrr, shop):
    options = ("--diff-option", "JitNoInline=1", "--symbols", build_shop(), "--method", "*:Pay", shop.recordings[0])
    [method] = jitrr.json("asmdiffs", *options, "--fail-on-new", "call", status=2)["methods"]
    assert {(site["kind"], site["line"]) for site in method["new"]} < marked_lines("new") and method["gone"] == []
    assert kinds(method["new"]) == ["call"] and kinds(method["causes"]) == ["jit"]
    jitrr("asmdiffs", *options, "--fail-on-new", "allocation")


def test_sides_that_do_not_fit_are_said_first_and_pass_no_gate(jitrr, shop, recording, tmp_path):
    base = shop.recordings[0]
    (tmp_path / "empty.mch").touch()
    cases = {
        "The diff side is empty": (255, base, tmp_path / "empty.mch"),
        "The sides have nothing in common": (255, base, recording("tiers")),
        "Shop is a Debug build in diff and a Release build in base": (255, base, build_shop(optimize=False)),
    }
    for words, (status, *sides) in cases.items():
        result = jitrr.with_json("diff", *sides, *GATE, "-o", tmp_path / "report", status=status)
        assert all(opening.startswith(words) for opening in openings(result, tmp_path / "report"))


def test_dynamic_methods_of_one_name_pair_by_their_code_whatever_their_il(jitrr, csharp, tmp_path):
    program = csharp(WORKLOADS / "diff" / "PaddedTwins.cs")
    sides = [tmp_path / f"{nops}.mch" for nops in (1, 2)]
    for side in sides:
        jitrr("collect", "--method", "Twin", "-o", side, "--", *program.command, side.stem)
    result = jitrr.json("diff", *sides)
    assert (result["paired"], result["different"], result["only_base"], result["only_diff"]) == (2, 0, [], [])


def test_another_program_fails_a_gate(jitrr, recording):
    sides = [recording(name, all_methods=True) for name in ("tiers", "control_flow")]
    result = jitrr("diff", *sides, "--method", "System.String:*", "--fail-on", 1000, status=2)
    assert "The sides are different programs: the base is tiers, and the diff is control_flow." in result.stdout


@pytest.mark.slow
def test_another_target_fails_a_gate(jitrr, shop, runtime, tmp_path):
    nuget.package("Microsoft.NETCore.App.Crossgen2.linux-x64", runtime.version)
    env = fetched_runtimes()
    jitrr("compile", "--r2r", "--target", "linux-arm64", "-o", tmp_path / "arm.mch", build_shop(), env=env)
    result = jitrr("diff", shop.recordings[0], tmp_path / "arm.mch", "--fail-on", 1000, env=env, status=2)
    assert "the base is linux-x64 (runtime), and the diff is linux-arm64 (crossgen2)" in result.stdout.split("Base:")[0]


def test_equal_sides_and_idle_options_are_told_of(jitrr, shop):
    result = jitrr.json("diff", build_shop(), shop.recordings[0], *GATE)
    assert result["different"] == 0 < result["paired"] and result["alerts"][0].startswith(
        "Both sides are the same build"
    )
    [warning] = jitrr.json("diff", build_shop(), "--diff-option", "JitNoInlien=1")["warnings"]
    assert "never read the option JitNoInlien" in warning


def test_an_option_acts_live_but_unasked_features_fail_the_gate(jitrr, csharp, tmp_path):
    program = csharp(WORKLOADS / "faults" / "isa_off.cs").path
    options = ("-o", tmp_path, "--keep-recordings", *GATE)
    result = jitrr.json("diff", "--diff-option", "EnableHWIntrinsic=0", program, *options, status=None)
    assert change(by_name(result)["Sum"]) != 0 and kinds(by_name(result)["Sum"]["causes"]) == ["jit"]
    assert result["alerts"] == []
    recorded = jitrr.with_json(
        "diff", tmp_path / "base.mch", tmp_path / "diff.mch", "--method", "*:Shift", "--fail-on", 1000, status=2
    )
    assert recorded.stdout.startswith("The sides were compiled for different CPU features")


def test_wrong_sides_are_refused_with_the_cause(jitrr, shop, tmp_path):
    base = shop.recordings[0]
    for words, arguments in {
        "the sides are the same": [build_shop()],
        "is no assembly": [base],
        "is a recording, so its runtime and options are settled": [base, base, "--diff-runtime", 9],
        "has no place": [base, "--", "true"],
    }.items():
        assert words in jitrr("diff", *arguments, status=64).stderr
    copy = shutil.copy(base, tmp_path / "base.mch")
    for words, arguments in {
        "absent.dll: No such file": [base, tmp_path / "absent.dll"],
        "format 2": [base, ROOT / "tests" / "data" / "format-1.mch"],
        "is a pipe": [base, "-"],
        "base: the command ended with status 1": ["--", "false"],
        "would be overwritten": [build_shop(), copy, "-o", tmp_path, "--keep-recordings"],
    }.items():
        assert words in jitrr("diff", *arguments, status=255).stderr


def test_a_profile_alone_fails_no_gate(jitrr, shapes):
    sides = [
        record_command("shapes", lambda _, extra=extra: [*shapes.command, *extra], "--assembly", "hot_shapes")
        for extra in ([], ["circles"])
    ]
    result = jitrr.with_json("diff", *sides, "--method", "Shapes:Total", "--fail-on", 0, *GATE)
    [method] = result.json["methods"]
    assert kinds(method["causes"]) == ["profile"] and result.json["profile_only"] == 1
    assert "Changed by the profile" in result.stdout
    jitrr("diff", *sides)


@pytest.mark.slow
def test_a_hot_loop_that_lost_its_inlines_comes_first(jitrr, shapes, tmp_path):
    options = ("--diff-option", "JitEnableGuardedDevirtualization=0", "--diff-option", "Fail=1", "-o", tmp_path)
    result = jitrr.with_json("diff", *options, "--", *shapes.command, status=1)
    method = result.json["methods"][0]
    assert method["name"].startswith("Shapes:Total") and method["hot"] and change(method) < 0
    assert [(site["kind"], site["callee"], site["line"]) for site in method["new"]] == [
        ("indirect_call", "IShape:Area():int:this", 28)
    ]
    assert result.json["sites"][0]["contexts"] == [method["context"]]
    assert all(
        opening.startswith("The command failed in diff, with status 7") for opening in openings(result, tmp_path)
    )


@pytest.mark.slow
def test_regressions_between_releases(jitrr, csharp, other_runtime, runtime):
    env = fetched_runtimes("8.0.34", "9.0.23", "11.0.0")
    versions = {8: "8.0.34", 9: "9.0.23", 10: runtime.version, 11: "11.0.0"}

    def methods(name, base, diff, runs=False):
        program = csharp(WORKLOADS / "regressions" / f"{name}.cs", runtime=other_runtime("8"))
        subject = ("--", "dotnet", program.path) if runs else (program.path,)
        sides = ("--base-runtime", versions[base], "--diff-runtime", versions[diff])
        return by_name(jitrr.json("diff", *sides, *subject, env=env, status=2))

    assert kinds(methods("trim_zeros", 9, 10)["WithoutZeros"]["new"]) == ["range_check"]
    assert kinds(methods("trim_zeros", 10, 11)["WithoutZeros"]["gone"]) == ["range_check"] * 2  # and that of Slice
    assert change(methods("sat_cast", 8, 9)["Column"]) > 15
    bloated = methods("lambda_bloat", 9, 10, runs=True)["ApplyFilter"]
    assert change(bloated) > 1000 and bloated["new"] == []
    assert [site["callee"].split("[")[0] for site in bloated["gone"]] == ["System.Linq.Queryable:Where"]
