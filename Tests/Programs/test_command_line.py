"""Flags, exit statuses and error messages of the programs."""

import os
import subprocess

import pytest
from support.door import BINARIES, PROJECT


def test_the_sample_config_is_good(programs):
    result = programs.run("petdoord", "--check-config", "--config", PROJECT / "etc/petdoor.conf")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(("pin", "part"), [(12, "the servo"), (4, "the temperature probe"), (10, "the ADC's SPI")])
def test_a_pin_of_the_reference_wiring_is_good_but_gets_a_warning(programs, tmp_path, pin, part):
    config = tmp_path / "door.conf"
    config.write_text(f"[latch]\nblocks = exit\nswitch_gpio = {pin}\n")
    result = programs.run("petdoord", "--check-config", "--config", config)
    warning = f"Warning: latch.switch_gpio is GPIO {pin}, which the reference wiring uses for {part}"
    assert (result.returncode, result.stdout.splitlines()[1:]) == (0, [warning])


def test_a_position_on_the_header_in_place_of_a_gpio_number_gets_a_warning(programs, tmp_path):
    config = tmp_path / "door.conf"
    config.write_text("[gpio]\nchip = pinctrl-bcm2711\n[latch]\nswitch_gpio = 40\n")
    assert "has only GPIO 0 to 27" in programs.run("petdoord", "--check-config", "--config", config).stdout


@pytest.mark.parametrize("flag", ["--check-config", "--simulate"])
def test_a_bad_config_names_each_line_and_ends_with_78(programs, tmp_path, flag):
    config = tmp_path / "bad.conf"
    config.write_text("[light]\ntreshold = 1\n[temperature]\nlow = 50\n")
    result = programs.run("petdoord", flag, "--config", config, "--state-dir", tmp_path, "--socket", tmp_path / "s")
    assert (result.returncode, result.stdout) == (78, "")
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == [f"{config}:2", f"{config}:4"]


@pytest.mark.parametrize("path, cause", [("/dev/zero", "64 KiB"), ("/", "Is a directory"), ("/no/such", "No such")])
def test_a_config_that_is_no_config(programs, path, cause):
    result = programs.run("petdoord", "--check-config", "--config", path)
    assert result.returncode == 78 and cause in result.stderr


@pytest.mark.parametrize(
    "line",
    ["petdoord --frob", "petdoord --config", "petdoorctl", "petdoorctl lokc", "petdoorctl lock x", "petdoorctl replay"],
)
def test_wrong_usage_is_64_even_without_a_daemon(programs, line):
    result = programs.run(*line.split())
    assert (result.returncode, result.stdout) == (64, "") and result.stderr


@pytest.mark.parametrize("program", ["petdoord", "petdoorctl", "petdoor-mqtt", "petdoor-notify", "petdoor-web"])
def test_help_and_version(programs, program):
    assert programs.run(program, "--help").stdout.startswith(f"Usage: {program}")
    assert programs.run(program, "--version").stdout.startswith(f"{program} 2.")


def test_no_daemon_is_69(programs, tmp_path):
    result = programs.run("petdoorctl", "--socket", tmp_path / "none", "status")
    assert result.returncode == 69 and "systemctl status petdoord" in result.stderr


def test_a_refusal_is_1_and_an_argument_cannot_smuggle_a_command(start_door):
    door = start_door()
    assert door.run("set", "latch.locked_angle", "5").returncode == 1
    assert door.run("get", "x\nlock").returncode == 64
    assert door.status()["mode"] == "auto"


def test_a_second_daemon_leaves_the_first_alone(start_door, programs, tmp_path):
    door = start_door()
    for state, socket in [(tmp_path, door.socket), (door.state_dir, tmp_path / "control")]:
        second = programs.run(
            "petdoord", "--simulate", "--config", door.config, "--state-dir", state, "--socket", socket
        )
        assert second.returncode == 1 and "already" in second.stderr
    assert door.status()["latch"] == "unlocked"


def test_the_demo_shows_a_day_and_ends_by_itself():
    environment = os.environ | {"PETDOOR_BIN": str(BINARIES)}
    demo = subprocess.run([PROJECT / "Scripts/demo"], env=environment, capture_output=True, text=True, timeout=240)
    assert demo.returncode == 0, demo.stderr
    for line in ["Locked: dark", "Locked: cold", "Locked: keep-in", "Fault: latch (jammed", "Recovered: latch"]:
        assert f"journal: {line}" in demo.stdout
    assert demo.stdout.count("journal: Unlocked: let-in (Mia is at the door)") == 2
    assert "journal: Unlocked: let-in (an animal is at the door)" in demo.stdout


@pytest.mark.parametrize("words", ["help lock", "lock --help"])
def test_help_about_one_command_needs_no_daemon(programs, words):
    result = programs.run("petdoorctl", "--socket", "/no/such", *words.split())
    assert result.stdout.startswith("Usage: petdoorctl lock [off|DURATION|until TIME]\n")
    assert "unlock" not in result.stdout


def test_history_since_a_day(start_door):
    door = start_door()
    assert "Started petdoord" in door.ctl("history", "--since", "yesterday")
    assert "has not come yet" in door.run("history", "--since", "2999-01-01").stderr


def test_a_right_to_left_override_in_a_name_never_reaches_the_terminal(start_door, programs):
    name, shown = "Mia\u202etuo", "Mia\ufffdtuo"
    door = start_door(f"[flap]\nout_gpio = 23\nin_gpio = 24\n[pet {name}]\n")
    said = [door.ctl("pet", name, "out"), door.ctl("pet", shown, "home"), door.run("pet", "x", "out").stderr]
    said += [door.ctl("status"), door.ctl("pets"), door.ctl("history"), door.ctl("history", "--trace"), door.log]
    said.append(programs.run("petdoord", "--check-config", "--config", door.config).stdout)
    door.config.write_text(f"[pet {name}]\ntag = none\ntag = none\n")
    said.append(programs.run("petdoord", "--check-config", "--config", door.config).stderr)
    assert [text for text in said if "\u202e" in text or shown not in text] == []
    assert "\u202e" not in door.ctl("status", "--json") and door.status()["pets"][0]["name"] == name


@pytest.mark.parametrize("program", ["petdoord", "petdoorctl", "petdoor-mqtt", "petdoor-notify", "petdoor-web"])
def test_arguments_survive_a_preloaded_library_that_sets_a_variable(programs, tmp_path, program):
    source = '#include <stdlib.h>\n__attribute__((constructor)) void set(void) { setenv("ADDED", "1", 1); }'
    library = tmp_path / "sets.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-o", library, "-"], input=source, text=True, check=True)
    result = programs.run(program, "--version", env={"LD_PRELOAD": str(library)})
    assert result.stdout.startswith(f"{program} 2.")
