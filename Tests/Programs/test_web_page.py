"""The page as petdoor-web serves it, in Chromium and in WebKit, at the size of a phone."""

import signal
import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta

import pytest
from selenium.webdriver import ActionChains, Keys
from support.browser import Page, start_chromium, start_webkit
from support.door import NO_DELAYS
from support.network import free_port
from support.waiting import wait_until
from support.web import Web, web_config

NAME = "<b>Żółć</b>"
PETS = f"[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n[pet {NAME}]\n"
HOUR = 3_600_000


@pytest.fixture(scope="module", params=["chromium", "webkit"])
def page(request):
    with start_chromium() if request.param == "chromium" else start_webkit() as driver:
        if request.param == "chromium":
            metrics = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
            driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            driver.set_window_size(360, 800)
        yield Page(driver)


@pytest.fixture
def web(programs, start_door):
    port = free_port()
    return Web(programs, start_door(web_config(port) + NO_DELAYS + PETS), port)


def join(page, web):
    page.driver.get(web.invite("Me"))
    page.wait_for("#link", "Connected")


def add_a_week(door):
    """Dark and locked for half of each day, with an outing of two hours."""
    door.stop()
    now = int(time.time() * 1000)
    with closing(sqlite3.connect(door.state_dir / "history.db")) as database, database:
        for ago in range(1, 7 * 24 * 60):
            is_night = ago // 720 % 2
            row = (now - ago * 60_000, 100 if is_night else 900, 5 + abs(ago % 1440 - 1080) / 108, is_night)
            database.execute("INSERT OR IGNORE INTO readings VALUES (?, ?, ?, ?)", row)
        for day in range(7):
            for hours, alert in (5, "went-out"), (3, "came-in"):
                row = (now - (24 * day + hours) * HOUR, f"{NAME} {alert}", alert, NAME)
                database.execute(
                    "INSERT INTO events (time, kind, text, alert, pet) VALUES (?, 'passage', ?, ?, ?)", row
                )
    door.start()


def test_an_invited_phone_follows_the_door_and_is_remembered(page, web):
    join(page, web)
    assert (page.text("h1"), page.text("#latch")) == ("PetDoor", "Unlocked") and "#" not in page.driver.current_url
    assert page.text("#unsupported") == page.text("#welcome") == page.text("#pairing") == ""
    web.door.sim("light 40")
    page.wait_for("#reason", "It is dark")
    page.driver.refresh()
    page.wait_for("#latch", "Locked")
    page.driver.get(f"{page.driver.current_url}#{'x' * 43}")
    page.driver.refresh()
    page.wait_for("#latch", "Locked")
    web.door.ctl("forget", "Me")
    page.wait_for("#uninvited", "petdoorctl invite")
    assert page.text("#daily") == "" and "Locked" not in page.text("#hero")


def test_the_pets_go_away_until_a_date_and_come_back(page, web):
    join(page, web)
    day = (date.today() + timedelta(days=9)).isoformat()
    page.find("#away").click()
    page.driver.execute_script("document.getElementById('end-date').value = arguments[0]", day)
    page.find("#how-long .primary").click()
    page.wait_for("#reason", "The pets are away")
    assert web.door.status()["away"]["until"].startswith(f"{day}T07:00")
    page.wait_for("#away", "We are back")
    page.find("#away").send_keys(Keys.ENTER)
    page.wait_for("#reason", "All clear")


def test_keep_in_works_by_keyboard(page, web):
    def tab_to(name):
        for _ in range(12):
            ActionChains(page.driver).send_keys(Keys.TAB).perform()
            if page.driver.switch_to.active_element.text.strip().startswith(name):
                return ActionChains(page.driver).send_keys(Keys.ENTER).perform()
        pytest.fail(f"Tab never reaches {name}")

    join(page, web)
    page.find("h1").click()
    tab_to("Keep in")
    tab_to("For an hour")
    page.wait_for("#reason", "Keeping them in")
    tab_to("Let out")
    page.wait_for("#reason", "All clear")
    assert "Command from web Me: keep-in 1h" in web.door.log


@pytest.mark.parametrize("trouble", ["frozen daemon", "no server"])
def test_stale_state_is_never_shown_as_live(page, web, trouble):
    join(page, web)
    if trouble == "no server":
        web.stop()
    else:
        web.door.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: "cannot be reached" in page.text("#next"), "the page to notice", 30)
    assert page.text("#latch") == "Not known" and page.controls("#keep-in:disabled")
    if trouble == "no server":
        web.start()
    else:
        web.door.process.send_signal(signal.SIGCONT)
    wait_until(lambda: page.text("#latch") == "Unlocked", "the page to come back", 30)


def test_the_charts_show_the_day_and_the_week_and_fit_the_screen(page, web):
    add_a_week(web.door)
    join(page, web)
    page.wait_for("#charts", f"{NAME} 1 trip, 2 h 0 min outside")
    assert "Light 100 to 900" in page.text("#charts") and "Locked about 1" in page.text("#charts")
    page.driver.execute_script("document.querySelector('#spans input').focus()")
    ActionChains(page.driver).send_keys(Keys.RIGHT).perform()
    page.wait_for("#charts", "7 trips, 14 h 0 min outside")
    page.driver.execute_script("document.querySelector('#history details').open = true")
    web.door.sim("out")
    page.wait_for("#log", f"{NAME} went out")
    page.wait_for("#charts", "8 trips")
    assert all(part in page.text("#days") for part in (NAME, "Longest", "2:00", "Locked"))
    width, needed = page.driver.execute_script("return [innerWidth, document.documentElement.scrollWidth]")
    assert needed <= width <= 450


def test_an_icon_whose_invitation_has_ended_takes_a_new_one(page, web):
    icon = web.invite("Sam", "--guest")
    page.driver.get(icon)
    page.wait_for("#link", "Connected")
    web.door.ctl("forget", "Sam")
    page.wait_for("#link", "Not invited")
    page.find("#new-invitation input").send_keys(f" {web.invite('Sam', '--guest')} ", Keys.ENTER)
    page.wait_for("#link", "Connected")
    page.driver.get("about:blank")
    page.driver.get(icon)
    page.wait_for("#link", "Connected")
