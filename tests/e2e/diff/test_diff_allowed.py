"""`allow` comments, --exclude, and the places of SARIF's results."""

import json
import re

import pytest

from support.dotnet import COMPILER_SERVER, PLAIN, compile_csharp, csc
from support.paths import WORKLOADS
from support.programs import run

SOURCE = WORKLOADS / "diff" / "Allowances.cs"
TEXT = SOURCE.read_text(encoding="utf-8")
GATE = ("--fail-on-new", "allocation")
ONE_SITE = "public class One {{ public static object Make() => {}; }}"


def library(source):
    return compile_csharp(source, name="Allowances", library=True, flags=["-debug:portable"]).path


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    base = tmp_path_factory.mktemp("base") / SOURCE.name
    base.write_text(re.sub(r".*/\*diff.*", "", TEXT), encoding="utf-8")
    return library(base), library(SOURCE)


@pytest.fixture(scope="module")
def compared(jitrr, sides, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    result = jitrr.with_json("diff", *sides, *GATE, "-o", folder, status=2)
    result.folder = folder
    return result


@pytest.mark.parametrize(("mark", "key"), [("new", "sites"), ("allowed", "allowed")])
def test_each_allocation_is_new_or_allowed_on_its_line(compared, mark, key):
    lines = [number for number, line in enumerate(TEXT.splitlines(), 1) if re.search(rf"/\*diff[ \w]* {mark}", line)]
    assert sorted(site["line"] for site in compared.json[key] if site["kind"] == "allocation") == lines


def test_every_report_gives_the_reason(compared):
    reason = "rare in <real> input"
    [method] = [each for each in compared.json["methods"] if ":OnItsLine(" in each["name"]]
    [site] = method["allowed"]
    assert site["allowance"] == {"reason": reason, "file": str(SOURCE), "line": site["line"]}
    assert f"Allowances.cs:{site['line']}: allocation of Item because {reason}" in compared.stdout
    assert f"`{reason}`" in (compared.folder / "summary.md").read_text()
    results = json.loads((compared.folder / "diff.sarif").read_text())["runs"][0]["results"]
    suppressed = [each for each in results if "suppressions" in each]
    assert [each["suppressions"][0]["justification"] for each in suppressed] == [
        each["allowance"]["reason"] for each in compared.json["allowed"]
    ]
    assert {each["level"] for each in suppressed} == {"note"}


def test_the_gate_passes_when_the_rest_is_excluded(jitrr, sides):
    excluded = ("OfAnotherKind", "Allowances:Half*", "NewBefore*", "ClosureInLoop")
    result = jitrr.json("diff", *sides, *GATE, *(f"--exclude={glob}" for glob in excluded))
    assert len(result["methods"]) == 4 and all(method["allowed"] for method in result["methods"])


def test_an_allowance_without_its_reason_accepts_nothing(jitrr):
    base, diff = (library(ONE_SITE.format(code) + " // jitrr: allow allocation") for code in ("null", "new One()"))
    result = jitrr.with_json("diff", base, diff, *GATE, status=255)
    assert re.search(r"source0\.cs\(1,\d+\): 'allow' needs a reason", result.stdout)
    assert (len(result.json["sites"]), result.json["allowed"]) == (1, [])


def test_sarif_paths_start_at_the_outer_repository_or_are_file_uris(jitrr, tmp_path):
    submodule = tmp_path / "outer" / "ext" / "sub"
    submodule.mkdir(parents=True)
    (tmp_path / "outer" / ".git").mkdir()
    for marker in (tmp_path / "outer" / ".gitmodules", submodule / ".git"):
        marker.touch()
    (submodule / "Sub.cs").write_text(ONE_SITE.format("new One()"))
    base, diff = library(ONE_SITE.format("null")), tmp_path / "Allowances.dll"

    def uri(*flags):
        options = ("-t:library", "-optimize+", "-debug:portable", f"-out:{diff}", *flags)
        run(*csc(*COMPILER_SERVER, *options, submodule / "Sub.cs"), env=PLAIN)
        jitrr("diff", base, diff, "-o", tmp_path / "report", status=2, cwd="/")
        [result] = json.loads((tmp_path / "report" / "diff.sarif").read_text())["runs"][0]["results"]
        return result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]

    assert uri() == "ext/sub/Sub.cs"
    assert uri(f"-pathmap:{submodule}/=C:\\a b\\") == "file:///C:/a%20b/Sub.cs"
