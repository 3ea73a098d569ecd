"""docs/phone in real Chromium. Only navigator.bluetooth is replaced, by a bridge to the real daemon's UART."""

import pytest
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


def test_it_shows_the_door_and_follows_its_announcements(tab, visit):
    door = visit()
    assert tab.text("#door-name") == "PetDoor" and tab.text("#door") == "Unlocked Locks when it gets dark."
    door.sim("light 412")
    tab.wait_for("#door", "Locked Unlocks when it is light.", timeout=10)  # Sooner than its next poll.
    assert tab.text("#outlook") == "Outside 20 °C Light Dark" and tab.audit() == []
    requests = tab.driver.execute_script("return performance.getEntriesByType('resource').map(each => each.name)")
    assert requests and all(request.startswith(tab.url) for request in requests)


def test_an_owner_gives_orders_and_settings_but_is_not_offered_people_or_alerts(tab, visit):
    door = visit(OPEN + "[temperature]\nenabled = no\n")
    tab.press("Keep in", "For an hour", "Unlock", "For 10 minutes", "End unlock", "End it anyway")
    door.wait_for(reason="keep-in", mode="auto")
    tab.press("Settings")
    assert tab.buttons("main") == [
        "Curfew",
        "Dusk",
        "Place",
        "Going away with the pets",
        "°C",
        "°F",
        "Use another door",
    ]
    tab.press("Curfew")
    tab.fill("From time", "07:00")
    tab.press("Save")
    tab.wait_for("#sheet-problem", "begins when it ends")
    tab.fill("From time", "22:00")
    tab.press("Save")
    tab.wait_for("main", "Curfew 22:00 to 07:00")


def test_a_pet_is_named_and_followed_and_its_name_stays_text(tab, visit):
    name = "<img src=x> Żółć 猫猫猫猫猫猫 &amp"
    door = visit(OPEN + FLAP + "[rfid]\ndevice = /dev/serial0\n[pet Mia]\n")
    tab.press("Pets", "Rename or remove Mia")
    tab.fill("Name", name)
    tab.press("Save")
    tab.wait_for(".pet h2", name)
    door.sim("out")
    tab.wait_for(".pet", "Out since")
    tab.press("Not out?", f"{name} is home")
    door.wait_for(pets=lambda pets: pets[0]["where"] == "home")
    door.sim("tag 0F00A1B2C3")
    tab.wait_for("main", "A new tag was seen")
    tab.press("Activity")
    tab.wait_for("main", f"{name} went out")
    assert tab.driver.execute_script("return document.images.length") == 0


def test_a_guest_is_offered_only_what_a_guest_may_do(tab, radio, visit):
    door = visit("[bluetooth]\naccess = paired\n[pet Kit]\n", until="Not paired")
    radio.phone.pair(door, "Sam", "--guest", "7d")
    tab.press("Connect again", "Keep in", "For a day")
    assert door.wait_for(reason="keep-in")["keep_in"]["until"]
    tab.control("button", "End keep-in")
    assert tab.buttons("main") == ["End keep-in", "Unlock"]
    tab.press("Settings")
    assert "You are a guest here" in tab.text() and tab.buttons("main") == ["°C", "°F", "Use another door"]


def test_an_unpaired_phone_can_lock_and_is_led_through_pairing(tab, radio, visit):
    door = visit(NO_DELAYS + GUARDED)
    tab.wait_for("#pairing", "petdoorctl pair")
    assert tab.buttons() == ["Lock", "Use another door"] and tab.audit() == []
    tab.press("Lock", "Lock anyway")
    door.wait_for(mode="locked")
    tab.press("End lock")
    door.wait_for(mode="auto")

    radio.accepts_pairing = True
    door.spawn("pair")
    tab.press("Unlock", "For 10 minutes")
    door.wait_for(mode="unlocked", access="paired")
    assert tab.text("#pairing") == ""


def test_a_phone_that_is_turned_away_is_told_how_to_pair(tab, radio, visit):
    door = visit("[bluetooth]\naccess = paired\n", until="Not paired")
    tab.wait_for("#pairing", "petdoorctl pair")
    assert not radio.phone.connected, "it would keep the owner out"
    radio.phone.pair(door)
    tab.press("Connect again")
    tab.wait_for("#door", "Unlocked")


def test_it_reconnects_lets_go_while_hidden_and_remembers_the_door(tab, radio, visit):
    door = visit()
    radio.in_range = False
    radio.phone.disconnect()
    tab.wait_for("#stale", "out of date")
    assert tab.buttons("main") == ["Use another door"]
    door.restart()
    radio.in_range = True
    tab.wait_for("#link", "Connected")

    tab.hide()
    wait_until(lambda: not radio.phone.connected, "the hidden page to let go")
    door.ctl("lock")
    door.wait_for(latch="locked")
    assert not radio.phone.connected
    tab.show()
    tab.wait_for("#door", "Locked")

    tab.load()
    tab.wait_for("#door", "Locked")
    tab.press("Settings", "Use another door")
    tab.load()
    tab.control("button", "Find my door")
    assert not radio.phone.connected


def test_another_gadget_with_the_same_uart_is_left_alone(tab, radio, bluez, visit):
    radio.phone.device.on_notification = lambda uuid, value: None  # It says nothing.
    visit(until="Not connected")
    tab.wait_for("#toast", "did not answer as a pet door")
    assert radio.written == b"help\n"
    assert not radio.phone.connected


def test_frames_that_come_unasked_do_not_disturb_a_reply(tab, radio, visit):
    deliver = radio.phone.device.on_notification

    def deliver_amid_news(uuid: str, frame: bytes) -> None:
        if frame.startswith(b"+:"):
            deliver(TX, b"s:1;t:20.00\n")
        elif frame.startswith(b"json:"):  # As if another phone had asked just before.
            for theirs in (b"json:{}\n", b"ok:history\n"):
                deliver(TX, theirs)
        elif frame.startswith(b"ok:me"):
            deliver(TX, b"alert:Mia came in\n")
        deliver(uuid, frame)

    radio.phone.device.on_notification = deliver_amid_news
    visit()
    assert tab.text("#door") == "Unlocked Locks when it gets dark."
    assert tab.buttons("#controls") == ["Keep in", "Unlock", "Lock"]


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


def test_it_also_works_from_a_file(tab, visit):
    tab.url = (PAGE / "index.html").as_uri()
    door = visit()
    tab.press("Keep in", "For an hour")
    door.wait_for(reason="keep-in")


def test_a_browser_without_web_bluetooth_is_told_what_to_use(tab, radio):
    radio.add_script("delete navigator.bluetooth; delete Navigator.prototype.bluetooth")
    tab.driver.get((PAGE / "index.html").as_uri())
    advice = tab.text("#unsupported")
    assert all(word in advice for word in ("Chrome", "iPhone", "nRF Toolbox"))
    assert "Find my door" not in tab.text()
