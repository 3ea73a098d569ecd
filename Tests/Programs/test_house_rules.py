"""Keep-in, indoor pets and guests, from the terminal, a UART app and `replay`."""

import json

import pytest
from support.door import GUARDED
from support.phone import Phone
from support.waiting import wait_until

MIA, KIT = "0F00A1B2C3", "0F00A1B2C5"
FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
READERS = "[rfid]\ndevice = /dev/serial0\ninside_device = /dev/ttyUSB0\nopen_time = 2s\n"
PETS = f"[pet Mia]\ntag = {MIA}\n[pet Kit]\ntag = {KIT}\nindoor = yes\n"


def test_keep_in_outlasts_a_crash_and_the_original_apps_zero(start_door, bluez):
    door = start_door(GUARDED)
    assert door.status()["keep_in"] is None
    assert "cannot let one home" in door.ctl("keep-in", "until", "7am")
    until = door.wait_for(reason="keep-in", latch="locked", mode="auto")["keep_in"]["until"]
    assert "T07:00:00" in until
    door.kill()
    door.start()
    app = Phone(bluez).connect().subscribe()
    app.write(b"1")
    app.wait_for_frame(b"m:1")
    app.write(b"0")
    assert door.wait_for(mode="auto", reason="keep-in")["keep_in"] == {"until": until}
    door.ctl("auto")
    door.wait_for(reason="clear", keep_in=None)


@pytest.mark.parametrize("line", ["keep-in until 25:00", "lock until sunrise", "pet Tom indoor", "pet Kit indoor soon"])
def test_a_mistake_gets_one_line_and_changes_nothing(start_door, line):
    door = start_door(PETS)
    before = door.wait_for(latch="locked")
    result = door.run(*line.split())
    assert result.returncode != 0 and result.stdout == "" and len(result.stderr.splitlines()) == 1
    assert door.status() == before


def test_a_bolt_that_cannot_notice_a_pet_is_warned_of_everywhere(programs, start_door):
    door = start_door(PETS)
    checked = programs.run("petdoord", "--check-config", "--config", door.config)
    for text in (checked.stdout + checked.stderr, door.ctl("status"), door.run("doctor").stdout):
        assert "locked day and night" in " ".join(text.split())
    assert "Kit" not in door.run("doctor", "--report").stdout


def test_a_day_with_a_kitten_replays_as_it_happened(programs, start_door):
    door = start_door(FLAP + READERS + PETS)
    door.wait_for(reason="indoor-pet", latch="locked")
    door.sim(f"tag {MIA} inside")
    door.wait_for(reason="let-out", latch="unlocked")
    door.wait_for(reason="indoor-pet")
    door.ctl("pet", "kit", "outdoor")
    door.ctl("keep-in", "1s")
    door.wait_for(reason="clear")
    door.ctl("pet", "Kit", "indoor", "until", "noon")
    door.sim(f"tag {KIT}")
    door.wait_for_log("Kit is outside, and is meant to stay in")
    door.wait_for(reason="let-in")
    trace = door.ctl("history", "--trace")
    replayed = programs.run("petdoorctl", "replay", "-", "--config", door.config, input=trace).stdout
    reasons = [row.split(",")[2] for row in replayed.splitlines()[1:]]
    assert reasons == ["indoor-pet", "let-out", "indoor-pet", "clear", "keep-in", "clear", "indoor-pet", "let-in"]


def test_a_guest_is_named_has_fewer_rights_and_is_sent_away(start_door, bluez):
    door = start_door()
    sam = Phone(bluez)
    sam.pair(door, "Sam;x", "--guest", "1h")
    sam.connect().subscribe()
    assert any(line.startswith("guest:until") for line in sam.ask("status"))
    assert sam.ask("set light.margin 1")[-1].startswith("error:a guest cannot")
    assert "warning:what a guest sets ends within a day, and with the guest's access" in sam.ask("keep-in 2d")
    door.wait_for(reason="keep-in")
    assert any("(Sam;x)" in json.loads(line).get("origin", "") for line in door.ctl("history", "--json").splitlines())
    door.ctl("forget", "sam;x")
    sam.wait_until_dropped()
    assert door.status()["reason"] == "clear"


def test_a_guests_keys_are_deleted_if_the_time_ran_out_while_the_door_was_off(start_door, bluez):
    door = start_door()
    Phone(bluez).pair(door, "Sam", "--guest", "1h")
    door.stop()
    path = door.directory / "state/state.json"
    state = json.loads(path.read_text())
    next(iter(state["access"]["visits"].values()))["end"] -= 7_200_000
    path.write_text(json.dumps(state))
    assert any(device.bonded for device in bluez.devices.values())
    door.start()
    assert door.ctl("phones").strip() == "No phone is paired."
    wait_until(lambda: not any(device.bonded for device in bluez.devices.values()), "the keys to go")
