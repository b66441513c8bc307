"""index.html, in a real browser."""

import json
import os
import shutil

import pytest

from support.reports import NO_PROMOTION, change, fault, listed

webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is not installed")
Keys = webdriver.Keys
BROWSER_OPTIONS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, folder, width=1300, fragment=""):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get("about:blank")
        self.driver.get((folder / "index.html").as_uri() + fragment)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.driver.execute_script(script, selector)

    def contexts(self):
        return [int(text) for text in self.texts("#methods td.context")]

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def driver():
    browser, driver_path = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver_path:
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    # Chromium refuses to run as root with its sandbox.
    for option in (*BROWSER_OPTIONS, *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(option)
    service = webdriver.chrome.service.Service(driver_path)
    with webdriver.Chrome(service=service, options=options) as started:
        yield started


@pytest.fixture
def page(driver):
    yield Page(driver)
    assert driver.get_log("browser") == []


@pytest.fixture(scope="module")
def report(jitrr, recording, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    collection = recording("dynamic_methods", all_methods=True)
    result = jitrr.with_json("asmdiffs", *NO_PROMOTION, "--listings", 3, "-o", folder, collection, status=2)
    result.folder, result.methods = folder, result.json["methods"]
    return result


def contexts_of(methods):
    return [method["context"] for method in methods]


def test_the_table_sorts(page, report):
    page.open(report.folder)
    assert f"{len(report.methods)} of {report.json['compared']:,} methods differ" in page.find("h1").text
    assert page.contexts() == contexts_of(sorted(report.methods, key=lambda method: -abs(change(method))))
    page.find("th.change button").click()
    assert page.contexts() == contexts_of(sorted(report.methods, key=lambda method: -change(method)))
    page.press(Keys.ENTER)
    assert page.contexts() == contexts_of(sorted(report.methods, key=change))
    assert page.find("th.change").get_attribute("aria-sort") == "ascending"


def test_the_table_filters(page, report):
    page.open(report.folder)
    page.press("/", "system.TEXT")
    expected = {method["context"] for method in report.methods if "System.Text" in method["name"]}
    assert set(page.contexts()) == expected and 0 < len(expected) < len(report.methods)
    page.find("#clear").click()
    page.find("#direction option[value='-1']").click()
    assert set(page.contexts()) == {method["context"] for method in report.methods if change(method) < 0}
    page.find("#clear").click()
    page.find("#listed").click()
    assert set(page.contexts()) == listed(report.folder)


def test_the_bars_of_the_chart_divide_the_methods(page, report):
    page.open(report.folder)
    found = []
    for bar in page.driver.find_elements("css selector", "#chart button:enabled"):
        bar.click()
        assert len(page.contexts()) == int(bar.find_element("css selector", ".count").text)
        found += page.contexts()
    assert sorted(found) == contexts_of(report.methods)


def test_a_diff_opens_by_keyboard_with_its_changes_marked(page, report):
    page.open(report.folder)
    context = page.contexts()[0]
    page.find("#methods button.name").send_keys(Keys.ENTER)
    assert f"Context {context}" in page.find("#viewer-facts").text
    assert page.texts(".changed mark") and page.find(".fold").is_displayed()
    page.press("j", "j", "k")
    assert page.find("#position").text.startswith("Change 1 of")
    page.press("n")
    assert f"Context {context}" not in page.texts("#viewer-facts span")
    page.press(Keys.ESCAPE)
    assert not page.find("#viewer").is_displayed()
    assert page.driver.switch_to.active_element == page.find("#methods button.name")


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


def test_nothing_is_wider_than_a_phone(page, report):
    overflow = "const node = document.querySelector(arguments[0]); return node.scrollWidth - node.clientWidth"
    page.open(report.folder, width=360)
    assert page.driver.execute_script(overflow, "html") == 0
    assert page.find("td.name").size["width"] > 160
    page.find("#methods button.name").click()
    assert page.find(".diff.changed").is_displayed()
    assert page.driver.execute_script(overflow, "#viewer-body") == 0


def test_five_thousand_differences_are_drawn_as_needed(jitrr, page, report, tmp_path):
    rows = [row for row in report.json["details"] if "code" in row.get("sections", [])]
    details = [{**rows[number % len(rows)], "context": number} for number in range(1, 5001)]
    jitrr("report", "-o", tmp_path, "-", stdin=json.dumps({**report.json, "contexts": 5000, "details": details}))
    page.open(tmp_path)
    assert page.find("#shown").text.startswith("5,000 of 5,000")
    assert len(page.contexts()) == 100
    page.driver.execute_script("document.getElementById('more').click()")
    assert len(page.contexts()) == 200
    page.find("th.context button").click()
    page.press(Keys.ENTER)
    assert page.contexts()[0] == 5000
    page.press("/", "#4321")
    assert page.contexts() == [4321]


def test_names_stay_text(jitrr, faulty_jit, recording, page, tmp_path):
    options = ("--jit", faulty_jit(), *fault("diff", "flip-code"), "--method", "*:<script>", "-o", tmp_path)
    [method] = jitrr.json("asmdiffs", *options, recording("dynamic_methods"), status=2)["methods"]
    page.open(tmp_path)
    assert "<script>" in page.find("#methods button.name").text
    page.find("#methods button.name").click()
    assert page.texts("#viewer-name") == [method["name"]]
    assert "<script>" in page.texts(".base .code")[0]


def test_a_report_of_nothing_shows_only_numbers(jitrr, page, tmp_path):
    (tmp_path / "empty.mch").touch()
    jitrr("asmdiffs", "-o", tmp_path, tmp_path / "empty.mch")
    page.open(tmp_path)
    text = page.find("main").text
    assert "Nothing was compared" in text and "Only the JIT changed" in text
    assert not any(word in text for word in ("NaN", "Infinity", "undefined"))
