"""A household's tasks on the page as petdoor-web serves it, in Chromium and in WebKit, at the size of a phone."""

import json
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from selenium.webdriver import Keys
from support.browser import Page, start_chromium, start_webkit
from support.companion import Companion
from support.door import NO_DELAYS
from support.network import free_port
from support.receivers import Ntfy
from support.waiting import wait_until
from support.web import Web, web_config
from support.week import AFTERNOON, HOURS_AHEAD, add_days

MIA, TOM, NEW = "0F00A1B2C3", "0F00A1B2C4", "0F00A1B2FF"
BOLT = "[latch]\ntravel_time = 200ms\nretries = 0\n"
FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
PETS = f"[pet Mia]\ntag = {MIA}\n[pet Tom]\ntag = {TOM}\n"
HOUSE = BOLT + FLAP + "[rfid]\ndevice = /dev/serial0\n" + PETS
TWO_LATCHES = (
    f"{BOLT}blocks = exit\n[entry_latch]\ndriver = servo\n{FLAP}[rfid]\ndevice = /dev/serial0\nselective = yes\n{PETS}"
)

only_in_chromium = pytest.mark.parametrize("page", ["chromium"], indirect=True)


@pytest.fixture(scope="module", params=["chromium", "webkit"])
def page(request):
    with start_chromium() if request.param == "chromium" else start_webkit() as driver:
        shown = Page(driver)
        if request.param == "chromium":
            shown.set_screen(360, 740)
        else:
            driver.set_window_size(360, 800)
        yield shown


@pytest.fixture
def visit(page, programs, start_door):
    """Starts a door, and opens its page with an invitation."""

    def join(config=HOUSE, *invitation):
        port = free_port()
        web = Web(programs, start_door(web_config(port) + NO_DELAYS + config, AFTERNOON), port)
        page.driver.get(web.invite(*invitation or ["Me"]))
        page.wait_for("#link", "Connected")
        return web, web.door

    yield join
    page.driver.get("about:blank")


def date_at_door(days):
    return (datetime.now(UTC) + timedelta(days=days, hours=HOURS_AHEAD)).date().isoformat()


def pet(door, name):
    return next(each for each in door.status()["pets"] if each["name"] == name)


def card(name):
    return f".pet[aria-label={json.dumps(name, ensure_ascii=False)}]"


def scan(page, tmp_path):
    """Reads the QR code off the screen."""
    picture = tmp_path / "code.png"
    picture.write_bytes(page.find(".qr").screenshot_as_png)
    return subprocess.run(
        ["zbarimg", "-q", "--raw", "--nodbus", picture], capture_output=True, text=True
    ).stdout.strip()


# Today


def test_today_follows_what_the_door_pushes_and_the_phone_is_remembered(page, visit):
    web, door = visit(HOUSE + "[curfew]\nwindow = 21:00 to 07:00\n")
    assert page.text("h1") == "Everyone is home" and "#" not in page.driver.current_url
    page.wait_for("#door", "Unlocked Locks at 21:00, or earlier if it gets dark.")
    assert page.buttons("#controls") == ["Keep in", "Unlock", "Lock"]
    page.driver.execute_script("window.asked = 0; const real = fetch; fetch = (...all) => (asked++, real(...all))")
    door.sim("light 412")
    page.wait_for("#door", "Locked Unlocks when it is light.")
    door.ctl("pet", "Tom", "out")
    page.wait_for("h1", "Tom is out")
    assert page.driver.execute_script("return asked") <= 1, "only the stream of events itself"
    assert "412" not in page.text() and page.audit() == []

    page.driver.get(f"{page.driver.current_url}#{'x' * 43}")  # An old link does not cost it its invitation.
    page.driver.refresh()
    page.wait_for("#door", "Locked")
    door.ctl("forget", "Me")
    page.wait_for("#uninvited", "needs an invitation")
    assert "Tom" not in page.text() and page.buttons() == ["Use it"] and page.audit() == []


