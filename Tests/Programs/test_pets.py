"""Asking in, and what the door knows of its pets across stops, damage and edits."""

import csv
import json
import signal

import pytest
from support.door import NO_DELAYS

TAG = "0F00A1B2C3"
BOLT = NO_DELAYS + "[bluetooth]\nenabled = no\n[latch]\ntravel_time = 200ms\n"
FLAP = BOLT + "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
READER = f"[rfid]\ndevice = /dev/serial0\n[pet Mia]\ntag = {TAG}\n"
OUTSIDE = "[outside]\ngpio = 26\nopen_time = 2s\n"


def doubted(door):
    return [pet["name"] for pet in door.status()["pets"] if not pet["certain"]]


def block_writes(door):
    """As on a full card. Returns the directory that stands where the next state would be written."""
    draft = door.state_dir / "state.json.new"
    draft.unlink(missing_ok=True)
    draft.mkdir()
    return draft


def put_back_last_sign_of_life(door, minutes):
    """As if the daemon had stopped that long ago."""
    path = door.socket.with_suffix(".alive")
    sign = json.loads(path.read_text())
    path.write_text(json.dumps(sign | {"wall": sign["wall"] - minutes * 60_000}))


@pytest.mark.parametrize(("config", "event"), [(READER, f"tag {TAG}"), ("[pet Mia]\n" + OUTSIDE, "outside on")])
def test_a_pet_that_was_believed_home_is_let_in(start_door, config, event):
    door = start_door(FLAP + config)
    door.sim("light 40")
    door.wait_for(latch="locked", pets=lambda pets: pets[0]["where"] == "home")
    door.sim(event)
    door.wait_for(latch="unlocked", reason="let-in")
    if event == "outside on":
        door.sim("outside off")
    door.sim("in")
    door.wait_for_log("Mia came in")
    door.wait_for(latch="locked", reason="dark")


def test_pets_doctor_and_status_all_tell_of_a_tag_that_goes_unread_until_the_owner_starts_afresh(start_door):
    door = start_door(FLAP + "nudge_time = 40ms\npassage_time = 100ms\n" + READER + "[pet Tom]\n" + OUTSIDE)
    door.ctl("pet", "Tom", "home")
    assert "Walk past the outside sensor" in door.run("doctor").stdout
    for trip in range(1, 4):
        door.ctl("pet", "Mia", "out")
        door.sim("in")
        door.wait_for_log("Mia came in", trip)
    door.restart()
    tag = {"way": "tag", "trusted": False, "state": "missed-lately", "announced": 0, "entries": 3}
    door.sim("tag 0000000001")
    door.wait_for(faults=[])
    assert json.loads(door.ctl("pets", "--json"))["pets"][0]["ways_in"][0] == tag
    for said in door.ctl("pets"), " ".join(door.run("doctor").stdout.split()):
        assert "not read by the outside reader on the last three ways in" in said
    assert "then start afresh with pet Mia reset" in door.ctl("status")
    assert "starts afresh" in door.ctl("pet", "mia", "reset")
    assert "Mia's tag" not in door.ctl("status") and "can ask in with its tag" in door.ctl("pets")
    assert ",pet Mia reset" in door.ctl("history", "--trace")


def test_a_visit_outside_is_in_the_trace_and_replays(start_door, programs):
    door = start_door(BOLT + OUTSIDE)
    door.sim("light 40")
    door.wait_for(latch="locked")
    door.sim("outside on")
    door.wait_for(latch="unlocked")
    door.sim("outside off")
    door.wait_for(latch="locked")
    trace = door.directory / "trace.csv"
    trace.write_text(door.ctl("history", "--trace"))
    assert ",outside on" in trace.read_text() and ",outside off" in trace.read_text()
    assert "let-in" in programs.run("petdoorctl", "replay", "--config", door.config, trace).stdout


def test_replay_prints_the_alerts_in_place_of_the_decisions(programs, tmp_path):
    (tmp_path / "door.conf").write_text(FLAP + '[pet Mia, "the cat"]\n')
    rows = [
        "12:00:00+00:00,900,20,out",
        "12:10:00+00:00,900,20,lock",
        "13:20:00+00:00,900,20,auto",
        "13:30:00+00:00,900,20,",
    ]
    (tmp_path / "trace.csv").write_text(
        "time,light,temperature,event\n" + "".join(f"2026-03-02T{row}\n" for row in rows)
    )
    shown = programs.run("petdoorctl", "replay", "--alerts", "--config", tmp_path / "door.conf", tmp_path / "trace.csv")
    alerts = list(csv.DictReader(shown.stdout.splitlines()))
    assert [row["alert"] for row in alerts] == ["went-out", "shut-out", "shut-out", "all-clear"]
    assert alerts[1]["text"].startswith('Mia, "the cat" is outside') and list(alerts[1]) == ["time", "alert", "text"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_only_long_downtime_adds_doubt(start_door, how):
    door = start_door(FLAP + "[pet Mia]\n")
    for minutes, names in (2, []), (60, ["Mia"]):
        door.ctl("auto")
        door.stop(how)
        put_back_last_sign_of_life(door, minutes)
        door.start()
        assert doubted(door) == names
    door.sim("light 40")
    assert "petdoord was not running" in door.wait_for(reason="pet-outside")["warnings"][0]
    door.ctl("pet", "Mia", "home")
    door.wait_for(latch="locked", warnings=[])


@pytest.mark.parametrize("disk", ["writable", "full"])
def test_damage_and_its_doubt_outlast_a_restart(start_door, disk):
    door = start_door(FLAP + "[pet Mia]\n")
    door.stop()
    (door.state_dir / "state.json").write_text("{")
    blocker = block_writes(door) if disk == "full" else None
    door.start()
    door.restart()
    assert doubted(door) == ["Mia"] and door.status()["faults"] == ["storage"]
    if blocker:
        blocker.rmdir()
    door.sim("in")
    door.wait_for_log("Mia came in")
    door.ctl("pet", "Mia", "home")
    door.wait_for(faults=[])


@pytest.mark.parametrize("mishap", ["crash", "reboot", "deleted state"])
def test_an_exit_that_is_not_in_the_state_file_is_not_forgotten(start_door, mishap):
    door = start_door(FLAP + "[pet Mia]\n")
    door.ctl("auto")
    block_writes(door)
    door.sim("out")
    door.wait_for_log("Mia went out")
    door.kill()
    if mishap != "crash":
        door.socket.with_suffix(".alive").unlink()
    if mishap == "deleted state":
        (door.state_dir / "state.json.new").rmdir()
        (door.state_dir / "state.json").unlink()
    door.start()
    door.wait_for(pets=lambda pets: pets[0]["where"] == "out")


def test_a_lock_that_shuts_a_pet_out_is_an_alert_and_a_warning_until_it_ends(start_door):
    door = start_door(FLAP + "[pet Mia]\n")
    door.ctl("pet", "Mia", "out")
    door.ctl("lock")
    words = "Mia is outside with no way in: the door is locked by hand"
    door.wait_for(warnings=[words])
    events = [json.loads(line) for line in door.ctl("history", "--json").splitlines()]
    assert [(event["pet"], event["text"]) for event in events if event.get("alert") == "shut-out"] == [("Mia", words)]
    door.ctl("auto")
    door.wait_for(warnings=[])
