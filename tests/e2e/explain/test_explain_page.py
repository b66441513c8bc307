"""The page of explain -o, in a real browser."""

import re

import pytest

from support import browser
from support.browser import Keys
from support.dotnet import compile_csharp
from support.explaining import PLANTED, SPLIT, by_name, line_of, planted, record_planted, record_split, split
from support.recordings import record_command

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
    page.wait(lambda: page.find("#viewer").is_displayed())


def test_the_hottest_method_is_first_and_opens_at_its_hottest_line(page, report):
    page.open(report)
    assert page.texts("#methods a.name")[0] == "Split:Loops(ulong)"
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
    assert "Cases:Calls" in page.find("#viewer-name").text
    page.find("#findings .calls a").click()
    page.wait(lambda: "Cases:Refused" in page.find("#viewer-name").text)
    page.driver.back()
    page.wait(lambda: "Cases:Calls" in page.find("#viewer-name").text)
    page.driver.back()
    page.wait(lambda: not page.find("#viewer").is_displayed())
    assert page.texts("#methods td.name > :not(.narrow)") == ["Cases:Calls(int)", "inlines Cases:Small(int)"]
    page.open(report, fragment="#99999&sort=-allocations")
    assert "no context 99999" in page.find("#absent").text
    counts = [int(text or 0) for text in page.texts("#methods td.allocations")]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > 1


@pytest.mark.parametrize("width", [480, 800])
def test_a_narrow_window_needs_no_sideways_scrolling(page, report, width):
    page.open(report, width)
    assert page.fits()
    assert page.find("#methods td.name").size["width"] > 200
    open_first(page, "Nested")
    assert page.fits()


def test_source_stays_text(page, jitrr, csharp, tmp_path):
    line = "static void Main() {} // </script><img src=x onerror=alert(1)><!--"
    program, path = csharp(f"class Odd {{\n{line}\n}}", flags=["-debug:portable"]), tmp_path / "odd.mch"
    jitrr("collect", "--method", "Odd:Main", "-o", path, "--", *program.command)
    jitrr("explain", "--symbols", program.path, "-o", tmp_path, path)
    page.open(tmp_path, fragment="#1")
    assert page.texts("#source .text") == [line]
    assert page.texts("img") == []


def pane_in_focus(page):
    return page.run("return document.activeElement.closest('.rows')?.id")


def test_each_pane_is_one_tab_stop_with_arrows_within(page, report):
    page.open(report)
    open_first(page, "cases.nested")
    stops = [pane_in_focus(page)]
    for _ in range(2):
        page.press(Keys.TAB)
        stops.append(pane_in_focus(page))
    assert stops == ["findings", "source", "code"]
    instructions = page.texts("#code .instruction")
    for key, index in ((Keys.DOWN, 1), (Keys.DOWN, 2), (Keys.UP, 1), (Keys.END, -1), (Keys.HOME, 0)):
        page.press(key)
        assert page.texts("#code .chosen") == [instructions[index]]
    page.press_with(Keys.SHIFT, Keys.TAB)
    assert pane_in_focus(page) == "source"


def test_other_keys_stay_the_browsers(page, report):
    page.open(report, height=500)
    open_first(page, "cases.nested")
    page.click("#code .instruction")
    page.run("""addEventListener("keydown", (event) => {
        if (event.ctrlKey && event.key === "c") document.body.dataset.taken = event.defaultPrevented })""")
    page.press_with(Keys.CONTROL, "c")
    assert page.run("return document.body.dataset.taken") == "false"
    page.press(Keys.PAGE_DOWN)
    page.wait(lambda: page.run("return document.getElementById('code').scrollTop") > 100)


@pytest.mark.parametrize(("width", "height"), [browser.DESKTOP, browser.PHONE, browser.SIDEWAYS])
def test_the_instructions_of_a_line_are_counted_and_each_is_shown(page, report, width, height):
    page.open(report, width, height)
    open_first(page, "cases.nested")
    if page.find("#show-source").is_displayed():
        page.click("#show-source")
    page.click("#source .line", "list after inlinee")
    marked, seen = page.texts("#code .chosen"), []
    for number in range(1, len(marked) + 1):
        assert page.find("#marks span").text == f"Instruction {number} of {len(marked)}"
        assert page.is_in_sight("#code .current") and page.is_in_sight("#source .chosen")
        seen += page.texts("#code .current")
        page.press("j")
    assert seen == marked and len(marked) > 3