def test_by_keyboard_an_unlock_that_is_ended_early_goes_back_to_keep_in(page, visit):
    _, door = visit()
    page.press_by_keyboard("Keep in", "For an hour")
    page.wait_for("#door", "Locked Keeping everyone in until")
    assert page.driver.switch_to.active_element == page.control("button", "End keep-in")
    page.press_by_keyboard("Unlock")
    page.wait_for("#sheet", "Everyone can get out meanwhile")
    page.press_by_keyboard("For 10 minutes")
    page.wait_for("#door", "Keep-in goes on afterwards")
    page.press_by_keyboard("End unlock")
    door.wait_for(reason="keep-in", mode="auto")
    page.press_by_keyboard("Lock")
    page.type(Keys.ESCAPE)
    wait_until(lambda: page.text("#sheet") == "", "Escape to close the sheet")
    page.press("End keep-in")
    door.wait_for(reason="clear")


def test_a_lock_with_a_pet_out_asks_first_and_offers_keep_in(page, visit):
    _, door = visit()
    door.ctl("pet", "Tom", "out")
    page.wait_for("h1", "Tom is out")
    page.press("Lock")
    page.wait_for("#sheet", "Tom is out A lock shuts out")
    assert door.status()["mode"] == "auto" and page.audit() == []
    page.press("Keep in instead")
    page.fill("Or until", "06:15")
    page.press("Set this time")
    assert "T06:15:00" in door.wait_for(reason="keep-in", mode="auto")["keep_in"]["until"]
    page.wait_for("#door", "until 06:15 tomorrow")

    page.press("Lock", "Lock anyway", "Until I end it")
    page.wait_for("#notices", "Tom may be shut out")
    assert page.audit() == []
    page.press("End lock")
    door.wait_for(reason="keep-in", mode="auto")


def test_an_unlock_over_a_lock_lets_nobody_out_and_shuts_nobody_out_unasked(page, visit):
    _, door = visit()
    for command in ("pet Mia indoor", "pet Tom out", "lock"):
        door.ctl(*command.split())
    page.press("Unlock for a while", within="#notices")
    page.wait_for("#sheet", "Mia can get out meanwhile. If it locks again afterwards")
    page.press("For 10 minutes", "End unlock")
    page.wait_for("#sheet", "Tom is out If a lock was on before")
    assert door.status()["mode"] == "unlocked" and page.audit() == []
    page.press("End it anyway")
    door.wait_for(mode="locked")
    page.press("End lock")
    door.wait_for(mode="auto")


def test_a_pet_that_leaves_while_the_lock_is_being_chosen_is_not_shut_out(page, visit):
    _, door = visit()
    page.press("Lock")
    door.ctl("pet", "Tom", "out")
    page.wait_for("h1", "Tom is out")
    page.press("For an hour")
    page.wait_for("#sheet", "Tom is out A lock shuts out")
    assert door.status()["mode"] == "auto"


def test_a_bolt_alone_says_before_each_order_that_it_can_shut_a_pet_out(page, visit):
    visit(BOLT + "[pet Mia]\n")
    for buttons, warning in (
        (["Unlock"], "a pet that is still outside is shut out"),
        (["Pets", "Own curfew"], "may not be able to get in"),
        (["Settings", "Cold and heat"], "may not be able to get in"),
        (["Going away with the pets"], "no way to notice a pet that was left behind. The door cannot tell who is out"),
    ):
        page.press(*buttons)
        page.wait_for("#sheet", warning)
        page.press("Close")


def test_a_correction_that_would_move_the_bolt_says_so_first(page, visit):
    _, door = visit(BOLT + FLAP + "[pet Mr Tibbs]\n")
    door.ctl("keep-in")
    page.wait_for("#door", "Keeping everyone in")
    page.press("Mr Tibbs")
    page.wait_for("#sheet", "the door may open to wait")
    page.press("Mr Tibbs is out")
    page.wait_for("#door", "Staying open until Mr Tibbs is home")
    page.press("Mr Tibbs")
    page.wait_for("#sheet", "it may lock")


