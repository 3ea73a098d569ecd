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
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from support.door import PROJECT
from support.waiting import wait_until

PAGE = PROJECT / "docs/phone"
# Asking the browser for an element's role and name is slow, so only likely ones are asked about.
CANDIDATES = {"button": "button", "slider": "[type=range]", "radio": "[type=radio]", "meter": "[role=meter]"}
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
    """What a test does to a page, in any browser."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector: str = "body") -> str:
        """What is on show in the element; nothing if it is hidden."""
        script = "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        return self.driver.execute_script(script, selector)

    def wait_for(self, selector: str, text: str) -> None:
        wait_until(lambda: text in self.text(selector), lambda: f"{text!r} in {selector}; the page is:\n{self.text()}")

    def controls(self, selector: str) -> list[WebElement]:
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.driver.execute_script(script, selector)

    def control(self, role: str, name: str) -> WebElement:
        def search() -> WebElement | None:
            with contextlib.suppress(StaleElementReferenceException):
                for element in self.controls(CANDIDATES[role]):
                    if element.accessible_name == name and element.aria_role == role:
                        return element
            return None

        return wait_until(search, lambda: f"the {role} {name!r}; the page is:\n{self.text()}")

    def press(self, name: str) -> None:
        self.control("button", name).click()


class Tab(Page):
    """A new tab. Controls are found as a screen reader finds them: by role and name."""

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

    def set_screen(self, width: int, height: int, scheme: str = "light", scale: int = 1) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        media = {"prefers-color-scheme": scheme, "prefers-reduced-motion": "reduce"}
        features = [{"name": name, "value": value} for name, value in media.items()]
        self.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def swipe(self, element: WebElement, across: int, down: int) -> None:
        """Drags a finger from the middle of the element."""
        script = "arguments[0].scrollIntoView({block: 'center'}); return arguments[0].getBoundingClientRect().toJSON()"
        box = self.driver.execute_script(script, element)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        path = [[{"x": x + across * share, "y": y + down * share}] for share in (0, 0.5, 1)]
        for kind, points in zip(("touchStart", "touchMove", "touchMove", "touchEnd"), [*path, []], strict=True):
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def errors(self) -> list[str]:
        """Uncaught exceptions, failed requests and breaches of the page's security policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
