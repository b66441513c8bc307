"""The other costs that explain finds, for each runtime and target."""

import re

import pytest

from support import browser, nuget
from support.collecting import fetched_runtimes
from support.dotnet import RELEASES, compile_csharp
from support.explaining import by_name
from support.paths import WORKLOADS

SOURCE = WORKLOADS / "explain" / "Costs.cs"

driver, page = browser.driver, browser.page


def planted(code):
    """{(line, "kind" or "kind bytes")} for "jit" or "r2r"."""
    found = set()
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if (mark := re.search(r"[;)] // (?:(\w+): )?(.*)", line)) and mark[1] in {None, code}:
            found |= {(number, site) for site in mark[2].split(", ")}
    return found


def found(explained):
    return {
        (site.get("near", site)["line"], f"{site.get('kind', 'range_check')} {site.get('bytes', '')}".strip())
        for method in explained["methods"]
        if not method["name"].startswith(("Loops", "Late:"))
        for site in method["costs"] + method["range_checks"]
    }


def explain(jitrr, folder, *options, runtime=None, env=None):
    library = compile_csharp(SOURCE, library=True, runtime=runtime, flags=["-debug:portable"]).path
    jitrr("compile", "-o", folder / "costs.mch", *options, library, env=env)
    result = jitrr.with_json("explain", "--top", 0, "--symbols", library, "-o", folder, folder / "costs.mch", env=env)
    result.folder = folder
    return result


@pytest.fixture(scope="module")
def explained(jitrr, tmp_path_factory):
    return explain(jitrr, tmp_path_factory.mktemp("costs"))


def test_each_cost_is_on_its_line_and_no_other(explained):
    assert found(explained.json) == planted("jit")


@pytest.mark.slow
@pytest.mark.parametrize("major", RELEASES)
def test_other_runtimes_have_the_same(jitrr, tmp_path, other_runtime, major):
    env = fetched_runtimes(RELEASES[major])
    result = explain(jitrr, tmp_path, "--runtime", RELEASES[major], runtime=other_runtime(major), env=env).json
    assert found(result) == planted("jit")
    assert [site["type"] for site in by_name(result)["ReadLate"]["costs"]] == ["Late"]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["linux-x64", "linux-arm64", "win-x64"])
def test_precompiled_code_has_the_same(jitrr, tmp_path, runtime, target):
    for name in ("Microsoft.NETCore.App.Crossgen2.linux-x64", f"Microsoft.NETCore.App.Runtime.{target}"):
        nuget.package(name, runtime.version)
    result = explain(jitrr, tmp_path, "--runtime", runtime.version, "--target", target, env=fetched_runtimes()).json
    assert found(result) == planted("r2r")
    methods = by_name(result)
    assert [site["type"] for name in ("IsOpen", "ReadLate") for site in methods[name]["costs"]] == ["Open", "Late"]


def test_a_cost_names_its_class_and_helper(explained):
    methods = by_name(explained.json)
    sites = [site for name in ("IsShape", "ReadLate") for site in methods[name]["costs"]]
    assert [(site["type"], site["helper"]) for site in sites] == [
        ("IShape", "ISINSTANCEOFINTERFACE"),
        ("Late", "GET_NONGCSTATIC_BASE"),
    ]
    assert "    cast to IShape (ISINSTANCEOFINTERFACE)  Costs.cs:" in explained.stdout


def test_the_jits_own_loops_are_no_loops_of_the_method(explained):
    methods = by_name(explained.json)
    assert [site["how_often"] for name in ("ScratchAny", "LocalHuge") for site in methods[name]["costs"]] == [
        "every_call"
    ] * 2


def test_only_the_slow_copy_of_a_cloned_loop_is_marked(explained):
    def slow(name, key):
        return [site.get("in_slow_copy", False) for site in by_name(explained.json)[name][key]]

    assert (slow("Cloned", "range_checks"), slow("Cloned", "costs")) == ([False, True, True], [False, True])
    assert slow("Successive", "range_checks") == [False, False]


def test_write_barriers_outside_loops_share_a_line(explained):
    text = explained.stdout.split("\nLoops:Stores(")[1].split("\n\n")[0]
    assert re.search(r"Other costs: 4\n    write barrier .*\[in a loop\].*\n    3 write barriers outside loops", text)


def test_the_page_lists_costs_and_chooses_their_code(page, explained):
    page.open(explained.folder)
    assert any(text.startswith("division") for text in page.texts("#highlights .costs li"))
    page.press("/", "loops.stores", browser.Keys.ENTER)
    page.wait(lambda: page.find("#viewer").is_displayed())
    in_loop, others = page.texts("#findings .costs")
    assert in_loop.endswith("loop") and others.endswith("write barrier outside loops")
    page.driver.find_elements("css selector", "#findings .costs")[1].click()
    assert ["ASSIGN_REF" in text for text in page.texts("#code .chosen")] == [True] * 3
