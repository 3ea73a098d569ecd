"""Debian's Chromium and WebKit, showing the phone page on a phone-sized screen."""

import contextlib
import functools
import http.server
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from support.door import PROJECT
from support.waiting import PATIENCE, wait_until

PAGE = PROJECT / "docs/phone"
AUDIT = Path(__file__).with_name("audit.js").read_text()
# While a sheet is open, nothing behind it can be reached.
FIND = """
    const [selector] = arguments;
    const nameOf = e =>
        e.getAttribute('aria-label') ?? (e.labels?.[0]?.firstChild ?? e.querySelector('b') ?? e).textContent;
    return [...(document.querySelector('dialog[open]') ?? document).querySelectorAll(selector)]
        .filter(e => e.checkVisibility() && !e.matches(':disabled')).map(e => [nameOf(e), e]);
"""
NO_BUS = {"DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/nonexistent", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent"}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def serve_page() -> Iterator[str]:
    """Yields the page's address. Loopback counts as a secure context."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=PAGE)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def start_chromium() -> webdriver.Chrome:
    # Named outright, or Selenium would try to download a browser of its own.
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and driver, "the phone page's tests need the packages chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for argument in (
        "--headless=new",
        "--no-sandbox",  # Chromium's own needs a user other than root, and it shows only our page.
        "--disable-dev-shm-usage",
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(driver, env=os.environ | NO_BUS))


@contextlib.contextmanager
def start_webkit() -> Iterator[webdriver.WebKitGTK]:
    """Safari's engine. It has no headless mode, so it gets a display of its own."""
    driver = shutil.which("WebKitWebDriver")
    assert driver, "the web page's tests need the packages webkit2gtk-driver and xvfb"
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
            options.add_argument("--automation")
            environment = (
                os.environ
                | NO_BUS
                | {"DISPLAY": f":{display.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            )
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment)) as browser:
                yield browser
        finally:
            display.terminate()


class Page:
    """What a test does to a page, in any browser. Controls are found by the names that a person reads."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector: str = "body") -> str:
        """What is on show in the element; nothing if it is hidden."""
        script = "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        return " ".join(self.driver.execute_script(script, selector).split())

    def wait_for(self, selector: str, text: str, timeout: float = PATIENCE) -> None:
        wait_until(
            lambda: text in self.text(selector), lambda: f"{text!r} in {selector}; the page is:\n{self.text()}", timeout
        )

    def buttons(self, within: str = "") -> list[str]:
        """The names of those that can be pressed."""
        return [name for name, _ in self.driver.execute_script(FIND, f"{within} button")]

    def control(self, selector: str, name: str) -> WebElement:
        def search() -> WebElement | None:
            return dict(reversed(self.driver.execute_script(FIND, selector))).get(name)

        return wait_until(search, lambda: f"the {selector} {name!r}; the page is:\n{self.text()}")

    def press(self, *names: str, within: str = "") -> None:
        for name in names:
            button = self.control(f"{within} button", name)
            # As a person would, so that it is not under the row of tabs.
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", button)
            button.click()

    def fill(self, label: str, value: str) -> None:
        """Each browser has its own picker for a time, a date or a menu, so this puts the value straight in."""
        script = """
            arguments[0].value = arguments[1];
            for (const type of ['input', 'change']) arguments[0].dispatchEvent(new Event(type, {bubbles: true}));
        """
        self.driver.execute_script(script, self.control("input, select", label), value)

    def value(self, label: str) -> str:
        return self.control("input, select", label).get_property("value")

    def type(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def press_by_keyboard(self, *names: str) -> None:
        for name in names:
            button = self.control("button", name)
            for _ in range(30):
                if self.driver.switch_to.active_element == button:
                    break
                self.type(Keys.TAB)
            else:
                raise AssertionError(f"Tab never reaches {name}")
            self.type(Keys.ENTER)

    def wait_for_success(self, text: str) -> None:
        self.wait_for("#toast.good", text)
        assert self.text("#sheet") == ""

    def set_screen(self, width: int, height: int, scheme: str = "light", scale: int = 1) -> None:
        """Only in Chromium."""
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        media = {"prefers-color-scheme": scheme, "prefers-reduced-motion": "reduce"}
        features = [{"name": name, "value": value} for name, value in media.items()]
        self.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def audit(self) -> list[str]:
        """What is wrong with the contrast, the labels, the sizes and the words of what is on show."""
        return self.driver.execute_script(f"return (\n{AUDIT.rstrip().rstrip(';')})")


class Tab(Page):
    """A new tab in Chromium."""

    def __init__(self, driver: webdriver.Chrome, url: str) -> None:
        super().__init__(driver)
        self.url = url
        self._blank = driver.current_window_handle
        driver.switch_to.new_window("tab")
        self._handle = driver.current_window_handle
        port = driver.capabilities["goog:chromeOptions"]["debuggerAddress"].rpartition(":")[2]
        self.devtools_url = f"ws://127.0.0.1:{port}/devtools/page/{self._handle}"
        driver.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": url.rstrip("/"), "storageTypes": "all"})
        self.set_screen(390, 844)

    def load(self) -> None:
        self.driver.get(self.url)

    def close(self) -> None:
        self.show()
        self.driver.close()
        self.driver.switch_to.window(self._blank)

    def hide(self) -> None:
        self.driver.switch_to.window(self._blank)

    def show(self) -> None:
        self.driver.switch_to.window(self._handle)

    def errors(self) -> list[str]:
        """Uncaught exceptions, failed requests and breaches of the page's security policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
