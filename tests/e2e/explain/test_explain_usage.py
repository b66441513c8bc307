"""Finding a method, and what explain and disasm do with poor input."""

import json
import re
import shutil

import pytest

from support import five
from support.explaining import PLANTED, by_name, line_of, planted, record_planted
from support.paths import ROOT, WORKLOADS
from support.recordings import record_command

HEADING = "; Assembly listing for method "


@pytest.fixture(scope="module")
def shop(csharp):
    """Two processes of one program, with different code."""
    command = " ".join(map(str, csharp(WORKLOADS / "faults" / "listings.cs").command))
    script = f"{command} && DOTNET_JitAlignLoops=0 {command}"
    options = ("--all-methods", "--keep-duplicates", "--assembly", "listings")
    return record_command("shop", lambda _: ["sh", "-c", script], *options)


def test_a_class_needs_no_namespace_or_arity(jitrr, shop):
    names = {method["name"] for method in jitrr.json("explain", "--method", "Crate:Label", shop)["methods"]}
    assert names == {f"Shop.Storage.Crate`1[{type}]:Label():System.String:this" for type in ("int", "System.__Canon")}


def test_listings_of_one_name_say_whose_they_are(jitrr, shop):
    text = jitrr("disasm", "--method", "HasSeparator", shop).stdout
    (first, one), (second, other) = re.findall(r"\n; context (\d+), process listings \((\d+)\)\n", text)
    assert first != second
    assert one != other
    chosen = jitrr.json("explain", "--method", "HasSeparator", "--process", other, shop)["methods"]
    assert [method["context"] for method in chosen] == [int(second)]
    alone = jitrr("disasm", "--method", "HasSeparator", "--process", one, shop).stdout
    assert (alone.count(HEADING), alone.count("; context")) == (1, 0)
    assert jitrr.json("replay", "--process", "LISTINGS", shop)["ok"] == shop.summary["contexts"]
    assert "no context matches --process 'other'" in jitrr("replay", "--process", "other", shop, status=255).stderr


@pytest.mark.parametrize("command", ["explain", "disasm"])
def test_an_inlinee_leads_to_its_hosts(jitrr, command):
    advice = jitrr(command, "--method", "Cases:At", record_planted(), status=255).stderr
    assert "Planted.Cases:At(int[],int):int was inlined into Planted.Cases:Nested(" in advice
    assert "--inlinee 'Cases:At' selects that method" in advice
    text = jitrr(command, "--inlinee", "Cases:At", record_planted()).stdout
    assert re.findall(r"^(?:; Assembly listing for method )?(Planted\S+)\(", text, re.MULTILINE) == [
        "Planted.Cases:Nested"
    ]
    called = jitrr(command, "--inlinee", "Refused", record_planted(), status=255)
    assert "did not inline it" in called.stderr
    assert called.stdout == ""


@pytest.mark.parametrize(
    "glob", ["Cases:Nestde", "Cases.Nested", "planted.cases:nested", "Planted.Cases::Nested", "Case:Nested"]
)
def test_a_near_name_is_suggested(jitrr, glob):
    advice = jitrr("explain", "--method", glob, record_planted(), status=255).stderr
    assert "did you mean Planted.Cases:Nested(int[],int):int" in advice


def test_a_method_that_another_option_left_out_is_named(jitrr):
    advice = jitrr("disasm", "--method", "Nested", "--tier", "Tier1", record_planted(), status=255).stderr
    assert "the other options leave out Planted.Cases:Nested(int[],int):int (FullOpts, in Planted)" in advice


def box_site(result):
    (site,) = by_name(result.json)["Box"]["allocations"]
    assert site["type"] == "System.Int32"
    return site


def test_embedded_symbols_and_none(jitrr):
    embedded = planted(symbols="embedded")
    recorded = record_command("embedded", lambda _: embedded.command, "--all-methods", "--method", "Cases:Box")
    assert box_site(jitrr.with_json("explain", "--symbols", embedded.path.parent, recorded))["line"] == line_of("box")
    assert "line" not in box_site(jitrr.with_json("explain", recorded))


