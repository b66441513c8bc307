"""What a rule covers, in each language, and how check reports it."""

import json
import re
import shutil

import pytest

from support.dotnet import compile_csharp, framework_references, sdk_folder, stock_runtime
from support.paths import WORKLOADS
from support.programs import run

FOLDER = WORKLOADS / "check"
SOURCE = FOLDER / "Rules.cs"
KEYS = ("violations", "allowed", "unfollowed", "unneeded", "unchecked")
MARK = re.compile(rf"\*({'|'.join(KEYS)}) ?(\w*)\*")
PORTABLE = ["-debug:portable"]


def marked(source):
    below = source.suffix == ".vb"
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
    return sorted((number - below, *mark) for number, line in lines for mark in MARK.findall(line))


def reported(result):
    return sorted({(each["line"], key, each.get("kind", "")) for key in KEYS for each in result[key]})


def line_of(text, source=SOURCE):
    [number] = [number for number, line in enumerate(source.read_text("utf-8").splitlines(), 1) if text in line]
    return number


@pytest.fixture(scope="module")
def library():
    return compile_csharp(SOURCE, library=True, flags=PORTABLE).path


@pytest.fixture(scope="module")
def checked(jitrr, library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked")
    result = jitrr.with_json("check", library, "-o", folder, status=2)
    result.folder = folder
    return result


def test_each_marked_line_is_reported_and_no_other(checked):
    assert reported(checked.json) == marked(SOURCE)


def test_a_finding_is_printed_as_a_compiler_prints_an_error(checked):
    line = line_of("object Above()")
    assert (
        f"{SOURCE}({line},37): error JITRR001: allocation of Rules.Item, in Rules.Methods:Above, "
        f"breaks the rule at Rules.cs:{line - 2}\n"
    ) in checked.stdout
    *notices, verdict = checked.stdout.splitlines()
    codes = [re.match(rf"{re.escape(str(SOURCE))}\(\d+,\d+\): (\w+ JITRR00\d): ", each)[1] for each in notices]
    for code, key in {
        "error JITRR001": "violations",
        "warning JITRR003": "unneeded",
        "info JITRR005": "allowed",
    }.items():
        assert codes.count(code) == len(checked.json[key])
    assert verdict.startswith(f"{len(checked.json['violations'])} violations of {checked.json['rules']} rules")


def test_a_site_in_a_callee_stands_on_the_call_whether_or_not_that_was_inlined(checked):
    sites = [each for each in checked.json["violations"] if each["name"].startswith("Rules.Calls:Through(")]
    through = [each["through"][0].partition("(")[0] for each in sites]
    assert through == ["Rules.Calls:Called", "Rules.Calls:Inlined", "System.String:Substring"]
    first = line_of("static int Indexes") - 5
    assert [each.get("related", {}).get("line") for each in sites] == [first, first + 2, None]


def test_every_report_gives_the_reason_of_what_is_allowed(checked):
    reason = "rare in <real> `input`"
    line = line_of(reason)
    [site] = [each for each in checked.json["allowed"] if each["line"] == line]
    assert site["allowance"] == {"reason": reason, "file": str(SOURCE), "line": line}
    assert f"is allowed: {reason}\n" in checked.stdout
    assert re.search(rf"``.*is allowed: {reason} ``", (checked.folder / "summary.md").read_text())
    [log] = json.loads((checked.folder / "check.sarif").read_text())["runs"]
    reasons = [each["suppressions"][0]["justification"] for each in log["results"] if "suppressions" in each]
    assert reasons == [each["allowance"]["reason"] for each in checked.json["allowed"]]
    assert {"in the callee", "in the inlinee", reason} < set(reasons)


def test_sarif_describes_its_rules_and_tells_its_results_apart(checked):
    [log] = json.loads((checked.folder / "check.sarif").read_text())["runs"]
    rules = {rule["id"]: rule for rule in log["tool"]["driver"]["rules"]}
    assert all(rules[each["ruleId"]]["fullDescription"]["text"] for each in log["results"])
    assert all(rule["help"]["text"] for rule in rules.values())
    fingerprints = {each["partialFingerprints"]["jitrrSite/v1"] for each in log["results"]}
    assert len(fingerprints) == len(log["results"]) == sum(len(checked.json[key]) for key in KEYS)
    texts = [each["message"]["text"] for each in log["results"]]
    assert any("int[]," in text for text in texts) and not any("](" in text or "\\" in text for text in texts)
    assert log["invocations"][0]["exitCode"] == 2


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16"), ("\n", "utf-16-be")]
)
def test_rules_read_the_same_however_the_file_is_saved(jitrr, checked, tmp_path, line_end, encoding):
    text = "\ufeff" * (encoding == "utf-16-be") + SOURCE.read_text(encoding="utf-8").replace("\n", line_end)
    (tmp_path / SOURCE.name).write_bytes(text.encode(encoding))
    saved = compile_csharp(tmp_path / SOURCE.name, library=True, flags=PORTABLE).path
    result = jitrr.json("check", saved, "--method", "Rules.Spelling:*", status=2)
    assert reported(result) == [each for each in marked(SOURCE) if each[0] > line_of("class Spelling")]
    assert {each["id"] for each in result["violations"]} < {each["id"] for each in checked.json["violations"]}


