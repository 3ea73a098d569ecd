"""A door with two latches, from the terminal, `calibrate`, `doctor` and `replay`."""

from support.door import NO_DELAYS

MIA = "0F00A1B2C3"
LATCHES = "[latch]\nblocks = exit\ntravel_time = 200ms\n[entry_latch]\ndriver = servo\n"
FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
READER = f"[rfid]\ndevice = /dev/serial0\nselective = yes\n[pet Mia]\ntag = {MIA}\n"
CONFIG = NO_DELAYS + "[bluetooth]\nenabled = no\n" + LATCHES + FLAP + READER


def wait_for_entry(door, latch, reason):
    return door.wait_for(entry=lambda entry: (entry["latch"], entry["reason"]) == (latch, reason))


def test_an_evening_and_a_holiday_replay_as_they_happened(programs, start_door):
    door = start_door(CONFIG)
    wait_for_entry(door, "locked", "selective")
    door.ctl("pet", "Mia", "out")
    door.ctl("keep-in")
    door.wait_for(latch="locked", reason="keep-in")
    door.sim(f"tag {MIA}")
    assert wait_for_entry(door, "unlocked", "let-in")["latch"] == "locked"
    assert "Entry latch: unlocked: let-in (Mia is at the door)" in door.ctl("status")
    door.sim("in")
    wait_for_entry(door, "locked", "selective")
    assert "bars both ways" in door.ctl("away", "until", "monday")
    wait_for_entry(door, "locked", "away")

    trace = door.ctl("history", "--trace")
    replayed = programs.run("petdoorctl", "replay", "-", "--config", door.config, input=trace).stdout
    assert [row.partition(",")[2] for row in replayed.splitlines()] == [
        "latch,reason,entry,entry_reason",
        "unlocked,clear,locked,selective",
        "locked,keep-in,locked,selective",
        "locked,keep-in,unlocked,let-in",
        "locked,keep-in,locked,selective",
        "locked,away,locked,away",
    ]


def test_a_jam_is_named_as_the_entry_latchs(start_door):
    door = start_door(CONFIG)
    wait_for_entry(door, "locked", "selective")
    door.sim("jam entry")
    door.ctl("unlock")
    status = door.wait_for(faults=["entry-latch"], open_alerts=bool)
    assert (status["latch"], status["open_alerts"][0]["priority"]) == ("unlocked", 5)
    assert "entry-latch" in door.run("doctor").stdout
    door.sim("unjam entry")
    door.ctl("unlock")
    door.wait_for(faults=[])


def test_calibrate_finds_the_angles_of_both(start_door):
    door = start_door(CONFIG)
    answers = ["170", "", "60", "", "160", "", "50", "", "", "n"]
    result = door.run("calibrate", input="".join(answer + "\n" for answer in answers))
    assert result.returncode == 0, result.stdout + result.stderr
    keys = [f"{section}.{end}_angle" for section in ("latch", "entry_latch") for end in ("locked", "unlocked")]
    assert [door.ctl("get", key).strip() for key in keys] == ["170", "60", "160", "50"]
    wait_for_entry(door, "locked", "selective")
