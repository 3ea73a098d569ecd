"""The package's life on a Pi: install, upgrade, reboot, power-off, removal and purge, and what the bolt does."""

import re
import shlex

import pytest
from harness.door import CONFIG, STATE
from harness.hardware import DRAWN, THROWN, UNLOCK_PULSE_US

DARK = 100


@pytest.fixture
def reinstalls(guest, door, package):
    """For a test that may leave the package removed."""
    yield
    if guest.is_on and not guest.succeeds("test -x /usr/sbin/petdoord"):
        guest.install(package)


def lock_for_the_night(door, hardware, settings=None):
    hardware.set(light=DARK)
    door.start(settings, latch="locked", reason="dark")
    hardware.wait_for_bolt(THROWN)
    hardware.forget()


def assert_servo_kept_still(hardware, bolt):
    # At each boot the rig records where it puts the bolt back.
    elsewhere = [event for event in hardware.events("bolt") if event.values != (bolt,)]
    assert (hardware.pulses(), elsewhere, hardware.bolt) == ([], [], bolt)


def test_first_install_leaves_the_servo_still_and_says_what_comes_next(guest, door, hardware, package, reinstalls):
    guest.run("dpkg --purge petdoord")
    hardware.set(light=DARK)

    shown = guest.install(package).stdout

    assert re.findall(r"petdoorctl \S+", shown) == ["petdoorctl setup"]
    for unit in ("petdoord", "petdoor-mqtt", "petdoor-notify", "petdoor-web"):
        assert guest.run(f"systemctl is-enabled {unit}", check=False).stdout.strip() == "disabled"
        assert guest.run(f"systemctl is-active {unit}", check=False).stdout.strip() == "inactive"
    assert_servo_kept_still(hardware, DRAWN)
    assert guest.output(f"stat -c '%U %G %a' {CONFIG}") == "root petdoor 640"

    # With the shipped settings, and no reboot, the daemon has its devices.
    door.systemctl("start")
    door.wait_for(latch="locked", reason="dark", faults=[])


def test_package_holds_the_manual_and_marks_the_settings_as_the_owners(guest):
    files = guest.output("dpkg -L petdoord").splitlines()

    for page in (
        "man8/petdoord.8",
        "man1/petdoorctl.1",
        "man5/petdoor.conf.5",
        *(f"man8/petdoor-{name}.8" for name in ("mqtt", "notify", "web")),
    ):
        assert f"/usr/share/man/{page}.gz" in files
    assert "/usr/share/doc/petdoord/guide/safety.md" in files and "/usr/share/doc/petdoord/CHANGELOG.md" in files
    assert guest.output("dpkg-query -W -f '${Conffiles}' petdoord").split()[0] == CONFIG


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("petdoorctl ca", ["calibrate"]),
        ("petdoorctl --socket /run/petdoor/control un", ["unlock"]),
        ("petdoorctl set light.thr", ["light.threshold"]),
        ("petdoorctl pet Mia h", ["home"]),
    ],
)
def test_bash_completes_commands_and_settings(guest, door, line, offered):
    door.start()
    script = f"""
        source /usr/share/bash-completion/completions/petdoorctl
        COMP_WORDS=({line}) COMP_CWORD={len(line.split()) - 1}
        _petdoorctl && printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    assert guest.output(script).split() == offered


def test_upgrade_keeps_settings_and_state_and_does_not_move_the_latch(guest, door, hardware, package):
    lock_for_the_night(door, hardware, {"temperature.low": 5})
    door.systemctl("enable --no-reload")
    door.ctl("set", "light.threshold", "650")
    settings, old_daemon, history = guest.read(CONFIG), door.unit("MainPID"), door.history()

    # No --force-confold: dpkg must have nothing to ask.
    shown = guest.output(f"dpkg -i {shlex.quote(guest.share(package))} </dev/null")

    door.wait_for(latch="locked", reason="dark", light=lambda light: light is not None)
    daemon = door.unit("MainPID")
    assert daemon != old_daemon
    assert guest.output(f"readlink /proc/{daemon}/exe") == "/usr/sbin/petdoord"
    assert guest.output("systemctl is-enabled petdoord") == "enabled"
    assert "petdoorctl setup" not in shown
    assert guest.read(CONFIG) == settings
    assert door.ctl("get", "light.threshold").stdout.strip() == "650"
    assert history and all(event in door.history() for event in history)
    assert_servo_kept_still(hardware, THROWN)


@pytest.mark.slow
def test_upgrade_does_not_start_a_stopped_door(guest, door, hardware, package):
    door.configure()
    door.systemctl("enable --no-reload")
    hardware.set(light=DARK)

    guest.install(package)

    assert door.unit("ActiveState") == "inactive"
    assert_servo_kept_still(hardware, DRAWN)


def test_reboot_does_not_move_the_latch_and_power_off_applies_on_stop(guest, door, hardware):
    lock_for_the_night(door, hardware)
    door.systemctl("enable --no-reload")

    guest.reboot()
    door.wait_for(latch="locked", reason="dark", light=lambda light: light is not None)
    assert_servo_kept_still(hardware, THROWN)

    guest.power_off()
    assert (hardware.pulses(), hardware.bolt, hardware.servo_is_driven) == ([UNLOCK_PULSE_US], DRAWN, False)

    guest.power_on()
    door.wait_for(latch="locked", reason="dark")


@pytest.mark.parametrize(("on_stop", "bolt"), [("unlock", DRAWN), pytest.param("hold", THROWN, marks=pytest.mark.slow)])
def test_removal_applies_on_stop_and_keeps_the_owners_files(guest, door, hardware, reinstalls, on_stop, bolt):
    lock_for_the_night(door, hardware, {"latch.on_stop": on_stop})
    door.systemctl("enable --no-reload")
    settings, daemon = guest.read(CONFIG), door.unit("MainPID")

    guest.run("dpkg --remove petdoord")

    assert (hardware.bolt, hardware.servo_is_driven) == (bolt, False)
    assert not guest.succeeds(f"test -d /proc/{daemon}")
    assert guest.output("find /etc/systemd/system -name 'petdoor*'") == ""
    assert guest.read(CONFIG) == settings
    assert guest.succeeds(f"test -s {STATE}/state.json")


@pytest.mark.slow
def test_purge_leaves_no_settings_or_state(guest, door, hardware, reinstalls):
    lock_for_the_night(door, hardware)

    guest.run("dpkg --purge petdoord")

    assert hardware.bolt == DRAWN
    assert guest.output(f"ls -d {CONFIG}* {STATE} /run/petdoor /usr/*bin/petdoor* 2>/dev/null || true") == ""