def test_a_standing_caveat_comes_before_keep_in_and_success_looks_like_success(page, visit):
    _, door = visit(BOLT)
    page.press("Keep in")
    page.wait_for("#sheet", "may not be able to get in")
    assert page.audit() == []
    page.press("Until I end it")
    page.wait_for_success("Keep-in is on.")
    door.wait_for(reason="keep-in")


def test_what_the_door_will_do_next_allows_for_each_pets_own_rules(page, visit):
    _, door = visit(HOUSE + "[pet Kit]\n[curfew]\nwindow = 21:00 to 07:00\n")
    door.ctl("pet", "Tom", "curfew", "18:00 to 07:00")
    door.ctl("pet", "Kit", "out")
    page.wait_for("#door", "at 21:00, or earlier for Tom’s curfew, or if it gets dark. It waits for Kit first.")
    door.ctl("pet", "Kit", "home")
    door.sim("light 100")
    door.ctl("pet", "Mia", "indoor", "24h")
    page.wait_for("#door", "Unlocks when it is light, unless it is still keeping Mia in.")
    door.ctl("pet", "Mia", "indoor")
    page.wait_for("#door", "Locked Keeping Mia in.")


def test_a_door_that_cannot_count_does_not_promise_to_lock_when_everyone_is_home(page, visit):
    _, door = visit(BOLT + "[rfid]\ndevice = /dev/serial0\nselective = yes\n" + PETS)
    door.sim("light 100")
    page.wait_for("#door", "Lets your pets out when it is light.")
    door.sim("reader fail")
    page.wait_for("#door", "Staying open, because a pet could not ask to come in.")


def test_the_way_in_is_not_called_open_until_its_switch_says_so(page, visit):
    _, door = visit(TWO_LATCHES)
    page.wait_for("#door", "Way in: your pets only")
    door.wait_for(entry=lambda entry: entry["latch"] == "locked")
    door.sim("jam entry")
    door.ctl("unlock")
    page.wait_for("#door", "By hand")
    assert "Way in: open" not in page.text("#door")


def test_a_pets_card_promises_no_way_in_while_the_door_is_barred(page, visit):
    _, door = visit(BOLT + FLAP + "[pet Mia]\n")
    page.press("Pets")
    page.wait_for(card("Mia"), "The door stays open while this pet is out")
    door.ctl("lock")
    page.wait_for(card("Mia"), "Cannot come in now")
    door.ctl("away")
    page.wait_for(card("Mia"), "The way in is locked")


@only_in_chromium
def test_a_phone_in_another_time_zone_is_told_whose_times_it_sees(page, visit, request):
    def travel(zone):
        page.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": zone})

    request.addfinalizer(lambda: travel(""))
    travel(AFTERNOON["TZ"])
    visit()
    assert "Times are" not in page.text("main")
    travel(f"Etc/GMT{-HOURS_AHEAD - 2:+d}")
    page.press("Keep in")
    page.wait_for("#sheet", "Times are the door’s, 2 h behind this phone.")


def test_a_fault_says_what_it_means_and_what_to_do(page, visit):
    _, door = visit(BOLT + "[light]\ntimeout = 1s\n")
    door.ctl("lock")
    door.wait_for(latch="locked")
    for event in ("light fail", "jam"):
        door.sim(event)
    door.ctl("auto")
    page.wait_for("#door", "Jammed It should be unlocked")
    page.wait_for(
        "#notices", "The light sensor is not working The door will not lock at dusk. See whether it is covered"
    )
    assert page.text("#notices").startswith("The latch is not working A pet may be shut out")
    assert "Light No reading" in page.text("#outlook") and page.audit() == []


