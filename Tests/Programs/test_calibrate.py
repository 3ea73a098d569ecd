"""calibrate and doctor, on the simulated door."""

import signal

import pytest
from support.door import NO_DELAYS, PROJECT
from support.screen import Screen

CONFIG = NO_DELAYS + "[bluetooth]\nenabled = no\n[latch]\ntravel_time = 200ms  # a quick servo\n"
ENDS = ["170", "", "60", ""]


@pytest.fixture
def door(start_door):
    return start_door(CONFIG)


@pytest.fixture
def screen(door):
    screen = Screen(door, "calibrate")
    yield screen
    screen.close()


def calibrate(door, answers, *options, status=0):
    result = door.run("calibrate", *options, input="".join(answer + "\n" for answer in answers))
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def get(door, *keys):
    return [door.ctl("get", key).strip() for key in keys]


def test_an_owner_jogs_watches_the_light_and_takes_dusk(door, screen):
    screen.answer("go to 180°")
    screen.answer("At 180°, switch low", "-")
    screen.answer("At 175°", "further")
    screen.wait_for("Type a whole number")
    screen.answer("At 175°")
    screen.answer("go to 65°", "+3")
    screen.answer("At 68°, switch high")
    screen.wait_for("Light: 900")
    door.sim("light 420")
    screen.answer("Light: 420")
    screen.answer("dusk now", "Yes")
    screen.answer("coming in", "n")
    screen.wait_for("its rules apply again")
    assert screen.process.wait() == 0
    keys = "latch.locked_angle", "latch.unlocked_angle", "latch.switch_open", "latch.blocks", "light.threshold"
    assert get(door, *keys) == ["175", "68", "high", "exit", "420"]
    door.ctl("lock")
    door.wait_for(paused=False, latch="locked", faults=[])


def test_the_sample_config_keeps_every_line(start_door):
    sample = (PROJECT / "etc/petdoor.conf").read_text()
    door = start_door(sample)
    assert "can shut one out; fit" in calibrate(door, [*ENDS, "", "", ""])
    added = ["blocks = both", "locked_angle = 170", "unlocked_angle = 60", "switch_open = high"]
    lines = door.config.read_text().splitlines()
    assert [line for line in lines if line in added] == added
    assert [line for line in lines if line not in added] == sample.splitlines()


@pytest.mark.parametrize(("light", "is_dusk", "threshold"), [(420, "n", "500"), (5, "y", "500"), (700, "y", "700")])
def test_only_a_usable_dusk_replaces_a_threshold_that_was_set(door, light, is_dusk, threshold):
    door.reload(CONFIG.replace("[light]\n", "[light]\nthreshold = 700\n"))
    door.wait_for_log("Reloaded")
    door.ctl("set", "light.threshold", "500")
    door.sim(f"light {light}")
    assert "the threshold is 500" in calibrate(door, [*ENDS, "", is_dusk, "n"])
    assert get(door, "light.threshold") == [threshold]


def test_ends_that_cannot_be_told_apart_are_asked_again(door):
    same_angle, same_level = ["90", "", "90", ""], ["170", "", "160", ""]
    shown = calibrate(door, [*same_angle, *same_level, "y", *ENDS, "", "n", "n"])
    assert "angles must differ" in shown
    assert "low at both ends" in shown
    assert get(door, "latch.unlocked_angle", "latch.switch_gpio") == ["60", "17"]


def test_a_switch_that_never_changes_can_be_left_out(door):
    door.sim("jam")
    calibrate(door, [*ENDS, "n", "", "n", "n"])
    assert get(door, "latch.switch_gpio") == ["none"]


def test_a_relay_is_not_worked(start_door):
    door = start_door(CONFIG + "driver = relay\n")
    door.wait_for(latch="unlocked")
    assert "Angle" not in calibrate(door, ["y", "", "n", "n"])
    assert "switch_open = high" in door.config.read_text()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT, "hang-up"])
def test_the_rules_pause_and_resume_however_it_ends(door, screen, ending):
    screen.answer("go to 180°", "65")
    screen.wait_for("At 65°")
    door.sim("light 100")
    door.wait_for(paused=True, reason="dark")
    screen.answer("Enter if this is locked", "+")
    screen.wait_for("At 70°, switch high")
    assert "someone else is calibrating" in calibrate(door, [], status=1)
    if ending == "hang-up":
        screen.close()
    else:
        screen.process.send_signal(ending)
    door.wait_for(paused=False, latch="locked", faults=[])
    assert door.config.read_text() == CONFIG


def test_answers_outlive_a_file_that_was_spoilt_meanwhile(door, screen):
    for prompt, typed in zip(["go to", "At 170", "go to", "At 60", "Light:", "dusk"], [*ENDS, "", "n"], strict=True):
        screen.answer(prompt, typed)
    door.config.write_text("[lihgt]\n")
    screen.answer("coming in")
    screen.wait_for("latch.locked_angle = 170")
    assert screen.process.wait() == 78
    assert door.config.read_text() == "[lihgt]\n"


def test_another_file_is_not_said_to_be_in_force(door):
    other = door.directory / "other.conf"
    assert "does not use these settings" in calibrate(door, [*ENDS, "", "n", "n"], "--config", other)
    assert "locked_angle = 170" in other.read_text()
    assert door.config.read_text() == CONFIG


def test_doctor_reads_the_simulated_door(door):
    assert "ok    light        reads 900" in door.ctl("doctor")
    door.ctl("set", "light.timeout", "5s")
    door.sim("light fail")
    door.wait_for(faults=["light"])
    result = door.run("doctor")
    assert result.returncode == 1
    assert "FAIL  light" in result.stdout
    assert "SPI" not in result.stdout
