"""The daemon under its shipped unit, user and udev rules."""

import re

import pytest
from harness.door import CONFIG
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, UNLOCK_PULSE_US
from harness.waiting import stays, wait_for


def start_at_night(door, hardware, settings=None):
    hardware.set(light=300)
    door.start(settings, latch="locked", reason="dark")
    hardware.wait_for_bolt(THROWN)
    hardware.forget()


def test_every_unit_is_sandboxed(guest):
    units = re.findall(r"[\w-]+\.service$", guest.output("dpkg -L petdoord"), re.MULTILINE)
    assert "petdoord.service" in units
    for unit in units:
        report = guest.output(f"systemd-analyze security {unit}")
        assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 2.0, report


def test_the_journal_and_the_status_line_tell_the_story(guest, door, hardware):
    door.start()
    pid = door.unit("MainPID")
    assert guest.output(f"ps -o user= -p {pid}") == "petdoor"
    assert re.findall(r"(\w+):", guest.read(f"/proc/{pid}/net/dev")) == ["lo"]

    hardware.set(light=412)
    decision = door.wait_for_entry(kind="decision", reason="dark")
    assert decision.message.startswith("Locked: dark") and "412" in decision.message and "670" in decision.message
    assert decision.priority in (5, 6)
    wait_for(lambda: door.unit("StatusText"), "the status line", lambda line: re.search(r"(?i)\blocked.*dark", line))

    door.ctl("unlock")
    assert "root" in door.wait_for_entry(kind="command").fields["origin"]
    hardware.wait_for_bolt(DRAWN)
    door.wait_for(latch="unlocked")
    lines = len(door.journal())
    stays(lambda: len(door.journal()) == lines, "no line per poll", 6)


@pytest.mark.slow
def test_a_door_locked_by_hand_in_daylight_says_why_since_when_and_until_what(door):
    door.start()
    door.ctl("lock")
    door.wait_for(latch="locked")
    assert re.search(r"manual \(by hand\), since \d\d:\d\d\nNext: +stays locked until auto", door.ctl("status").stdout)


def test_only_root_and_the_group_may_give_commands(guest, door):
    door.start()
    as_nobody = "setpriv --reuid nobody --regid nogroup"
    refused = guest.run(f"{as_nobody} --clear-groups petdoorctl lock", check=False)
    assert refused.status != 0 and "petdoor" in refused.stderr
    assert door.status()["mode"] == "auto"
    guest.run(f"{as_nobody} --groups $(getent group petdoor | cut -d: -f3) petdoorctl lock")
    assert "nobody" in door.wait_for_entry(kind="command").fields["origin"]


def test_the_bridges_user_has_only_the_rights_of_mqtt(guest, door, afterwards):
    door.start({"mqtt.host": "127.0.0.1"})
    afterwards("systemctl stop petdoor-mqtt")
    guest.run("systemctl start petdoor-mqtt")
    wait_for(lambda: guest.output("journalctl -u petdoor-mqtt"), "the bridge", lambda log: "Following petdoord" in log)
    uid = guest.output("ps -o uid= -C petdoor-mqtt").strip()
    as_bridge = f"setpriv --reuid {uid} --regid nogroup --groups $(getent group petdoor | cut -d: -f3) petdoorctl"
    guest.run(f"{as_bridge} lock")
    assert door.wait_for_entry(kind="command").fields["origin"] == "mqtt"
    assert door.status()["reason"] == "keep-in"
    door.ctl("lock")
    assert "Keep-in is off" in guest.output(f"{as_bridge} unlock"), "it may end what it set itself"
    for command in "unlock", "pair":
        assert guest.run(f"{as_bridge} {command}", check=False).status == 1
    assert door.status()["mode"] == "locked"


def test_a_restart_a_crash_and_a_reload_never_move_the_latch(door, hardware):
    start_at_night(door, hardware, {"light.light_delay": "1h"})
    # Light that has not lasted its delay would open a door that had forgotten the night.
    hardware.set(light=900)
    for disturb in lambda: door.systemctl("restart"), lambda: door.kill("KILL"), lambda: door.systemctl("reload"):
        disturb()
        door.wait_for(latch="locked", reason="dark", light=900, faults=[])
    assert hardware.pulses() == []