def test_a_jammed_catch_is_not_said_to_shut_a_pet_out(page, visit):
    _, door = visit(BOLT + "blocks = exit\n")
    door.wait_for(latch="unlocked")
    door.sim("jam")
    door.ctl("keep-in")
    page.wait_for("#notices", "The latch is not working A pet may be kept in")


def test_with_two_latches_the_pets_go_away_until_a_date_and_come_back(page, visit):
    _, door = visit(TWO_LATCHES)
    page.wait_for("#door", "Way in: your pets only")
    page.press("Settings", "Going away with the pets")
    page.fill("On", date_at_door(9))
    page.press("Set this time")
    page.wait_for_success("Have a good trip")
    assert door.status()["away"]["until"].startswith(f"{date_at_door(9)}T18:00")
    page.press("Today")
    page.wait_for("#door", "Way in: locked")
    assert page.text("h1") == "The pets are away" and page.buttons("#controls") == ["We are back", "Unlock"]
    page.press("We are back")
    page.wait_for("h1", "Everyone is home")


# Pets


def test_a_new_tag_is_named_renamed_and_removed_and_names_stay_text(page, visit):
    name = '<img src=x> "Żółć"'
    _, door = visit()
    door.sim(f"tag {NEW}")
    page.press("Name it")
    page.type("tom", Keys.ENTER)
    page.wait_for("#sheet-problem", "already a pet called tom")
    page.fill("Name", "Kit")
    page.press("Save")
    page.wait_for_success("Kit was added")
    assert pet(door, "Kit")["has_tag"]
    wait_until(lambda: "new tag" not in page.text("main"), "the notice to go")

    page.press("Pets", "Rename or remove Kit")
    page.fill("Name", name)
    page.press("Save")
    page.wait_for(card(name), name)
    assert page.driver.execute_script("return document.images.length") == 0 and page.audit() == []
    furs = page.driver.execute_script(
        "return [...document.querySelectorAll('.fur')].map(e => getComputedStyle(e).fill)"
    )
    assert len(set(furs)) == 3
    page.press(f"Rename or remove {name}", "Remove this pet", "Remove")
    page.wait_for_success("was removed")
    assert [each["name"] for each in door.status()["pets"]] == ["Mia", "Tom"]


def test_a_new_collar_goes_to_its_pet_and_a_neighbours_tag_is_waved_away(page, visit):
    _, door = visit()
    door.sim("tag 0F00000001")
    page.press("Not mine")
    assert "new tag" not in page.text("main")
    door.sim(f"tag {NEW}")
    page.press("Name it")
    page.fill("It belongs to", "Mia")
    page.wait_for("#sheet", "no longer open for the tag")
    page.press("Save")
    page.wait_for_success("Mia has the new tag")
    assert [each["tag"] for each in door.status()["unknown_tags"]] == ["0F00000001"]


def test_a_pet_is_kept_indoors_given_a_curfew_and_a_guess_is_settled(page, visit):
    _, door = visit()
    door.wait_for(latch="unlocked")
    door.sim("out")
    page.wait_for("h1", "Mia and Tom may be out")
    page.press("Tom")
    assert page.buttons() == ["Close", "Tom is home", "Tom is out"]
    page.press("Tom is home")
    page.wait_for("h1", "Mia is out")

    page.press("Pets")
    door.sim(f"tag {MIA}")
    door.sim("in")
    page.press("Keep indoors", within=card("Tom"))
    page.wait_for("#sheet", "the other pets are kept in too")
    page.press("Until I end it")
    page.wait_for(card("Tom"), "Keep indoors On")
    page.press("Keep indoors", within=card("Tom"))
    page.press("Allow out")
    page.wait_for_success("Tom may go out again")
    page.press("Own curfew", within=card("Tom"))
    page.fill("From time", "18:00")
    page.press("Save")
    page.wait_for(card("Tom"), "Own curfew 18:00 to 07:00")
    assert pet(door, "Tom")["kept_in"] is None
    page.wait_for(card("Mia"), "Comes in by its tag Tag read on 1 of 1 way in")