def test_the_address_has_the_chosen_row_and_back_returns_to_it(page, report):
    page.open(report)
    open_first(page, "Cases:Calls")
    page.click("#source .line", "refused second")
    page.reload()
    assert page.focused().text.endswith("refused second") and page.texts("#code .chosen")
    page.click("#findings .calls", f"Planted.cs:{line_of('refused first')}")
    page.press(Keys.ENTER)
    assert "Cases:Refused" in page.find("#viewer-name").text
    page.driver.back()
    page.wait(lambda: "Cases:Calls" in page.find("#viewer-name").text)
    assert page.focused() == page.find("#findings .chosen") and f":{line_of('refused first')}" in page.focused().text


def test_all_methods_returns_to_the_filter_and_the_focus(page, report):
    page.open(report)
    page.press("/", "cases:", Keys.DOWN, Keys.DOWN)
    for origin in (page.focused(), page.find("#hot-lines a")):
        origin.send_keys(Keys.ENTER)
        page.click("#related a", "Whole file")
        page.click("#close")
        page.wait(
            lambda origin=origin: (
                page.focused() == origin and page.is_in_sight(origin) and "file=" not in page.driver.current_url
            )
        )
        assert page.find("#search").get_attribute("value") == "cases:" and "search=cases" in page.driver.current_url


def test_the_overview_starts_with_all_the_time_and_then_the_hottest_lines(page, report):
    page.open(report)
    assert page.texts("main h2")[0] == "Where the time went" and page.top("#hot-lines") < page.top("#methods")
    assert sum(float(text.split("%")[0].lstrip("<")) for text in page.texts("#time-bar div")) == pytest.approx(
        100, abs=0.5
    )
    page.click("#hot-lines a", "// heavy")
    assert page.texts("#source .chosen .gutter") == [str(line_of("heavy", SPLIT))]


def test_ones_own_code_is_shown_by_assembly_and_file(page, report):
    page.open(report)
    assert [text.split()[-3] for text in page.texts("#own-card h3")] == ["Split", "Planted"]
    share = page.find("#hot-lines a", "// heavy").text.split()[0]
    page.click("#own-card a", "Split.cs")
    assert page.texts("#source .heat")[line_of("heavy", SPLIT) - 1] == share
    page.close_viewer()
    page.click("#own-card a", "Planted.cs")
    lines = page.texts("#source .text")
    assert len(lines) == len(PLANTED.read_text().splitlines())
    assert lines[line_of("kept check") - 1].endswith("check range check")
    assert lines[line_of("removed check") - 1].endswith("// removed check")
    page.click("#source .line", "// array")
    page.click("#code .allocations a")
    assert "CORINFO_HELP_NEWARR" in page.texts("#code .chosen")[0]
    page.driver.back()
    page.wait(lambda: page.focused().text.endswith("// array allocation"))


def test_a_method_opens_at_the_top_of_its_findings_and_its_shares_say_of_what(page, report):
    page.open(report, 1300, 160)
    open_first(page, "Split:Loops")
    assert page.run("return document.getElementById('findings').scrollTop") == 0
    assert not page.is_in_sight("#findings .chosen") and page.is_in_sight("#code .chosen")
    assert all(re.search(r"% of the [\d,]+ samples in it and its callees", text) for text in page.texts("#panes h3"))


def test_the_overview_gives_each_call_a_reason_in_plain_words(page, jitrr, tmp_path):
    jitrr("explain", "-o", tmp_path, record_planted())
    page.open(tmp_path)
    calls = page.texts("#highlights .calls li")
    assert all(re.search(r"[Nn]ot inlined: (it|the JIT (?!says)|this)", text) for text in calls)
    assert "it is marked NoInlining" in next(text for text in calls if "Cases:Guarded" in text)
    assert "the delegate's target" in next(text for text in calls if "delegate call" in text)


def test_a_line_has_the_sites_of_its_last_tier_and_each_tier_leads_to_the_others(page, jitrr, tmp_path):
    jitrr("explain", "--symbols", planted().path, "-o", tmp_path, record_planted(tiered=True))
    page.open(tmp_path, fragment="#tier=Tier0")
    open_first(page)
    assert "this code is not optimised" in page.find("#findings .calls").text
    page.click("#related a", "Tier1")
    assert page.texts("#viewer-facts span")[0] == "Tier1" and page.texts("#findings .inline")
    page.click("#related a", "Whole file")
    page.click("#source .line", "// guarded")
    assert page.texts("#code .method") == ["Cases:Guarded(IShape) Tier1"]


