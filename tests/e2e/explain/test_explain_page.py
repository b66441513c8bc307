"""The page of explain -o, in a real browser."""

import pytest

from support import browser
from support.browser import Keys
from support.explaining import SPLIT, line_of, planted, record_planted, record_split, split

driver, page = browser.driver, browser.page


@pytest.fixture(scope="module")
def report(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    symbols = ("--symbols", planted().path, "--symbols", split().path)
    jitrr("explain", *symbols, "-o", folder, record_planted(), record_split(0.4, 0.2))
    assert [file.name for file in folder.iterdir()] == ["index.html"]
    return folder


def open_first(page, *keys):
    page.press("/", *keys, Keys.ENTER)
    page.wait(lambda: page.find("#method").is_displayed())


def test_the_hottest_method_is_first_and_opens_at_its_hottest_line(page, report):
    page.open(report)
    assert page.texts("#methods td.name")[0] == "Split:Loops(ulong)"
    open_first(page)
    assert page.texts("#source .chosen .gutter") == [str(line_of("heavy", SPLIT))]
    assert page.texts("#code .chosen .heat")[0].endswith("%")
    assert "Split:Heavy" in page.texts("#findings .chosen")[0]


def test_findings_source_and_assembly_are_linked(page, report):
    page.open(report)
    open_first(page, "cases.nested")
    page.find("#findings .range_checks").click()
    assert page.texts("#code .chosen .text")[0].startswith("jae")
    assert page.texts("#source .chosen .text") == ["return values[index]; // check in inlinee"]

    lines = page.driver.find_elements("css selector", "#source .line")
    next(line for line in lines if "allocation in inlinee" in line.text).click()
    assert any("CORINFO_HELP_NEWSFAST" in text for text in page.texts("#code .chosen"))
    assert any(text.startswith("object Point in Cases:Make") for text in page.texts("#findings .chosen"))

    page.find("#findings .inline").click()
    assert sorted(page.texts("#source .chosen .gutter")) == [str(line_of("check in inlinee")), str(line_of("calls At"))]


def test_the_filter_finds_inlinees_and_back_returns_to_it(page, report):
    page.open(report)
    open_first(page, "Cases:Small")
    assert "Cases:Calls" in page.find("#method-name").text
    page.find("#findings .calls a").click()
    page.wait(lambda: "Cases:Refused" in page.find("#method-name").text)
    page.driver.back()
    page.driver.back()
    page.wait(lambda: page.find("#overview").is_displayed())
    assert page.texts("#methods td.name") == ["Cases:Calls(int)inlines Cases:Small(int)"]
    page.open(report, fragment="#99999&sort=allocations")
    assert "no context 99999" in page.find("#absent").text
    counts = [int(text or 0) for text in page.texts("#methods td.allocations")]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > 1


@pytest.mark.parametrize("width", [480, 800])
def test_a_narrow_window_needs_no_sideways_scrolling(page, report, width):
    fits = "return document.documentElement.scrollWidth <= innerWidth"
    page.open(report, width)
    assert page.run(fits)
    assert page.find("#methods td.name").size["width"] > 200
    open_first(page, "Nested")
    assert page.run(fits)


def test_source_stays_text(page, jitrr, csharp, tmp_path):
    line = "static void Main() {} // </script><img src=x onerror=alert(1)><!--"
    program, path = csharp(f"class Odd {{\n{line}\n}}", flags=["-debug:portable"]), tmp_path / "odd.mch"
    jitrr("collect", "--method", "Odd:Main", "-o", path, "--", *program.command)
    jitrr("explain", "--symbols", program.path, "-o", tmp_path, path)
    page.open(tmp_path, fragment="#1")
    assert page.texts("#source .text") == [line]
    assert page.texts("img") == []