def test_a_pet_that_was_only_counted_is_given_its_name(page, visit):
    _, door = visit(BOLT + FLAP)
    page.press("Pets", "Name Pet")
    page.type("Mia", Keys.ENTER)
    page.wait_for_success("Mia was added")
    assert [each["name"] for each in door.status()["pets"]] == ["Mia"]


# Activity


def test_activity_has_one_period_one_scale_axes_and_the_limits(page, visit):
    _, door = visit()
    add_days(door, {"Mia": [[(13, 50)]] * 7, "Tom": [[(8, 200)]] * 7})
    page.driver.refresh()
    page.press("Activity")
    page.wait_for("main", "Mia came in after 50 min 13:50")
    assert "1 trip, 50 min outside" in page.text("[data-key=Mia]") and "12:00" in page.text("[data-key=Mia]")
    page.press_by_keyboard("7 days")
    page.wait_for("[data-key=Mia]", "7 trips, 5 h 50 min outside")
    assert page.text("main").count("trip") == 2, "one total for each pet"

    def drawn(figure, selector, value):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {value})"
        return page.driver.execute_script(script, f"[data-key={figure}] {selector}")

    scales = [drawn(name, ".scale", "e.textContent") for name in ("Mia", "Tom")]
    assert scales == [["0 h", "1 h", "2 h", "3 h", "4 h"]] * 2
    mia, tom = (drawn(name, ".outside", "e.height.baseVal.value") for name in ("Mia", "Tom"))
    assert len(mia) == 7 and tom == pytest.approx([4 * height for height in mia], rel=0.02)
    assert drawn("Temperature", ".limit text", "e.textContent") == ["Locks below 2\xa0°C", "Locks above 33\xa0°C"]
    assert drawn("Daylight", ".scale", "e.textContent") == ["Dark", "Bright"]
    page.press("Show earlier")
    page.wait_for("main", "Locked as it got dark 19:00")
    assert "412" not in page.text() and page.audit() == []
    door.ctl("pet", "Mia", "out")
    page.wait_for("main", "Mia was marked as out")


def test_activity_shows_months_years_and_a_change_of_habit(page, visit):
    _, door = visit()
    add_days(door, {"Mia": [[(9, 120)]] * 400 + [[(9, 20)]] * 9, "Tom": [[(8, 60)]] * 409})
    page.driver.refresh()
    page.press("Activity", "Year")
    page.wait_for("[data-key=Mia]", "spent less time outside: 20 min a day, and usually 1 h 56 min")
    assert "In the last week" not in page.text("[data-key=Tom]")
    script = "return [...document.querySelectorAll('[data-key=Tom] .outside')].map(e => e.height.baseVal.value)"
    months = page.driver.execute_script(script)[:11]
    assert len(months) == 11 and months == pytest.approx([months[0]] * 11, rel=0.01)
    page.press("All")
    page.wait_for("[data-key=Tom]", "409 trips")
    assert len(page.driver.execute_script(script)) in (2, 3) and page.audit() == []


# Settings


def test_a_refused_curfew_keeps_its_text_and_the_sun_asks_for_the_place(page, visit):
    _, door = visit()
    page.press("Settings", "Curfew", "Different times on some days")
    page.type(Keys.END, " and sun noon to teatime", Keys.ENTER)
    page.wait_for("#sheet-problem", "teatime")
    assert page.value("Times") == "21:00 to 07:00 and sun noon to teatime" and page.audit() == []
    page.fill("Times", "21:00 to 07:00 and sun noon to 1pm")
    page.press("Save")
    page.wait_for("main", "21:00 to 07:00 and Sun 12:00 to 13:00")
    page.press("Curfew", "Remove the curfew")
    page.wait_for("main", "Curfew None")

    page.press("Curfew")
    page.fill("From", "sunset")
    page.fill("Latitude", "-12.5")
    page.fill("Longitude", str(15 * HOURS_AHEAD))
    assert page.audit() == []
    page.press("Save")
    page.wait_for_success("The curfew is set")
    assert door.status()["curfew"]["window"] == "sunset to 07:00"
    page.wait_for("main", "Place Set")
    page.press("Place")
    assert page.value("Latitude") == "-12.5"