def test_a_line_that_is_optimised_away_has_no_sites_of_an_earlier_tier(page, jitrr, tmp_path):
    first = record_command("planted", lambda _: planted().command, "--method", "Cases:OnStack")
    jitrr("explain", "--symbols", planted().path, "--method", "Cases:OnStack", "-o", tmp_path, first, record_planted())
    page.open(tmp_path, fragment="#file=1")
    page.click("#source .line", "// on stack")
    assert page.texts("#source .badge") == []
    assert "no instruction for this line" in page.find("#code").text


CALLING = """using System.Runtime.CompilerServices;
static class Calling {
    static object kept;
    [System.Runtime.InteropServices.DllImport("libc")] static extern long clock();
    [MethodImpl(MethodImplOptions.NoInlining)] static void Make(long x) {
        for (int i = 0; i < 1000000; i++) x = x * 31 ^ x >> 7;
        kept = x; }
    [MethodImpl(MethodImplOptions.NoInlining)] static int Twice(int[] a, int i) => a[a[i]];
    static void Main() {
        kept = "host:www.example.org";
        for (long end = clock() + 300000; clock() < end;)
            Make(Twice(new int[1], 0));
        kept = new System.Collections.Generic.List<(int, byte)> { (1, 2) };
    } }"""


@pytest.fixture(scope="module")
def calling(jitrr, tmp_path_factory):
    """Main spends its time in Make. The list adds methods that have no source."""
    program, folder = compile_csharp(CALLING, flags=["-debug:embedded"]), tmp_path_factory.mktemp("calling")
    run = record_command("calling", lambda _: program.command, "--sample", env={"DOTNET_TieredCompilation": 0})
    result = jitrr.with_json("explain", "--symbols", program.path, "-o", folder, run)
    result.folder = folder
    return result


@pytest.mark.parametrize(("width", "height"), [browser.DESKTOP, browser.PHONE])
def test_a_method_has_its_own_and_total_share(page, calling, width, height):
    main, whole = by_name(calling.json)["Main"], calling.json["time"]["samples"]
    page.open(calling.folder, width, height, fragment="#search=Calling:Main")
    [own], [total] = page.texts("#methods td.samples"), page.texts("#methods td.total")
    assert float(total.rstrip("%")) == pytest.approx(100 * main["total_samples"] / whole, abs=0.06)
    assert total != own and total in page.find("#methods tbody tr").text
    page.click("#methods a.name")
    assert re.fullmatch(
        rf"{own or '0.0%'} of all samples.*, {total} with its callees", page.find("#viewer-facts span").text
    )


def test_a_caller_leads_to_its_call_whose_time_is_not_the_allocations(page, calling):
    page.open(calling.folder)
    open_first(page, "Calling:Make")
    assert re.match(r"[\d.]+% Calling:Main", page.find("#findings .caller").text)
    page.click("#findings .caller a")
    [call] = page.texts("#code .chosen")
    assert "Calling:Make" in call and page.is_in_sight("#code .chosen")
    reached = page.find("#findings .allocations", "box Int64").text
    assert reached.startswith(f"box Int64 through Calling:Make ({call.split('%')[0]}% in the whole call)")


def test_equal_sites_share_a_row(page, calling):
    page.open(calling.folder)
    open_first(page, "Calling:Twice")
    assert page.click("#findings .range_checks").text.startswith("2 × range check")
    assert [text.split()[0] for text in page.texts("#code .chosen .text")] == ["jae", "jae"]


def test_a_literal_is_not_shortened_like_a_name(page, calling):
    page.open(calling.folder)
    open_first(page, "Calling:Main")
    assert '  ; "host:www.example.org"' in page.texts("#code .comment")


def test_the_table_narrows_to_ones_own_code(page, calling):
    page.open(calling.folder)
    assert len(page.texts("#methods a.name")) > 3
    page.click("#own")
    page.reload()
    assert sorted(page.texts("#methods a.name b")) == ["Main", "Make", "Twice"]


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "size"), [("light", browser.DESKTOP), ("dark", browser.PHONE)])
def test_it_is_accessible(page, report, theme, size):
    page.open(report, *size)
    page.choose_theme(theme)
    assert page.accessibility_faults() == []
    open_first(page, "cases.nested")
    page.click("#findings .allocations")
    assert page.accessibility_faults() == []
    page.close_viewer()
    page.click("#own-card a", "Split.cs")
    assert page.accessibility_faults() == []
