"""docs/phone in real Chromium. Only navigator.bluetooth is replaced, by a bridge to the real daemon's UART."""

import pytest
from selenium.webdriver import ActionChains, Keys
from support.browser import PAGE, Tab, serve_page, start_chromium
from support.door import GUARDED, NO_DELAYS
from support.phone import TX, Phone
from support.radio import Radio
from support.waiting import wait_until

OPEN = NO_DELAYS + "[bluetooth]\naccess = open\n"
FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 300ms\n"


@pytest.fixture(scope="module")
def browser():
    with serve_page() as url, start_chromium() as driver:
        yield driver, url


@pytest.fixture
def tab(browser):
    opened = Tab(*browser)
    yield opened
    opened.show()
    errors = opened.errors()
    opened.close()
    assert errors == []


@pytest.fixture
def radio(tab, bluez):
    bridge = Radio(tab.devtools_url, bluez)
    yield bridge
    bridge.close()


@pytest.fixture
def visit(tab, radio, bluez, start_door):
    """Starts a door, opens the page and chooses the door."""

    def choose(config: str = OPEN, until: str = "Connected"):
        door = start_door(config)
        door.wait_for(latch="unlocked")
        Phone(bluez).connect().disconnect()  # Waits for the advertisement.
        tab.load()
        tab.press("Find my door")
        tab.wait_for("#link", until)
        return door

    return choose


def wait_for_setting(door, key: str, value: float) -> None:
    wait_until(lambda: float(door.ctl("get", key)) == pytest.approx(value, abs=0.06), f"{key} to be {value}")


def test_it_shows_the_latch_the_reason_and_the_readings(tab, visit):
    door = visit()
    assert tab.text("h1") == "PetDoor"
    assert tab.text("#latch") == "Unlocked"
    assert tab.control("meter", "Temperature").get_attribute("aria-valuetext") == "20 °C"
    assert tab.text("#temperature .rule") == "Locks below 2 °C and above 33 °C."
    assert tab.text("#light .rule") == "Locks below 670, unlocks above 730."

    door.sim("light 412")
    tab.wait_for("#latch", "Locked")
    assert tab.text("#reason") == "It is dark"
    status = door.status()
    # Both are longer than a frame.
    assert tab.text("#why").lower() == status["why"].lower()
    assert tab.text("#next").lower() == status["next"].lower()
    assert tab.control("meter", "Light").get_attribute("aria-valuenow") == "412"


def test_the_three_buttons_work_by_keyboard(tab, visit):
    door = visit()
    tab.find("h1").click()
    ActionChains(tab.driver).send_keys(Keys.TAB * 2).perform()  # Keep in, and let out.
    for name, mode in [("Lock", "locked"), ("Auto", "auto"), ("Unlock 10 min", "unlocked")]:
        ActionChains(tab.driver).send_keys(Keys.TAB, Keys.ENTER).perform()
        button = tab.driver.switch_to.active_element
        assert button.accessible_name == name
        door.wait_for(mode=mode)
        wait_until(lambda button=button: button.get_attribute("aria-pressed") == "true", f"{name} to show as chosen")
    tab.wait_for("#toast", "10 min")


def test_keep_in_is_set_until_a_time_shown_and_ended(tab, visit):
    door = visit()
    tab.press("Keep in")
    tab.press("Cancel")
    tab.press("Keep in")
    tab.driver.execute_script("document.getElementById('end-time').value = '06:15'")
    tab.press("Set")
    assert "T06:15:00" in door.wait_for(reason="keep-in")["keep_in"]["until"]
    tab.wait_for("#toast.bad", "cannot let one home")
    tab.wait_for("#keep-in", "Until 06:15")
    tab.press("Let out")
    door.wait_for(reason="clear", mode="auto")
    tab.wait_for("#let-out", "10 min")
    tab.press("Let out")
    door.wait_for(mode="unlocked")
    tab.press("Lock until…")
    tab.press("For an hour")
    assert door.wait_for(mode="locked")["until"]
    assert door.log.count("keep-in until") == 1


def test_a_pet_is_kept_indoors_and_allowed_out(tab, visit):
    door = visit(OPEN + "[pet Kit]\n")
    tab.press("Keep indoors: Kit")
    tab.press("Until I end it")
    tab.wait_for("#pets", "Stays in until further notice")
    tab.wait_for("#reason", "An indoor pet")
    tab.press("Allow out: Kit")
    door.wait_for(reason="clear")


def test_the_curfew_is_seen_and_set_and_unused_rules_are_left_out(tab, visit):
    door = visit(OPEN + "[temperature]\nenabled = no\n")
    tab.press("Set a curfew")
    assert tab.text("#temperature") == "" and tab.text("#light") != ""
    tab.press("Save")
    tab.wait_for("#windows", "21:00 to 07:00")
    tab.press("Change curfew")
    tab.press("By weekday or the sun…")
    ActionChains(tab.driver).send_keys(Keys.END, " and sun noon to 1pm", Keys.ENTER).perform()
    tab.wait_for("#windows", "Sun 12:00 to 13:00")
    tab.press("Change curfew")
    tab.press("Remove the curfew")
    tab.control("button", "Set a curfew")
    assert door.ctl("get", "curfew.window").strip() == "none"


