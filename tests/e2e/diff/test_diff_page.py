"""The page of diff, in a real browser: from each finding to its code, and back."""

import re

import pytest

from support import browser
from support.browser import Keys
from support.dotnet import compile_csharp
from support.explaining import SPLIT, by_name, record_split
from support.reports import listed

driver, page = browser.driver, browser.page
SHARERS, EDITS, STATEMENTS = 21, 12, 300


def source(after):
    def pick(old, new):
        return new if after else old

    checks = " + ".join(f"values[keys[{n}]]" for n in range(20))
    lines = [
        "using System; public static class Library { public static object Kept; public static volatile int Sink;",
        f"static void Keep(int n) {{ Kept = {pick('null', 'n')}; }} // shared",
        *(
            f"public static void ShareAValueWithOthers{n}(int n, string a, Uri b) => Keep(n + {n});"
            for n in range(SHARERS)
        ),
        *(f"public static int Edited{n}(int n) => n * {1001 + 2 * n + pick(0, 100)};" for n in range(EDITS)),
        "public static void Long(int n) {",
        *(f"Sink = {n + pick(1000, 2000)};" for n in range(STATEMENTS)),
        f"Kept = {pick('null', 'new long[n]')}; }} // far",
        "public static int Checks(int[] values, int[] keys, int n) {",
        f"n += {pick('1', checks)}; // equal",
        *(f"n += {pick('1', f'100 / (n + {k})')};" for k in range(1, 8)),
        "return n; }",
        f"public static int Freed(int[] values, int n) => {pick('values[n]', 'n')}; // freed",
        f"public static object Excused(int n) => {pick('null', 'new short[n]')}; // jitrr: allow allocation: <b>rare",
        f"public static int Opaque(Func<int> f) => {pick('1', 'f()')}; // opaque",
        "public static long Argument(long a, long b, long c, long d, long e, long f, long g, long h) {",
        f"Sink = {pick(1, 2)}; return {pick('g', 'h')}; }}",
        pick("", "public static void Fresh(int n) {"),
        *(pick("", f"Sink = n * {n + 3};") for n in range(STATEMENTS // 3)),
        pick("", "Kept = new byte[n]; // fresh"),
        pick("", "Kept = n.ToString(); } // reached"),
        "}",
    ]
    return "\n".join(lines)


def line_of(mark):
    return next(n for n, text in enumerate(source(True).splitlines(), 1) if text.endswith(f"// {mark}"))


@pytest.fixture(scope="module")
def report(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    sides = [
        compile_csharp(source(after), name="Library", library=True, flags=["-debug:embedded"]).path
        for after in (False, True)
    ]
    result = jitrr.with_json("diff", *sides, "--listings", 1, "-o", folder, status=2)
    result.folder = folder
    return result


def address_of(report, name):
    return next(f"#{method['context']}" for method in report.json["methods"] if f":{name}(" in method["name"])


def open_with_all_sites(page, report, **size):
    page.open(report.folder, **size)
    page.click("#sites + .more")


@pytest.mark.parametrize(("width", "height"), [browser.DESKTOP, browser.PHONE, browser.SIDEWAYS])
def test_a_finding_lands_on_its_line_and_instruction(page, report, width, height):
    open_with_all_sites(page, report, width=width, height=height)
    page.click("#sites a", "allocation of long[]")
    for _ in range(2):
        assert page.run("return document.getElementById('viewer-body').scrollTop") > 10 * STATEMENTS
        [instruction], [line] = page.texts(".diff.marked .code"), page.texts(".marked .source")
        assert "CORINFO_HELP_NEWARR" in instruction and line.endswith(
            f":{line_of('far')} Kept = new long[n]; }} // far"
        )
        assert page.is_in_sight(".marked .code") and page.is_in_sight(".marked .source")
        assert "allocation of long[]" in page.find("#chosen").text
        page.reload()


def test_each_kind_of_finding_leads_to_such_an_instruction(page, report):
    shapes = {
        "allocation": "CORINFO_HELP_NEW",
        "range_check": "jae|jbe|je ",
        "division": "div",
        "write_barrier": "_REF",
    }
    open_with_all_sites(page, report)
    for kind, line in {site["kind"]: site["line"] for site in report.json["sites"]}.items():
        page.click(f"#kind option[value='{kind}']")
        page.click("#sites a", f".cs:{line} ")
        assert all(re.search(shapes[kind], text) for text in page.texts(".marked .code"))
        assert f":{line} " in page.texts(".marked.current .source")[0]
        page.close_viewer()
    assert {site["kind"] for site in report.json["sites"]} == set(shapes)


def test_a_site_that_is_gone_is_marked_in_the_base(page, report):
    page.open(report.folder, *browser.PHONE)
    page.click("#gone a", f":{line_of('freed')} range check")
    assert page.texts(".base.marked .code")[0].split()[0] == "jae" and page.is_in_sight(".base.marked .source")


@pytest.mark.parametrize(("width", "height"), [browser.DESKTOP, browser.PHONE])
def test_a_site_of_a_new_method_lands_on_its_line_and_instruction(page, report, width, height):
    page.open(report.folder, width, height)
    for mark, words, called in (("fresh", "of byte[]", "CORINFO_HELP_NEWARR"), ("reached", "through", "ToDecStr")):
        page.click("#added a", words)
        page.reload()
        assert called in page.texts(".marked .code")[0] and page.is_in_sight(".marked .code")
        assert f":{line_of(mark)} Kept" in page.texts(".marked .source")[0] and page.is_in_sight(".marked .source")
        assert page.texts(".changed") == [] and page.find("#advice").text == ""
        page.close_viewer()
    page.click("#list option[value='added']")
    page.click("#methods a", "Fresh")
    page.click("#show-trees")
    assert "ToString" in page.find("#sides").text


def test_a_call_that_was_not_followed_leads_to_its_code(page, report):
    page.open(report.folder)
    page.click("#unfollowed a", "delegate call")
    assert re.search("call|jmp", page.find(".diff.marked .code").text)
    assert page.find(".marked .source").text.endswith("// opaque")


def test_the_marked_instruction_stays_in_sight_when_a_phone_is_turned(page, report):
    open_with_all_sites(page, report, width=browser.PHONE[0], height=browser.PHONE[1])
    page.click("#sites a", "allocation of long[]")
    page.resize(*browser.SIDEWAYS)
    page.wait(lambda: page.run("return innerWidth > innerHeight") and page.is_in_sight(".marked .code"))


@pytest.fixture(scope="module")
def timed(jitrr, tmp_path_factory):
    """Both of Split's loops change. One then runs for an eighth of the time, and the other as long as before."""
    folder = tmp_path_factory.mktemp("timed")
    after = compile_csharp(SPLIT.read_text().replace(">> 7", ">> 9").replace("+ 2", "+ 3"), name="Split")
    options = ("--sample", "--assembly", "Split", "-o", folder / "after.mch")
    jitrr("collect", *options, "--", *after.command, 0.05, 0.2, env={"DOTNET_TieredCompilation": 0})
    result = jitrr.with_json("diff", record_split(0.4, 0.2), folder / "after.mch", "-o", folder, status=2)
    result.folder = folder
    return result


@pytest.mark.parametrize(("width", "height"), [browser.DESKTOP, browser.PHONE])
def test_each_sides_samples_come_before_the_sizes(page, timed, width, height):
    def words(it, key):
        verdict = "within noise" if it["within_noise"] else f"{it['time_percent']:+}%".replace("-", "−")
        return f"{it[f'base_{key}']} → {it[f'diff_{key}']}", verdict

    loops, formulas = (" ".join(words(by_name(timed.json)[name], "total_samples")) for name in ("Loops", "Formulas"))
    counts, verdict = words(timed.json, "samples")
    page.open(timed.folder, width, height)
    assert page.texts("#figures .card:first-child span") == ["Time of the run", verdict, f"{counts} samples"]
    assert page.texts("#times a") == [f"{loops} Split:Loops(ulong)", f"{formulas} Split:Formulas(double)"]
    assert by_name(timed.json)["Loops"]["time_percent"] < -50
    assert page.find("#methods td.time", loops).is_displayed() and page.fits()
    page.click("#times a")
    assert loops in page.find("#viewer-facts").text


def test_an_allowed_site_has_its_reason_and_leads_to_its_code(page, report):
    page.open(report.folder)
    assert page.texts("#allowed q") == ["<b>rare"] and "short[]" not in page.find("#sites").text
    page.click("#allowed a", "allocation of short[]")
    assert "CORINFO_HELP_NEWARR" in page.texts(".diff.marked .code")[0]


def test_equal_sites_are_merged_and_the_rest_are_folded(page, report):
    checks = report.json["new_sites"]["range_check"]
    page.open(report.folder, fragment=address_of(report, "Checks"))
    assert checks >= 40 and len(page.texts("#story li")) == 4 and page.top("#sides") < 400
    page.click("#story .more")
    assert len(page.texts("#story li")) == 8
    page.click("#story a", f"{checks} × range check")
    assert len(page.texts(".marked")) == checks
    page.press("K")
    assert page.find("#marks span").text == f"Site {checks} of {checks}"
    assert page.is_in_sight(".marked.current .code")


def test_the_advice_for_a_missing_listing_stands_above_the_sites(page, report):
    context = min({method["context"] for method in report.json["methods"]} - listed(report.folder))
    page.open(report.folder, fragment=f"#{context}")
    assert "--listings all" in page.find("#advice").text and page.top("#advice") < page.top("#story li")


def test_each_site_and_cause_has_a_listing(page, report):
    findings = report.json["sites"] + report.json["causes"]
    assert {finding["contexts"][0] for finding in findings} <= listed(report.folder)
    assert len(report.json["causes"]) > EDITS and len(listed(report.folder)) < report.json["different"]
    page.open(report.folder)
    page.click("#causes + .more")
    page.click("#causes a", "Edited7")
    assert "imul" in page.texts(".diff.changed .code")[0]


def test_the_sites_are_filtered_by_kind_with_the_headlines_totals(page, report):
    totals = report.json["new_sites"]
    page.open(report.folder)
    assert page.find("#sites-shown").text.startswith(f"{sum(totals.values())}, in 12 rows")
    assert f"of the {report.json['different']} " in page.find("#shown").text
    assert page.find("h1").text.startswith(f"{report.json['different']} of ")
    page.click("#kind option[value='allocation']")
    page.reload()
    assert sorted(text.split()[2] for text in page.texts("#sites li")) == ["allocation", "box"]
    assert page.find("#sites-shown").text.startswith(f"{totals['allocation']}, in 2 rows")


def test_a_promise_of_methods_is_kept_and_back_returns_to_the_finding(page, report):
    page.open(report.folder, height=500, fragment="#search=nothing&size=smaller")
    assert page.texts("#methods td") == [] and page.find("#no-match").is_displayed()
    page.click("#sites + .more")
    promise = page.click("#sites li a.action", f"{SHARERS + 1} methods")
    assert len(page.texts("#methods tbody tr")) == SHARERS + 1 and page.is_in_sight("#methods td .name")
    assert not page.find("#no-match").is_displayed() and "box of System.Int32" in page.find("#narrowed").text
    page.press(Keys.DOWN, Keys.ENTER)
    assert "box of System.Int32" in page.find("#chosen").text
    page.close_viewer()
    page.driver.back()
    page.wait(lambda: page.focused() == promise)
    assert page.is_in_sight(promise) and page.find("#search").get_attribute("value") == "nothing"


def test_back_from_a_finding_keeps_the_place(page, report):
    open_with_all_sites(page, report, height=500)
    finding = page.find("#sites li:last-child a")
    page.run("arguments[0].scrollIntoView({ block: 'center' })", finding)
    top = page.top("#sites")
    finding.click()
    page.press("n")
    page.driver.back()
    page.wait(lambda: page.focused() == finding and not page.find("#viewer").is_displayed())
    assert page.top("#sites") == top < 0


def test_another_argument_is_a_change(page, report):
    page.open(report.folder, fragment=address_of(report, "Argument"))
    loads = [
        [line.split()[-1] for line in page.texts(f".{side}.changed .code") if "sp+" in line or "bp+" in line]
        for side in ("base", "diff")
    ]
    assert len(loads[0]) == len(loads[1]) == 1 and loads[0] != loads[1]


def test_comments_are_no_changes(page, report):
    page.open(report.folder, fragment=address_of(report, "Checks"))
    assert page.texts(".changed .comment") == []
    page.click("#quiet")
    assert any("Total bytes" in text for text in page.texts(".changed .comment"))


def test_no_name_is_cut(page, report):
    cut = "return [...document.querySelectorAll('td.name, td .name')].some((it) => it.scrollWidth > it.clientWidth)"
    page.open(report.folder, 730)
    assert not page.run(cut) and page.fits()


def test_a_phone_held_sideways_has_room_for_the_code(page, report):
    page.open(report.folder, *browser.SIDEWAYS, fragment=address_of(report, "Long") + "&at=new-0")
    assert page.find("#viewer-body").size["height"] >= 15 * page.find(".hunk .line-number").size["height"]


def test_light_or_dark_outlasts_a_reload(page, report):
    background = "return getComputedStyle(document.body).backgroundColor"
    page.open(report.folder)
    before = page.run(background)
    page.click("#theme")
    page.reload()
    assert page.run(background) != before


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "size"), [("light", browser.PHONE), ("dark", browser.DESKTOP)])
def test_it_is_accessible(page, report, theme, size):
    open_with_all_sites(page, report, width=size[0], height=size[1])
    page.choose_theme(theme)
    assert page.accessibility_faults() == []
    page.click("#sites a", "box of")
    page.click("#quiet")
    assert page.texts(".changed .comment") and page.accessibility_faults() == []
    page.close_viewer()
    page.click("#added a")
    assert page.accessibility_faults() == []
