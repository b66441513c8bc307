"""A page in a real browser. A module that takes the fixtures `driver` and `page` runs in Chromium and Firefox."""

import os
import shutil

import pytest

from support.paths import DOWNLOADS

webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is not installed")
waiting = pytest.importorskip("selenium.webdriver.support.wait")
Keys = webdriver.Keys
AXE = DOWNLOADS / "axe" / "lib" / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP, PHONE, SIDEWAYS = (1300, 800), (390, 750), (844, 360)
CHROMIUM_OPTIONS = (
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

    def resize(self, width, height=800):
        """Firefox's window is never narrower than about 450 pixels."""
        if self.driver.name == "firefox":
            self.driver.set_window_size(width, height + self.run("return outerHeight - innerHeight"))
        else:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, folder, width=1300, height=800, fragment=""):
        self.driver.get("about:blank")
        self.resize(width, height)
        self.driver.get((folder / "index.html").as_uri() + fragment)
        self.watch_for_errors()

    def reload(self):
        self.driver.refresh()
        self.watch_for_errors()

    def watch_for_errors(self):
        self.run("addEventListener('error', (event) => { document.body.dataset.error = event.message })")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector, text=""):
        """The first such element that has this text in it."""
        script = (
            "return [...document.querySelectorAll(arguments[0])].find((it) => it.textContent.includes(arguments[1]))"
        )
        found = self.run(script, selector, text)
        assert found, f"there is no {selector} with {text!r}"
        return found

    def click(self, selector, text=""):
        found = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({ block: 'nearest' })", found)
        found.click()
        return found

    def focused(self):
        return self.driver.switch_to.active_element

    def is_in_sight(self, node):
        """Whether the start of an element, or of the first with a selector, is on the screen and not covered."""
        script = """const { left, top, height } = arguments[0].getClientRects()[0];
            return arguments[0].contains(document.elementFromPoint(left + 4, top + Math.min(8, height / 2)))"""
        return self.run(script, self.find(node) if isinstance(node, str) else node)

    def fits(self):
        return self.run("return document.documentElement.scrollWidth <= innerWidth")

    def close_viewer(self):
        """Its going back in the history takes a moment."""
        self.press(Keys.ESCAPE)
        self.wait(lambda: self.run("return history.state.depth === 0 && !document.getElementById('viewer').open"))

    def choose_theme(self, theme):
        for _ in range(2):
            if self.run("return document.documentElement.dataset.theme") != theme:
                self.click("#theme")

    def accessibility_faults(self):
        """What axe-core finds serious or critical, as the page is now."""
        if not AXE.is_file():
            pytest.skip("axe-core is not installed; scripts/setup fetches it with npm")
        self.driver.set_script_timeout(200)
        script = AXE.read_text(encoding="utf-8") + "; return window.axe.run({ resultTypes: ['violations'] })"
        results = self.run(script + ".then(({ violations, passes }) => ({ violations, passed: passes.length }))")
        assert results["passed"] > 10
        nodes = [node for rule in results["violations"] for node in rule["nodes"]]
        return [(it["html"], it["failureSummary"]) for it in nodes if it["impact"] in {"serious", "critical"}]

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

    def top(self, selector):
        return self.run("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def press_with(self, modifier, key):
        webdriver.ActionChains(self.driver).key_down(modifier).send_keys(key).key_up(modifier).perform()

    def wait(self, condition):
        waiting.WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())


def start_chromium(browser, driver_path):
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    # Chromium refuses to run as root with its sandbox.
    for option in (*CHROMIUM_OPTIONS, *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(option)
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver_path), options=options)


def start_firefox(browser, driver_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    return webdriver.Firefox(
        service=webdriver.firefox.service.Service(driver_path, log_path=os.devnull), options=options
    )


BROWSERS = {"chromium": ("chromedriver", start_chromium), "firefox-esr": ("geckodriver", start_firefox)}


@pytest.fixture(scope="module", params=["chromium", pytest.param("firefox-esr", marks=pytest.mark.slow)])
def driver(request):
    driver_name, start = BROWSERS[request.param]
    browser, driver_path = shutil.which(request.param), shutil.which(driver_name)
    if not browser or not driver_path:
        pytest.skip(f"{request.param} and {driver_name} are not both on PATH")
    with start(browser, driver_path) as started:
        yield started


@pytest.fixture
def page(driver):
    yield Page(driver)
    driver.execute_script("if (location.protocol === 'file:') localStorage.clear()")
    assert driver.execute_script("return document.body.dataset.error") is None
    assert driver.name == "firefox" or driver.get_log("browser") == []
