"""Curfews on a clock that is wrong or jumps. The guest's battery clock decides whether it is trusted."""

import time

import pytest
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN
from harness.waiting import stays, wait_for

pytestmark = pytest.mark.slow
YEAR = 365 * 24 * 3600
# In one process, as timedatectl does it: a daemon that looked between the two steps would rightly distrust the clock.
# The ioctl is RTC_SET_TIME, since hwclock is not in every Debian release's base system.
SET_BOTH_CLOCKS = """python3 -S -c '
import fcntl, struct, sys, time
t, rtc = time.gmtime(int(sys.argv[1])), open("/dev/rtc0")
fields = struct.pack("9i", t[5], t[4], t[3], t[2], t[1] - 1, t[0] - 1900, 0, 0, 0)
fcntl.ioctl(rtc, 0x4024700A, fields)
time.clock_settime(time.CLOCK_REALTIME, int(sys.argv[1]))'"""


@pytest.fixture
def set_clock(guest):
    def set_clock(when, trusted=True):
        guest.run(f"{SET_BOTH_CLOCKS} $(date -d '{when}' +%s)" if trusted else f"date -s '{when}'")

    yield set_clock
    guest.run("ln -sf /usr/share/zoneinfo/UTC /etc/localtime")
    set_clock(f"@{time.time():.0f}")


def test_a_wrong_clock_suspends_the_curfew_until_it_is_set(door, hardware, set_clock):
    set_clock("23:00")
    set_clock("14:00", trusted=False)
    door.start({"curfew.window": "22:00 to 06:00"}, faults=["clock"])
    with door.riding_out("clock"):
        door.ctl("unlock", "1h")
        set_clock("23:00")
    assert door.status()["reason"] == "manual"
    door.ctl("auto")
    door.wait_for(reason="curfew", latch="locked")


def test_a_curfew_holds_across_midnight(door, hardware, set_clock):
    set_clock("2031-03-01 16:50")
    door.start({"curfew.window": "17:00 to 05:30"})
    set_clock("2031-03-01 16:59:55")
    door.wait_for(reason="curfew", latch="locked")
    set_clock("2031-03-01 23:59:58")
    stays(lambda: door.status()["reason"] == "curfew", "the curfew", 5)
    assert hardware.pulses() == [LOCK_PULSE_US]
    set_clock("2031-03-02 05:29:55")
    door.wait_for(reason="clear", latch="unlocked", faults=[])


def test_a_curfew_ends_on_time_when_summer_time_does(guest, door, hardware, set_clock):
    # Not in a past year, for which no battery clock is believed.
    guest.run("ln -sf /usr/share/zoneinfo/Pacific/Auckland /etc/localtime")
    set_clock("2030-04-06 18:38:45 UTC")
    door.start({"curfew.window": "18:05 to 07:39"}, reason="curfew", latch="locked")
    stays(lambda: hardware.bolt == THROWN, "the curfew past 07:39 summer time", 20)
    set_clock("2030-04-06 19:38:55 UTC")
    hardware.wait_for_bolt(DRAWN)


def test_a_curfew_follows_a_change_of_time_zone(guest, door, hardware, set_clock):
    set_clock("2031-03-01 12:00")
    door.start({"curfew.window": "20:00 to 06:00"})
    guest.run("ln -sf /usr/share/zoneinfo/Asia/Tokyo /etc/localtime")
    hardware.wait_for_bolt(THROWN)


def test_a_year_each_way_ends_no_timer_and_fails_no_sensor(door, hardware, set_clock):
    door.start()
    door.ctl("lock", "1h")
    hardware.wait_for_bolt(THROWN)
    for step in YEAR, -YEAR:
        set_clock(f"@{time.time() + step:.0f}")
        stays(lambda: (door.status()["reason"], door.status()["faults"]) == ("manual", []), "the timed lock", 7)
    assert hardware.pulses() == [LOCK_PULSE_US]
    door.ctl("auto")
    hardware.wait_for_bolt(DRAWN)
    hardware.set(light=300)
    hardware.wait_for_bolt(THROWN)
    assert door.unit("NRestarts") == "0"


def test_until_needs_a_clock_and_then_follows_it_across_a_crash(door, hardware, set_clock):
    set_clock("2031-03-01 23:00")
    set_clock("2031-03-01 14:00", trusted=False)
    door.start()
    refused = door.ctl("keep-in", "until", "7am", check=False)
    assert "clock" in refused.stderr and door.status()["keep_in"] is None
    set_clock("2031-03-01 23:00")
    wait_for(lambda: "07:00 tomorrow" in door.ctl("keep-in", "until", "7am", check=False).stdout, "a trusted clock")
    door.kill("KILL")
    door.wait_for(reason="keep-in", latch="locked")
    set_clock("2031-03-02 06:59:55")
    door.wait_for(reason="clear", latch="unlocked")
