"""setup, on the simulated door."""

import re
import signal

import pytest
from support.companion import Companion
from support.network import free_port
from support.receivers import Ntfy
from support.screen import Screen
from support.waiting import wait_until
from support.web import Web

OWN = "# Back door\n[light]\nmargin = 25  # the hedge\n[latch]\ntravel_time = 100ms\n[bluetooth]\nenabled = no\n"
DONE = OWN.replace("[latch]\n", "[latch]\nblocks = exit\nlocked_angle = 180\n")
ENDS = [("go to 90", "170"), ("is locked", ""), ("go to 90", "60"), ("is unlocked", "")]
NOTHING_MORE = [("no more", ""), ("a number", ""), ("an alert", "n"), ("Serve the door's page", "n")]


def parts(kind="", flap="", reader=""):
    latch = [("a number", ""), ("reed switch", "")]
    return [
        ("a number", kind),
        *latch * (2 if kind == "2" else 1),
        *[("light sensor", ""), ("thermometer", ""), ("on the flap", flap), ("A reader", reader), ("motion", "")],
        *([("indoors", "")] if reader == "y" else []),
        *[("status light", ""), ("Bluetooth", "")],
    ]


def answer(screen, dialogue):
    return "".join(screen.answer(prompt, text) for prompt, text in dialogue)


def set_up(door, dialogue):
    result = door.run("setup", input="".join(text + "\n" for _, text in dialogue))
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def ntfy(tmp_path):
    server = Ntfy(tmp_path)
    server.start()
    yield server
    server.stop()


def test_from_nothing_to_named_pets_an_alert_and_a_page(start_door, programs, ntfy):
    port = free_port()
    door = start_door(f"{OWN}[web]\nlisten = 127.0.0.1:{port}\n", env={"TZ": "America/New_York"})
    web = Web(programs, door, port)
    screen = Screen(door, "setup")
    shown = answer(screen, parts(kind="1", flap="y", reader="y") + ENDS)
    assert "A pet can always come in" in shown
    answer(screen, [("Light: 900", ""), ("dusk now", ""), ("in °F", "y"), ("press Enter", ""), ("press Enter", "")])
    answer(screen, [("nobody's", "Mia"), ("another pet", "y"), ("nobody's", "Zoë #2"), ("nobody's", "Zoë")])
    answer(screen, [("another pet", ""), ("no more", "mia"), ("no more", "Kit"), ("no more", "no"), ("a number", "2")])
    answer(
        screen, [("[40.7 -74]", ""), ("an alert", ""), ("ntfy.sh", ntfy.url), ("ntfy.sh", ntfy.url.rpartition("/")[0])]
    )
    wait_until(lambda: "url_file" in door.config.read_text(), "the topic")
    notify = Companion(programs, door, "petdoor-notify", "--state-dir", door.directory)
    ntfy.url = re.search(r"http://\S+/petdoor-\w{24}", screen.answer("have subscribed"))[0]
    answer(screen, [("arrived", ""), ("Invite a phone", ""), ("[Me]", "")])
    token = re.search(r"#(\w{43})", screen.wait_for("as an owner"))[1]
    assert screen.process.wait(10) == 0

    assert "test" in ntfy.wait_for(1)[0]["message"].lower(), notify.log
    assert web.request("/api/command", token, "alerts subscribe") == (200, ntfy.url + "\n")
    assert web.command(web.token("Sam", "--guest"), "alerts subscribe") == 403
    status = door.status()
    assert [(pet["name"], pet["has_tag"]) for pet in status["pets"]] == [("Mia", True), ("Zoë", True), ("Kit", False)]
    assert (status["parts"]["blocks"], status["unit"], status["curfew"]["has_place"]) == ("exit", "F", True)
    text = door.config.read_text()
    assert all(line in text for line in OWN.splitlines()) and "petdoor-" + ntfy.url[-24:] not in text
    assert (door.directory / "petdoor-notify.url").stat().st_mode & 0o077 == 0
    assert not list(door.directory.glob("*.setup"))


def test_a_latch_that_is_not_calibrated_never_reaches_the_config(start_door):
    door = start_door(DONE + "[entry_latch]\ntravel_time = 1s\n")
    before = door.config.read_text()
    screen = Screen(door, "setup")
    answer(screen, parts(kind="2") + ENDS[:2])
    screen.wait_for("go to 90")
    screen.process.send_signal(signal.SIGINT)
    screen.process.wait(10)
    assert door.config.read_text() == before

    shown = set_up(door, [("Keep your earlier answers", ""), *ENDS, *NOTHING_MORE])
    assert "What kind of latch" not in shown
    door.wait_for(entry=lambda entry: entry["latch"] == "unlocked", paused=False)
    assert door.ctl("get", "entry_latch.locked_angle") == "170\n"


def test_pressing_enter_throughout_changes_nothing(start_door):
    door = start_door(DONE + "[curfew]\nwindow = 22:00 to 06:00\n[outside]\ngpio = 21\nactive = low\n[pet Mia]\n")
    before = door.config.read_text()
    set_up(door, parts() + NOTHING_MORE)
    assert door.config.read_text() == before


def test_a_new_part_asks_for_a_pin_when_its_usual_one_is_taken(start_door):
    door = start_door(DONE + "[outside]\ngpio = 23\n")
    pins = [("out", "24"), ("in", "24"), ("out", "banana"), ("out", "19"), ("in", "")]
    shown = set_up(door, parts(flap="y") + pins + [("press Enter", "")] * 2 + NOTHING_MORE)
    assert "GPIO 23 is both" in shown and "GPIO 24 is both" in shown and "is not a whole number" in shown
    assert [door.ctl("get", key) for key in ("flap.out_gpio", "flap.in_gpio")] == ["19\n", "24\n"]


def test_a_bolt_is_known_for_one_before_it_is_calibrated(start_door):
    door = start_door(DONE + "[entry_latch]\ndriver = servo\n[rfid]\ndevice = /dev/serial0\nselective = yes\n")
    screen = Screen(door, "setup")
    answer(screen, parts(kind="3", reader="y"))
    screen.wait_for("Angle, or Enter")
    screen.process.send_signal(signal.SIGINT)
    status = door.wait_for(reason="clear")
    assert (status["parts"]["blocks"], "entry" in status) == ("both", False)


def test_a_relay_that_a_low_level_energises_is_found_by_trying_it(start_door):
    door = start_door(DONE)
    relay = [("a number", ""), ("a number", "2"), ("energised", "y"), ("reed switch", "n")]
    ends = [("locked now", "y"), ("locked now", "y"), ("What now", ""), ("locked now", "y"), ("locked now", "n")]
    assert "It did not move" in set_up(door, relay + parts()[3:] + ends + NOTHING_MORE)
    assert [door.ctl("get", f"latch.{key}") for key in ("driver", "relay_active")] == ["relay\n", "low\n"]


def test_a_part_can_be_taken_out(start_door):
    door = start_door(DONE + "[rfid]\ndevice = /dev/serial0\nselective = yes\n")
    set_up(door, parts(reader="n") + NOTHING_MORE)
    assert not door.status()["parts"]["reader"]