def test_the_limits_are_set_in_either_unit_and_a_door_that_locked_too_early_opens(page, visit):
    _, door = visit(BOLT + "[temperature]\nunit = F\n")
    page.press("Settings", "Cold and heat")
    assert page.value("Lock below (°F)") == "35.6"
    page.fill("Lock below (°F)", "95")
    page.press("Save")
    page.wait_for("#sheet-problem", "has to be below")
    page.fill("Lock below (°F)", "23")
    page.fill("Lock above (°F)", "86")
    page.press("Save")
    page.wait_for_success("The limits are set")
    page.press("°C")
    page.wait_for("main", "Below −5 °C and above 30 °C")

    door.sim("light 600")
    page.wait_for("main", "Too early?")
    page.press("Dusk", "It locked too early")
    door.wait_for(reason="clear")
    page.driver.refresh()
    page.wait_for("#outlook", "20 °C")


def test_a_sitter_is_invited_by_a_code_that_scans_and_is_removed(page, visit, tmp_path):
    web, _ = visit()
    page.press("Settings", "Invite someone")
    page.fill("Name", "Sam <b>")
    page.fill("Last day (optional)", date_at_door(3))
    page.press("Make invitation")
    address = page.value("Address")
    assert scan(page, tmp_path) == address and address.startswith(page.driver.current_url) and page.audit() == []
    token = address.partition("#")[2]
    me = json.loads(web.request("/api/command", token, "me")[1])
    assert (me["role"], me["until"][:16]) == ("guest", f"{date_at_door(3)}T23:59")
    page.press("Done", "Sam <b>", "Remove")
    page.wait_for_success("can no longer use the door")
    assert web.command(token, "status") == 401
    wait_until(lambda: "Sam" not in page.text("main"), "the list to follow")


def test_alerts_are_subscribed_to_and_tested(page, visit, programs, tmp_path, request):
    ntfy = Ntfy(tmp_path)
    request.addfinalizer(ntfy.stop)
    ntfy.start()
    _, door = visit(f"[notify]\nurl = {ntfy.url}\n")
    Companion(programs, door, "petdoor-notify", "--state-dir", tmp_path / "notify")
    page.press("Settings")
    page.wait_for("main", "With the free ntfy app")
    page.press("Get alerts on a phone")
    assert page.value("Address") == scan(page, tmp_path) == ntfy.url
    page.press("Done", "Send a test alert", "Send")
    page.wait_for_success("The test was sent")
    assert ntfy.wait_for(1)[0]["priority"] == 5
    ntfy.stop()
    page.press("Send a test alert", "Send")
    page.wait_for("#sheet-problem", "could not be delivered")


# Guests, and doors that cannot be reached


def test_a_guest_is_offered_nothing_that_would_be_refused(page, visit):
    _, door = visit(HOUSE, "Sam", "--guest", "7d")
    assert page.buttons("#controls") == ["Keep in", "Unlock"]
    page.press("Keep in", "For a day", "End keep-in")
    door.wait_for(reason="clear")

    door.sim(f"tag {NEW}")
    door.ctl("pet", "Tom", "out")
    door.ctl("keep-in")
    page.wait_for("#door", "Keeping everyone in")
    wait_until(lambda: page.buttons("main") == ["Mia"], lambda: f"only a correction; not {page.buttons('main')}")
    assert "you end it" not in page.text()
    page.press("Pets")
    assert page.buttons("main") == ["Not home?"]
    page.press("Settings")
    assert page.buttons("main") == ["°C", "°F"] and "You are a guest here Until" in page.text("main")