def test_a_guest_is_offered_only_what_a_guest_may_do(tab, radio, visit):
    door = visit("[bluetooth]\naccess = paired\n[pet Kit]\n", until="Not paired")
    radio.phone.pair(door, "Sam", "--guest", "7d")
    tab.press("Connect again")
    tab.wait_for("#guest", "You are a guest here, until")
    tab.wait_for("#light .rule", "Locks below")
    assert not tab.find("#light input").is_enabled() and tab.text("#curfew") == "" and not tab.controls("#pets button")
    tab.press("Keep in")
    tab.press("Until I end it")
    assert door.wait_for(reason="keep-in")["keep_in"]["until"]


def test_sliders_set_thresholds_by_key_and_by_touch(tab, radio, visit):
    door = visit()
    tab.control("slider", "Lock when colder than").send_keys(Keys.LEFT * 7)
    wait_for_setting(door, "temperature.low", -1.5)
    assert radio.written.count(b"set ") == 1, "seven presses are one change"

    handle = tab.find("#light .limit span")
    tab.swipe(handle, across=-60, down=0)
    shown = int(handle.text)
    assert 400 < shown < 550
    wait_for_setting(door, "light.threshold", shown)

    tab.swipe(tab.find("#temperature .limit"), across=20, down=0)
    tab.swipe(handle, across=5, down=80)
    assert tab.text("#temperature .rule") == "Locks below −1.5 °C and above 33 °C.", "a touch between the handles"
    assert int(handle.text) == shown, "scrolling"


def test_a_refused_setting_is_explained_and_its_handle_returns(tab, visit):
    door = visit()
    slider = tab.control("slider", "Lock when colder than")
    slider.send_keys(Keys.END)
    tab.wait_for("#toast.bad", "high")
    wait_until(lambda: slider.get_attribute("aria-valuetext") == "2 °C", "the handle to return")
    wait_for_setting(door, "temperature.low", 2)


def test_fahrenheit_follows_the_door_until_the_phone_chooses(tab, visit):
    door = visit("[temperature]\nunit = F\n[bluetooth]\naccess = open\n")
    assert tab.text("#temperature .reading") == "68 °F"
    assert tab.text("#temperature .rule") == "Locks below 35.6 °F and above 91.4 °F."
    tab.control("slider", "Lock when hotter than").send_keys(Keys.LEFT * 5)
    wait_for_setting(door, "temperature.high", 30)

    tab.control("radio", "Celsius").click()
    assert tab.text("#temperature .reading") == "20 °C"
    tab.wait_for("#next", "2 °C to 30 °C")
    tab.load()
    tab.wait_for("#temperature .reading", "20 °C")


def test_pets_and_alerts_appear_and_names_stay_text(tab, visit):
    name = "<img src=x> Żółć 猫猫猫猫猫猫 &amp"
    door = visit(OPEN + FLAP + f"[pet {name}]\n")
    assert tab.text("#pets b") == name
    tab.wait_for("#pets", "Home")
    door.sim("out")
    tab.wait_for("#alerts", f"{name} went out")
    tab.wait_for("#pets", "Out since")

    tab.press(f"Mark home: {name}")
    door.wait_for(pets=lambda pets: pets[0]["where"] == "home")
    tab.find("#earlier summary").click()
    tab.wait_for("#events", name)
    assert tab.driver.execute_script("return document.images.length") == 0


def test_a_guess_is_shown_as_one_and_can_be_confirmed(tab, visit):
    door = visit(OPEN + FLAP + "[pet Mia]\n[pet Tom]\n")
    door.sim("out")
    wait_until(lambda: tab.text("#pets").count("May be outside") == 2, "two guesses")
    door.ctl("lock")
    tab.wait_for("#problems", "Mia or Tom is outside with no way in")
    tab.wait_for("#alerts", "Mia or Tom is outside with no way in")
    tab.press("Mark home: Tom")
    tab.wait_for("#problems", "Mia is outside with no way in")


def test_a_jammed_door_is_never_all_clear(tab, visit):
    door = visit(OPEN + "[latch]\ntravel_time = 200ms\nretries = 0\n")
    door.ctl("lock")
    door.wait_for(latch="locked")
    door.sim("jam")
    door.ctl("auto")
    tab.wait_for("#latch", "Jammed")
    assert tab.text("#reason") == "Check the bolt"
    assert tab.text("#next") == "Unlocks when the bolt is freed"


def test_a_failed_sensor_is_not_shown_as_a_number(tab, visit):
    door = visit(GUARDED + "[light]\ntimeout = 2s\n")
    door.sim("light fail")
    tab.wait_for("#problems", "The light sensor has failed.")  # No frame announces this; the page has to ask.
    assert tab.text("#light .reading") == "No reading"