@pytest.mark.parametrize("fault", ["cut", "windows", "other build"])
def test_symbols_that_cannot_be_used_cost_only_the_lines(jitrr, csharp, tmp_path, fault):
    pdb = planted().copy_to(tmp_path).path.with_suffix(".pdb")
    other = csharp("class Other { static void Main() {} }", name="Planted", flags=["-debug:portable"])
    pdb.write_bytes(
        {
            "cut": pdb.read_bytes()[:300],
            "windows": b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0".ljust(4096, b"\0"),
            "other build": other.path.with_suffix(".pdb").read_bytes(),
        }[fault]
    )
    result = jitrr.with_json("explain", "--symbols", tmp_path, record_planted())
    assert result.stderr.count(str(pdb)) == 1
    assert "line" not in box_site(result)


def test_source_stays_text_and_must_be_the_one_that_was_compiled(jitrr, csharp, tmp_path):
    source = tmp_path / "Odd.cs"
    text = (
        "class Odd { static object Kept;\r\nstatic void Main(string[] a) { Kept = a.Length; } // \x1b[2J</script>\r\n}"
    )
    source.write_bytes(text.encode())
    program, path = csharp(source, flags=["-debug:portable"]), tmp_path / "odd.mch"
    jitrr("collect", "--method", "Odd:Main", "-o", path, "--", *program.command)
    for command in ("explain", "disasm"):
        assert "} // \\x1b[2J</script>\n" in jitrr(command, "--symbols", program.path, path).stdout
    source.write_text(text.replace("a.Length", "12345678"))
    changed = jitrr("explain", "--symbols", program.path, path)
    assert str(source) in changed.stderr
    assert "Kept" not in changed.stdout


def test_a_recording_of_format_1_is_explained_as_far_as_it_goes(jitrr):
    result = jitrr.with_json("explain", "--symbols", PLANTED.parent, ROOT / "tests" / "data" / "format-1.mch")
    assert any(method["calls"] for method in result.json["methods"])
    assert "format 1 has no types' names, source lines" in result.stderr


def test_a_lean_recording_lacks_only_names(jitrr):
    recorded = record_command("lean", lambda _: planted().command, "--lean", "--all-methods", "--assembly", "Planted")
    result = jitrr.with_json("explain", "--symbols", planted().path, recorded)
    calls = [(call["callee"], call["dispatch"], call["line"]) for call in by_name(result.json)["Indirect"]["calls"]]
    assert calls == [(None, "virtual", line_of("virtual")), (None, "delegate", line_of("invoke"))]
    assert "--lean has no names" in result.stderr


def test_a_crash_costs_one_explanation(jitrr, faulty_jit, tmp_path):
    jit = faulty_jit(action="segv", method=five.SECOND, after=1000)
    result = jitrr.with_json("explain", "-j", 1, "--jit", jit, five.write(tmp_path), status=1)
    assert [method["context"] for method in result.json["methods"]] == [1, 3, 4, 5]
    assert "crashed with SIGSEGV\n  context 2: " in result.stderr


def test_outputs(jitrr, tmp_path):
    recorded = shutil.copy(record_planted(), tmp_path / "planted.mch")
    (text,) = {jitrr("explain", "-j", workers, "--json", "-", recorded).stdout for workers in (0, 3)}
    assert json.loads(text)["methods"]
    assert "planted.mch" in jitrr("explain", "--json", recorded, recorded, status=255).stderr
    assert "planted.mch" in jitrr("explain", "-o", recorded, recorded, status=255).stderr
    assert "absent" in jitrr("explain", "--symbols", tmp_path / "absent", recorded, status=255).stderr
    assert "--diffable" in jitrr("disasm", "--source", "--diffable", recorded, status=64).stderr
    jitrr("explain", "--method", "Nothing", "--json", tmp_path / "none.json", recorded, status=255)
    assert not (tmp_path / "none.json").exists()