def test_a_guest_is_not_offered_the_end_of_an_owners_lock(page, visit):
    _, door = visit(HOUSE, "Sam", "--guest")
    door.ctl("lock")
    door.ctl("pet", "Tom", "out")
    page.wait_for("#notices", "Tom may be shut out There is no way in just now. Tell an owner")
    wait_until(lambda: page.buttons("#controls") == [], lambda: f"no controls; not {page.buttons('#controls')}")


def test_a_returning_guests_icon_takes_a_new_invitation(page, visit):
    web, door = visit(BOLT)
    icon = web.invite("Sam", "--guest")
    page.driver.get(icon)
    page.press("Settings")
    page.wait_for("main", "You are a guest")
    door.ctl("forget", "Sam")
    page.fill("Or paste its address", f" {web.invite('Sam', '--guest')} ")
    page.press("Use it")
    page.wait_for("#link", "Connected")
    page.driver.get("about:blank")
    page.driver.get(icon)
    page.wait_for("#link", "Connected")


def test_a_door_that_is_down_is_grey_and_says_what_to_do_even_after_a_reload(page, visit):
    _, door = visit(BOLT)
    door.stop()
    page.wait_for("#door.unknown", "Not known The door cannot be reached. It was last seen")
    page.driver.refresh()
    page.wait_for("#door.unknown", "Not known")
    assert "has power" in page.text("#unreachable") and page.buttons() == [] and page.audit() == []
    door.start()
    page.wait_for("#door", "Unlocked")


@only_in_chromium
@pytest.mark.parametrize("frozen", ["daemon", "server"])
def test_stale_state_is_never_shown_as_live(page, visit, frozen):
    web, door = visit(BOLT)
    process = door.process if frozen == "daemon" else web.process
    process.send_signal(signal.SIGSTOP)
    page.wait_for("#door", "Not known")
    process.send_signal(signal.SIGCONT)
    page.wait_for("#door", "Unlocked")


@only_in_chromium
def test_every_screen_works_without_what_safari_15_lacks_on_a_small_phone_in_light_and_dark(page, visit, request):
    source = """
        delete AbortSignal.timeout; delete AbortSignal.any; delete HTMLFormElement.prototype.requestSubmit;
        for (const name of ['toReversed', 'toSorted', 'with']) delete Array.prototype[name];
        delete Object.groupBy;
    """
    script = page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
    request.addfinalizer(lambda: page.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script))
    request.addfinalizer(lambda: page.set_screen(360, 740))
    _, door = visit(TWO_LATCHES + "[pet Bartholomew-Wigglesworth-III]\n[curfew]\nwindow = 21:00 to 07:00\n")
    page.driver.get_log("browser")
    door.sim(f"tag {NEW}")
    backgrounds = set()
    for scheme, light, latch in ("light", 900, "Unlocked"), ("dark", 900, "Unlocked"), ("dark", 100, "Locked"):
        page.set_screen(320, 568, scheme)
        door.sim(f"light {light}")
        backgrounds.add(page.find("body").value_of_css_property("background-color"))
        for tab, text in {"Today": latch, "Pets": "new tag", "Activity": "Daylight", "Settings": "this phone"}.items():
            page.press(tab)
            page.wait_for("main", text)
            assert page.audit() == [], (scheme, tab)
        page.press("Going away with the pets")
        assert page.audit() == [], scheme
        page.press("Close")
    assert len(backgrounds) == 2 and page.driver.get_log("browser") == []

    spoil = """
        document.querySelector('h1').style.color = '#444';
        document.querySelector('main').append(document.createElement('button'));
    """
    page.driver.execute_script(spoil)
    problems = " ".join(page.audit())
    assert "contrast" in problems and "has no name" in problems, "the audit has to be able to fail"
