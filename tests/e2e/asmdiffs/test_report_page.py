"""index.html, in a real browser."""

import json

import pytest

from support import browser
from support.browser import Keys
from support.reports import NO_PROMOTION, change, fault, listed
from support.shop import build_shop

driver, page = browser.driver, browser.page
MANY = 5000


@pytest.fixture(scope="module")
def report(jitrr, recording, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    collection = recording("dynamic_methods", all_methods=True)
    result = jitrr.with_json("asmdiffs", *NO_PROMOTION, "--listings", 3, "-o", folder, collection, status=2)
    result.folder, result.methods = folder, result.json["methods"]
    return result


def rewritten(jitrr, report, folder, details, **members):
    """A report of made-up rows."""
    result = {**report.json, "contexts": len(details), "details": details, "methods": [], "listings": [], **members}
    jitrr("report", "-o", folder, "-", stdin=json.dumps(result))
    return folder


def row(context, name, base=100, diff=110, **members):
    sides = {"base": {"bytes": base}, "diff": {"bytes": diff}}
    return {"context": context, "size": 1, "name": name, "tier": "Tier1", **sides, "sections": ["code"], **members}


@pytest.fixture(scope="module")
def long_report(jitrr, report, tmp_path_factory):
    """Contexts 1 to MANY differ, by less as they go. The next 1,489 miss."""
    rows = [
        row(n, f"Shop.Stock.Shelf`1[System.Int32]:Count{n}(System.String):int", diff=9000 - n)
        for n in range(1, MANY + 1)
    ]
    miss = {"bytes": 0, "status": "missing", "query": "canInline", "message": "canInline has no answer"}
    rows += [{**row(MANY + n, f"Lost:Method{n}()", sections=[]), "diff": miss} for n in range(1, 1490)]
    return rewritten(jitrr, report, tmp_path_factory.mktemp("long"), rows)


def contexts(page):
    return [int(text) for text in page.texts("#methods td.context")]


def open_context(page):
    """The context that the viewer shows, or None."""
    facts = page.texts("#viewer[open] #viewer-facts span")
    return next((int(fact.split()[1]) for fact in facts if fact.startswith("Context")), None)


def contexts_of(methods):
    return [method["context"] for method in methods]


def test_the_table_sorts(page, report):
    ranked = sorted(report.methods, key=lambda method: method["rank"])
    page.open(report.folder)
    assert f"{len(report.methods)} of {report.json['compared']:,} methods differ" in page.find("h1").text
    assert contexts(page) == contexts_of(ranked)
    page.find("th.change button").click()
    assert contexts(page) == contexts_of(sorted(ranked, key=lambda method: -change(method)))
    page.press(Keys.ENTER)
    assert contexts(page) == contexts_of(sorted(ranked, key=change))
    assert page.find("th.change").get_attribute("aria-sort") == "ascending"


def test_the_table_filters(page, report):
    page.open(report.folder)
    page.press("/", "system.TEXT")
    expected = {method["context"] for method in report.methods if "System.Text" in method["name"]}
    assert set(contexts(page)) == expected and 0 < len(expected) < len(report.methods)
    page.find("#clear").click()
    page.find("#size option[value='smaller']").click()
    assert set(contexts(page)) == {method["context"] for method in report.methods if change(method) < 0}
    page.find("#clear").click()
    page.find("#listed").click()
    assert set(contexts(page)) == listed(report.folder)


def test_the_bars_of_the_chart_divide_the_methods(page, report):
    page.open(report.folder)
    found = []
    for bar in page.driver.find_elements("css selector", "#chart button:enabled"):
        bar.click()
        assert len(contexts(page)) == int(bar.find_element("css selector", ".count").text)
        found += contexts(page)
    assert sorted(found) == contexts_of(report.methods)


def test_a_diff_opens_by_keyboard_with_its_changes_marked(page, report):
    page.open(report.folder)
    context = contexts(page)[0]
    page.find("#methods a.name").send_keys(Keys.ENTER)
    assert f"Context {context}" in page.find("#viewer-facts").text
    assert page.texts(".changed mark") and page.find(".fold").is_displayed()
    page.press("j", "j", "k")
    assert page.find("#position").text.startswith("Change 1 of")
    page.press("n")
    assert f"Context {context}" not in page.texts("#viewer-facts span")
    page.press(Keys.ESCAPE)
    page.wait(lambda: page.driver.switch_to.active_element == page.find("#methods tr:nth-child(2) a.name"))
    assert not page.find("#viewer").is_displayed()


def test_the_two_columns_are_exactly_the_listings(page, report):
    for context in sorted(listed(report.folder))[:5]:
        page.open(report.folder, fragment=f"#{context}")
        page.find("#whole").click()
        page.find("#quiet").click()
        for side in ("base", "diff"):
            text = (report.folder / side / f"{context}.dasm").read_text(encoding="utf-8")
            assert page.texts(f".{side} .code") == [line.rstrip() for line in text.rstrip().split("\n")]
        assert page.texts(".base:not(.changed) .code") == page.texts(".diff:not(.changed) .code") != []


def test_a_method_without_listings_says_how_to_get_them(page, report):
    context = min(set(contexts_of(report.methods)) - listed(report.folder))
    page.open(report.folder, fragment=f"#{context}")
    assert all(" disasm --diffable " in line and line.endswith(f" -c {context}") for line in page.texts(".advice pre"))
    assert len(page.texts(".advice pre")) == 2
    assert page.texts(".advice code") == [f"-c {context} -o report-{context}"]


def test_nothing_is_wider_than_a_phone(page, report):
    overflow = "const node = document.querySelector(arguments[0]); return node.scrollWidth - node.clientWidth"
    page.open(report.folder, width=360)
    assert page.run(overflow, "html") == 0
    assert page.find("td.name").size["width"] > 160
    page.find("#methods a.name").click()
    assert page.find(".diff.changed").is_displayed()
    assert page.run(overflow, "#viewer-body") == 0


def test_names_have_room_at_every_width(page, report):
    page.open(report.folder)
    for width in (600, 721, 840, 960, 1101, 1400):
        page.resize(width)
        assert page.find("td.name").size["width"] > 350


def test_five_thousand_differences_are_drawn_as_needed(page, long_report):
    page.open(long_report)
    assert page.find("#shown").text.startswith("5,000 of the 5,000 ")
    assert len(contexts(page)) == 100
    page.run("document.querySelector('#methods + .more').click()")
    assert len(contexts(page)) == 200
    page.find("th.context button").click()
    page.press(Keys.ENTER)
    assert contexts(page)[0] == 5000
    page.press("/", "#4321")
    assert contexts(page) == [4321]


def test_back_returns_to_the_list_and_the_address_has_its_state(page, long_report):
    page.open(long_report)
    page.press("/", "count1")
    page.find("th.context button").click()
    page.press(Keys.ENTER)
    page.run("document.querySelector('#methods tbody tr:nth-child(60)').scrollIntoView()")
    page.wait(lambda: "row=59" in page.driver.current_url)
    address, chosen = page.driver.current_url, contexts(page)[62]
    page.find("#methods tr:nth-child(63) a.name").click()
    page.press("n", "p")
    assert open_context(page) == chosen == 1937
    page.driver.back()
    page.wait(lambda: open_context(page) is None)
    assert page.driver.current_url == address
    page.driver.forward()
    page.wait(lambda: open_context(page) == chosen)

    page.open(long_report, fragment=f"#{chosen}&" + address.split("#")[1])
    assert open_context(page) == chosen
    page.run("history.back()")
    page.wait(lambda: open_context(page) is None)
    assert page.find("#search").get_attribute("value") == "count1" and contexts(page)[62] == chosen
    assert 0 <= page.top("#methods tbody tr:nth-child(60)") < 60


def test_every_missed_method_can_be_found_with_advice(page, long_report):
    page.open(long_report)
    assert "1,489 contexts missed answers in diff (22.9% of the code)" in page.find("h1").text
    page.find("#list-missing").click()
    assert page.find("#shown").text.startswith("1,489 of")
    page.find("#clear").click()
    page.press("/", "t.Method1489", Keys.ENTER)
    assert open_context(page) == MANY + 1489
    advice = page.find(".advice").text
    assert "canInline has no answer" in advice and "jitrr diff" in advice and advice.endswith(f"-c {MANY + 1489}")


def test_the_filter_takes_names_as_they_are_shown_and_as_they_are_written(page, long_report):
    page.open(long_report)
    shown = page.texts("#methods a.name")[6]
    assert shown == "Shelf`1[Int32]:Count7(String):int"
    for name in (shown, "Shelf.Count7(", "Shop.Stock.Shelf::count7("):
        page.run("Object.assign(document.getElementById('search'), { value: arguments[0] }).oninput()", name)
        assert contexts(page) == [7]


def test_the_keys_lead_from_the_filter_through_every_row(page, report):
    page.open(report.folder)
    rows = contexts(page)
    assert set(rows) > listed(report.folder)
    end = next(index for index, context in enumerate(rows) if context not in listed(report.folder)) + 2
    page.press("/", Keys.DOWN, Keys.DOWN, Keys.UP, Keys.ENTER)
    for key, expected in [
        *(("n", context) for context in rows[1:end]),
        *(("p", context) for context in rows[end - 2 :: -1]),
    ]:
        page.press(key)
        assert open_context(page) == expected


def test_sorting_returns_to_the_top(page, long_report):
    page.open(long_report, fragment="#row=80")
    assert page.top("#methods tbody tr") < -1000
    page.find("th.change button").click()
    assert 0 < page.top("#methods tbody tr") < 300


def test_a_link_works_past_the_filter_and_says_when_it_cannot(page, long_report):
    page.open(long_report, fragment="#4321&search=count7")
    assert open_context(page) == 4321
    page.run("location.hash = '#999999'")
    page.wait(lambda: "Context 999999 is not in this report" in page.find("#absent").text)
    assert open_context(page) is None


def test_a_few_samples_do_not_outrank_a_large_change(jitrr, page, report, tmp_path):
    def samples(context, count):
        return [{"run": "1", "compile": context, "samples": count, "run_samples": 5000}]

    rows = [
        row(1, "A:Few()", samples=samples(1, 1)),
        row(2, "A:Large()", diff=900),
        row(3, "A:Hot()", samples=samples(3, 50)),
    ]
    page.open(rewritten(jitrr, report, tmp_path, rows))
    assert contexts(page) == [3, 2, 1]
    assert page.texts("td.samples") == ["1.0%", "", "<0.1%"]


def test_the_sites_have_no_end(jitrr, page, report, tmp_path):
    sites = [{"kind": "range_check", "text": "range check", "file": "A.cs", "line": n} for n in range(1, MANY + 1)]
    methods = [{"context": 1, "causes": [], "new": [*sites, {"kind": "cast", "text": "cast to Last"}]}]
    page.open(rewritten(jitrr, report, tmp_path, [row(1, "A:Many()")], methods=methods))
    assert page.find("#sites + .more").text == f"Show more ({MANY + 1 - 8:,} left)"
    page.click("#kind option[value='cast']")
    page.click("#sites a", "cast to Last")
    assert "cast to Last" in page.find("#chosen").text and page.is_in_sight("#advice p")


def with_listings(jitrr, report, folder, base, diff):
    listing = {"context": 1, "base": "\n".join(base), "diff": "\n".join(diff)}
    return rewritten(jitrr, report, folder, [row(1, "A:Long()")], listings=[listing])


def test_the_whole_listing_keeps_the_place(jitrr, page, report, tmp_path):
    base = [f"  mov eax, {n}" for n in range(1000)]
    diff = [f"  xor ecx, {n}" if n % 100 == 50 else line for n, line in enumerate(base)]
    page.open(with_listings(jitrr, report, tmp_path, base, diff), fragment="#1")
    page.press("jjjjj")
    top = page.top(".hunk.current")
    for _ in range(2):
        page.find("#whole").click()
        assert page.find("#position").text == "Change 5 of 10" and abs(page.top(".hunk.current") - top) < 2


FRAMES = {
    "x64": ("push rbp; sub rsp, 32; lea rbp, [rsp+0x20]", "push rbp; sub rsp, 48; lea rbp, [rsp+0x30]"),
    "x64 without rbp": ("push rbx; sub rsp, 32", "push rbx; sub rsp, 48"),
    "arm64": ("stp fp, lr, [sp, #-0x20]!; mov fp, sp", "stp fp, lr, [sp, #-0x30]!; mov fp, sp"),
}
# The frame, each side's code, and the instructions that are changes. The others are only renumbered.
RENUMBERINGS = [
    ("x64", "inc [rbp-0x08]; neg [rbp-0x08]", "inc [rbp-0x18]; neg [rbp-0x18]", []),
    (
        "x64",
        "inc [rbp-0x08]; dec [rbp-0x10]; neg [rbp-0x08]",
        "inc [rbp-0x08]; dec [rbp-0x10]; neg [rbp-0x10]",
        ["neg"],
    ),
    ("x64", "inc [rbp+0x10]; neg [rbp+0x20]", "inc [rbp+0x10]; neg [rbp+0x28]", ["neg"]),
    ("x64 without rbp", "inc [rsp+0x30]; neg [rsp+0x48]", "inc [rsp+0x40]; neg [rsp+0x48]", ["neg"]),
    ("arm64", "ldr x0, [fp, #0x20]; ldrb w1, [fp, #0x38]", "ldr x0, [fp, #0x30]; ldrb w1, [fp, #0x38]", ["ldrb"]),
    ("x64", "je IG03; jb IG03; IG03:; cdq; IG04:; ret", "je IG05; jb IG06; IG05:; cdq; IG06:; ret", ["jb"]),
]


@pytest.mark.parametrize(("frame", "base", "diff", "changed"), RENUMBERINGS)
def test_only_numbers_that_stand_for_the_same_are_ignored(jitrr, page, report, tmp_path, frame, base, diff, changed):
    def listing(prolog, code):
        lines = f"IG01:; {prolog}; IG02:; {code}".replace("IG", "G_M1_IG").split("; ")
        return [line if line.endswith(":") else f"  {line}" for line in lines]

    page.open(with_listings(jitrr, report, tmp_path, *map(listing, FRAMES[frame], (base, diff))), fragment="#1")
    mnemonics = [line.split()[0] for line in page.texts(".diff.changed .code")]
    assert [word for word in mnemonics if word not in {"sub", "lea", "stp"}] == changed


def test_equal_lines_stay_equal_among_thousands_of_changes(page, report):
    page.open(report.folder)
    unchanged = page.run("""
        const lines = (op) => Array.from({ length: 4200 }, (_, i) => `  mov eax, ${i}\\n  ${op} r${i}`).join("\\n");
        const listing = { base: lines("inc"), diff: lines("dec") };
        const equal = listingRows(listing).filter((row) => row.base?.text === row.diff?.text);
        return equal.filter((row) => row.base.text.includes("mov")).length""")
    assert unchanged == 4200


@pytest.fixture(scope="module")
def shop(jitrr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    jitrr("diff", build_shop(), build_shop(after=True), "-o", folder, status=2)
    return folder


def test_a_finding_leads_to_its_methods_with_their_source_and_inline_trees(page, shop):
    page.open(shop)
    assert "box of System.Int32" in page.find("#sites li").text
    page.click("#sites li a", "3 methods")
    assert sorted(page.texts("#methods a.name b")) == ["Buy", "Remember", "Sell"]
    page.press("/", "Buy", Keys.ENTER)
    assert "the IL of its inlinee Shop.Cart:Remember" in page.find("#story").text
    assert any("Last = price;" in line for line in page.texts(".diff .source"))
    page.close_viewer()
    assert "search=Buy" in page.driver.current_url

    page.open(shop, fragment="#search=Cart.Pay")
    page.press("/", Keys.ENTER, "i")
    [base], [diff] = page.texts(".base.changed .code"), page.texts(".diff.changed .code")
    assert base.strip().startswith("inlines Shop.Cart:Round") and diff.strip().startswith("calls Shop.Cart:Round")
    page.open(shop, fragment="#search=Removed")
    assert page.texts("#methods .badge") == ["only in base"]


def test_the_summary_and_the_page_name_the_same_methods(page, shop):
    rows = (shop / "summary.md").read_text(encoding="utf-8").split("### New sites")[1].split("###")[0]
    cells = [row.split(" | ")[2] for row in dict.fromkeys(rows.splitlines()) if ".cs:" in row]
    in_summary = [[name.strip("` ") for name in cell.split(", inlined into ")] for cell in cells]
    page.open(shop)
    page.click("#sites + .more")
    titles = "(item) => [...item.querySelectorAll('.where [title]')].map((node) => node.title)"
    assert page.run(f"return [...document.querySelectorAll('#sites li')].map({titles})") == in_summary
    assert any(names[0] == "Shop.Cart:Remember(int)" and len(names) == 2 for names in in_summary)


def test_names_stay_text(jitrr, faulty_jit, recording, page, tmp_path):
    options = ("--jit", faulty_jit(), *fault("diff", "flip-code"), "--method", "*:<script>", "-o", tmp_path)
    [method] = jitrr.json("asmdiffs", *options, recording("dynamic_methods"), status=2)["methods"]
    page.open(tmp_path)
    assert "<script>" in page.find("#methods a.name").text
    page.find("#methods a.name").click()
    assert page.texts("#viewer-name") == [method["name"]]
    assert "<script>" in page.texts(".base .code")[0]


def test_a_report_of_nothing_shows_only_numbers(jitrr, page, tmp_path):
    (tmp_path / "empty.mch").touch()
    jitrr("asmdiffs", "-o", tmp_path, tmp_path / "empty.mch")
    page.open(tmp_path)
    text = page.find("main").text
    assert "Nothing was compared" in text and "Only the JIT changed" in text
    assert not any(word in text for word in ("NaN", "Infinity", "undefined"))