def test_an_unpaired_phone_can_lock_and_is_led_through_pairing(tab, radio, visit):
    door = visit(NO_DELAYS + GUARDED)
    tab.wait_for("#pairing", "petdoorctl pair")
    assert not tab.control("button", "Unlock 10 min").is_enabled()
    assert tab.text("#light .limit") == ""
    tab.press("Lock")
    door.wait_for(mode="locked")
    tab.press("Auto")
    door.wait_for(mode="auto")

    radio.accepts_pairing = True
    door.spawn("pair")
    tab.wait_for("#light .rule", "Locks below 670")
    tab.wait_for("#link", "Connected")
    assert tab.text("#pairing") == ""
    tab.press("Unlock 10 min")
    door.wait_for(mode="unlocked", access="paired")


def test_a_phone_that_is_turned_away_is_told_how_to_pair(tab, radio, visit):
    door = visit("[bluetooth]\naccess = paired\n", until="Not paired")
    tab.wait_for("#pairing", "petdoorctl pair")
    assert not radio.phone.connected, "it would keep the owner out"
    radio.phone.pair(door)
    tab.press("Connect again")
    tab.wait_for("#latch", "Unlocked")


def test_it_reconnects_lets_go_while_hidden_and_remembers_the_door(tab, radio, visit):
    door = visit()
    radio.in_range = False
    radio.phone.disconnect()
    tab.wait_for("#next", "out of date")
    assert not tab.control("button", "Lock").is_enabled()
    door.restart()
    radio.in_range = True
    tab.wait_for("#link", "Connected")

    tab.hide()
    wait_until(lambda: not radio.phone.connected, "the hidden page to let go")
    door.ctl("lock")
    door.wait_for(latch="locked")
    assert not radio.phone.connected
    tab.show()
    tab.wait_for("#latch", "Locked")

    tab.load()
    tab.wait_for("#latch", "Locked")
    tab.press("Use another door")
    tab.load()
    tab.control("button", "Find my door")
    assert not radio.phone.connected


def test_another_gadget_with_the_same_uart_is_left_alone(tab, radio, bluez, visit):
    radio.phone.device.on_notification = lambda uuid, value: None  # It says nothing.
    visit(until="Not connected")
    tab.wait_for("#toast", "did not answer as a pet door")
    assert radio.written == b"help\n"
    assert not radio.phone.connected


def test_frames_that_come_unasked_do_not_disturb_a_reply(tab, radio, bluez, visit):
    deliver = radio.phone.device.on_notification

    def deliver_amid_news(uuid: str, frame: bytes) -> None:
        if frame.startswith((b"+:", b"value:")):
            deliver(TX, b"s:1;t:20.00\n")
        elif frame.startswith(b"ok:light.margin"):
            deliver(TX, b"alert:Mia came in\n")
        elif frame.startswith(b"latch:"):  # As if another phone had asked just before.
            for theirs in (b"fault:storage\n", b"ok:pets\n"):
                deliver(TX, theirs)
        deliver(uuid, frame)

    radio.phone.device.on_notification = deliver_amid_news
    door = visit()
    assert tab.text("#next").lower() == door.status()["next"].lower()
    assert tab.text("#light .rule") == "Locks below 670, unlocks above 730."
    assert "cannot save" not in tab.text("#problems")
    assert "Mia came in" in tab.text("#alerts")


def test_a_heap_of_commands_is_paced_to_the_doors_limit(tab, radio):
    tab.load()
    sent, seconds = tab.driver.execute_async_script("""
        const done = arguments[0], began = performance.now();
        let sent = 0;
        const conversation = new Conversation(async () => sent++);
        for (let i = 0; i < 100; i++) conversation.tell("0").catch(() => {});
        setTimeout(() => done([sent, (performance.now() - began) / 1000]), 100);
    """)
    assert 20 <= sent <= 40 + 2 * seconds


def test_it_fits_a_small_screen_in_light_and_dark_and_names_every_control(tab, visit):
    visit(OPEN + FLAP + "[pet Bartholomew-Wigglesworth-III]\n")
    backgrounds = set()
    for scheme in ("light", "dark"):
        tab.set_screen(320, 568, scheme)
        assert tab.driver.execute_script("return document.documentElement.scrollWidth") == 320
        backgrounds.add(tab.find("body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2
    for control in tab.controls("button, input, summary"):
        assert control.accessible_name
        assert control.size["height"] >= 44, control.accessible_name
    requests = tab.driver.execute_script("return performance.getEntriesByType('resource').map(each => each.name)")
    assert requests and all(request.startswith(tab.url) for request in requests)


def test_a_browser_without_web_bluetooth_is_told_what_to_use(tab, radio):
    radio.add_script("delete navigator.bluetooth; delete Navigator.prototype.bluetooth")
    tab.driver.get((PAGE / "index.html").as_uri())  # It needs no server either.
    advice = tab.text("#unsupported")
    assert all(word in advice for word in ("Chrome", "iPhone", "nRF Toolbox"))
    assert "Find my door" not in tab.text()
