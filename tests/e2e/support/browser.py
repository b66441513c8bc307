"""A page in a real browser. A module that takes the fixtures `driver` and `page` runs in Chromium and Firefox."""

import os
import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver", reason="Selenium is not installed")
waiting = pytest.importorskip("selenium.webdriver.support.wait")
Keys = webdriver.Keys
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

    def resize(self, width):
        """Firefox's window is never narrower than about 450 pixels."""
        if self.driver.name == "firefox":
            self.driver.set_window_size(width, 900)
        else:
            metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, folder, width=1300, fragment=""):
        self.resize(width)
        self.driver.get("about:blank")
        self.driver.get((folder / "index.html").as_uri() + fragment)
        self.run("addEventListener('error', (event) => { document.body.dataset.error = event.message })")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

    def top(self, selector):
        return self.run("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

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
    assert driver.execute_script("return document.body.dataset.error") is None
    assert driver.name == "firefox" or driver.get_log("browser") == []