def test_the_watchdog_revives_a_frozen_daemon_in_time_for_dawn(guest, door, hardware):
    start_at_night(door, hardware)
    door.kill("STOP")
    door.wait_for(latch="locked", reason="dark")
    assert "Watchdog timeout" in door.story()
    assert hardware.pulses() == []
    hardware.set(light=900)
    hardware.wait_for_bolt(DRAWN)


def test_a_reload_applies_a_good_file_and_survives_a_bad_one(guest, door, hardware):
    door.start()
    door.configure({"light.threshold": 950})
    door.systemctl("reload")
    door.wait_for(latch="locked", reason="dark")
    hardware.forget()

    guest.write(CONFIG, "[light]\ntreshold = 100\n")
    door.systemctl("reload")
    door.wait_for(latch="locked", faults=["config"])
    assert door.wait_for_entry(r"petdoor\.conf:2: .*threshold").priority <= 4
    door.systemctl("restart")
    door.wait_for(latch="locked", reason="dark", faults=["config"])
    assert door.ctl("get", "light.threshold").stdout.strip() == "950"
    assert hardware.pulses() == []

    door.configure()
    door.systemctl("reload")
    door.wait_for(latch="unlocked", faults=[])


@pytest.mark.parametrize(
    ("on_stop", "light", "pulses"),
    [
        ("unlock", 300, [UNLOCK_PULSE_US]),
        pytest.param("hold", 300, [], marks=pytest.mark.slow),
        pytest.param("lock", 900, [LOCK_PULSE_US], marks=pytest.mark.slow),
    ],
)
def test_a_stop_applies_on_stop(door, hardware, on_stop, light, pulses):
    hardware.set(light=light)
    door.start({"latch.on_stop": on_stop}, **({"latch": "locked", "reason": "dark"} if light < 700 else {}))
    hardware.forget()
    door.systemctl("stop")
    assert hardware.pulses() == pulses
    assert hardware.bolt == (DRAWN if on_stop == "unlock" else THROWN) and not hardware.servo_is_driven
    assert door.unit("Result") == "success"


@pytest.mark.slow
def test_a_stop_keeps_a_manual_lock(door, hardware):
    door.start()
    door.ctl("lock")
    hardware.wait_for_bolt(THROWN)
    door.systemctl("stop")
    door.start(latch="locked", reason="manual", mode="locked")
    assert hardware.pulses() == [LOCK_PULSE_US]


@pytest.mark.slow
def test_a_timed_unlock_keeps_its_end_through_a_crash(door, hardware):
    start_at_night(door, hardware)
    door.ctl("unlock", "40s")
    hardware.wait_for_bolt(DRAWN)
    door.kill("KILL")
    door.wait_for(latch="unlocked", reason="manual")
    door.wait_for(latch="locked", reason="dark", mode="auto")
    assert hardware.pulses() == [UNLOCK_PULSE_US, LOCK_PULSE_US]
    unlocking, locking = (next(s.time for s in hardware.pwm() if s.enabled and s.pulse_us == w) for w in (1214, 2400))
    assert locking - unlocking > 38


@pytest.mark.slow
def test_a_crash_in_mid_move_does_not_leave_the_servo_straining(guest, door, hardware, afterwards):
    # With no restart to come, only the unit's clean-up can stop the pulses.
    drop_in = "/run/systemd/system/petdoord.service.d"
    afterwards(f"rm -r {drop_in}; systemctl daemon-reload")
    guest.run(f"mkdir {drop_in}; printf '[Service]\\nRestart=no\\n' >{drop_in}/rig.conf; systemctl daemon-reload")
    door.start({"latch.travel_time": "10s"})
    pid = door.unit("MainPID")
    door.ctl("lock")
    wait_for(lambda: hardware.servo_is_driven, "pulses")
    guest.run(f"kill -KILL {pid}")
    killed = guest.uptime()
    wait_for(lambda: not hardware.servo_is_driven, "the pulses to stop")
    assert hardware.pwm()[-1].time > killed - 0.5


@pytest.mark.slow
def test_it_is_restarted_however_often_it_crashes(door):
    door.start()
    for _ in range(7):
        door.kill("SEGV")
    door.wait_for(latch="unlocked", faults=[])