def test_forbid_needs_no_comments_and_no_symbols(jitrr, library, tmp_path):
    bare = shutil.copy(library, tmp_path)
    result = jitrr.with_json("check", bare, "--forbid", "allocation", "--method", "Methods:Free*", status=2)
    assert sorted(each["name"].partition("(")[0] for each in result.json["violations"]) == [
        "Rules.Methods:Free",
        "Rules.Methods:FreeAfterIt",
    ]
    assert (result.json["rules"], result.json["checked"]) == (1, 2)
    assert result.stdout.startswith(f"{bare}: error JITRR001: allocation of Rules.Item")
    assert "without a portable PDB" in jitrr("check", bare, status=255).stdout


def test_exclude_leaves_methods_out_with_their_lambdas(jitrr, library):
    options = ("--method", "MadeByTheCompiler:*Lambda", "--method", "Methods:Clean")
    result = jitrr.json("check", library, *options, "--exclude", "*:Lambda", "--exclude", "OnlyLambda")
    assert (result["rules"], result["checked"], reported(result)) == (1, 1, [])


def test_a_verdict_does_not_depend_on_the_filter(jitrr, library, checked):
    result = jitrr.json("check", library, "--method", "Calls:OfThrowers", status=2)
    assert result["violations"] == [each for each in checked.json["violations"] if "OfThrowers" in each["name"]]
    assert (len(result["violations"]), result["unfollowed"]) == (1, [])


def test_instantiate_adds_to_what_is_checked(jitrr, library):
    options = ("--method", "Methods:NeverUsed", "--instantiate", "Methods:NeverUsed[double]")
    assert reported(jitrr.json("check", library, *options, status=2)) == [
        (line_of("NeverUsed"), "violations", "allocation")
    ]


def test_fingerprints_survive_an_edit_that_renumbers_lambdas(jitrr, checked, tmp_path):
    opening = "class MadeByTheCompiler\n{\n"
    edited = tmp_path / SOURCE.name
    edited.write_text(
        SOURCE.read_text("utf-8").replace(opening, opening + "static Action New() => () => { };\n"), "utf-8"
    )
    result = jitrr.json("check", compile_csharp(edited, library=True, flags=PORTABLE).path, status=2)
    assert [each["name"] for each in result["violations"]] != [each["name"] for each in checked.json["violations"]]
    assert {each["id"] for each in result["violations"]} == {each["id"] for each in checked.json["violations"]}


def test_no_rule_is_no_success(jitrr, library):
    assert "There is no rule" in jitrr("check", library, "--method", "Methods:Free", status=255).stdout
    plain = compile_csharp("public class Plain { int One() => 1; }", library=True, flags=PORTABLE).path
    assert "There is no rule" in jitrr("check", plain, status=255).stdout
    assert jitrr("check", plain, "--if-any").stdout == "Nothing was checked.\n"
    jitrr("check", library, "--if-any", "--method", "Methods:Free", status=255)
    assert "not 'alocation'" in jitrr("check", plain, "--forbid", "alocation", status=64).stderr


def f_sharp_command(output):
    tools = sdk_folder() / "FSharp"
    shutil.copy(tools / "FSharp.Core.dll", output.parent)
    options = ["--nologo", "--noframework", "--targetprofile:netcore", "--nocopyfsharpcore", "--debug:portable"]
    return [tools / "fsc.dll", *options, "--optimize+", "-a", f"-r:{tools / 'FSharp.Core.dll'}", f"--out:{output}"]


def basic_command(output):
    options = ["-nologo", "-noconfig", "-nostdlib", "-vbruntime*", '-define:_MYTYPE=\\"Empty\\"', *PORTABLE]
    return [sdk_folder() / "Roslyn" / "bincore" / "vbc.dll", *options, "-optimize+", "-t:library", f"-out:{output}"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "command"), [("Rules.fs", f_sharp_command), ("Rules.vb", basic_command)])
def test_the_other_languages(jitrr, tmp_path, name, command):
    output = tmp_path / "Rules.dll"
    source = shutil.copy(FOLDER / name, tmp_path)
    mapped = f"{'--' if name.endswith('.fs') else '-'}pathmap:{tmp_path}/=/_/"
    run(stock_runtime().host, *command(output), mapped, *(f"-r:{path}" for path in framework_references()), source)
    result = jitrr.json("check", output, status=2)
    assert reported(result) == marked(FOLDER / name)
    assert {each["file"] for each in result["violations"]} == {source}


def test_what_is_printed_does_not_depend_on_whether_json_is_asked_for(jitrr, library, checked):
    assert max(len(each.get("through", ())) for each in checked.json["violations"]) > 1
    assert jitrr("check", library, status=2).stdout == checked.stdout
