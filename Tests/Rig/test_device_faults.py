"""Sensors and the servo fail: the door follows its rules, says what is wrong once, and recovers by itself."""

import pytest
from harness.door import GUARDED
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, Adc, Clone, Probe
from harness.waiting import stays, wait_for

slow = pytest.mark.slow


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param({"probe": Probe.UNPLUGGED}, id="unplugged"),
        pytest.param({"probe": Probe.BAD_CRC}, id="bad-crc", marks=slow),
        pytest.param({"probe": Probe.POWER_ON}, id="85-degrees", marks=slow),
        pytest.param({"probe": Probe.POWER_ON, "clone": Clone.ODD_POWER_ON}, id="85-degrees-from-a-clone", marks=slow),
        pytest.param({"probe": Probe.ZEROS}, id="all-zeros", marks=slow),
        pytest.param({"probe": Probe.HANGS}, id="hangs", marks=slow),
        pytest.param({"celsius": -110}, id="minus-110-degrees", marks=slow),
        pytest.param({"w1": False}, id="no-bus", marks=slow),
    ],
)
def test_a_failed_probe_is_a_fault_and_not_weather(door, hardware, phone, fault):
    door.start(GUARDED | {"temperature.timeout": "1s"}, temperature=20)
    phone.connect()
    hardware.set(**fault)
    door.wait_for(faults=["temperature"], temperature=None, reason="clear")
    phone.wait_for_frame("s:1;t:--")
    assert hardware.pulses() == []
    with door.riding_out("temperature"):
        hardware.set(probe=Probe.WORKS, w1=True, celsius=12)
    assert door.status()["temperature"] == 12


@slow
def test_a_restart_gets_past_a_read_that_not_even_sigkill_ends(door, hardware):
    door.start(GUARDED | {"temperature.timeout": "1s"}, temperature=20)
    hardware.set(probe=Probe.HANGS)
    door.wait_for(faults=["temperature"])
    door.systemctl("restart", timeout=200)
    hardware.set(light=300)
    door.wait_for(latch="locked", reason="dark", faults=["temperature"])
    hardware.set(probe=Probe.WORKS)
    door.wait_for(faults=[], temperature=20)


@slow
def test_frost_from_a_kernel_that_drops_the_sign_is_cold_not_hot(guest, door, afterwards):
    scratchpad = "5e ff 4b 46 7f ff 0c 10 6a"
    file = wait_for(lambda: guest.run("realpath -e /sys/bus/w1/devices/28-*/w1_slave", check=False).stdout, "a probe")
    guest.write("/run/w1_slave", f"{scratchpad} : crc=6a YES\n{scratchpad} t=4085875\n")
    afterwards(f"systemctl stop petdoord; umount {file}")
    guest.run(f"mount --bind /run/w1_slave {file}")
    door.start(temperature=-10.125, latch="locked", reason="cold")


def test_a_slow_clone_that_starts_at_25_degrees_does_not_thaw_a_frost(guest, door, hardware):
    def bits():
        return guest.output("cat /sys/bus/w1/devices/28-*/resolution")

    hardware.set(celsius=-5)
    door.start(latch="locked", reason="cold")
    wait_for(bits, "the door to have set the probe up", "9".__eq__)
    hardware.forget()
    hardware.set(clone=Clone.SLOW)
    stays(lambda: door.status()["temperature"] == -5, "the frost", 12)
    hardware.set(celsius=-7)
    door.wait_for(temperature=-7)
    assert hardware.pulses() == []


@slow
def test_a_few_bad_reads_are_ridden_out(door, hardware):
    hardware.set(celsius=12)
    door.start(temperature=12)
    for fault in Probe.POWER_ON, Probe.UNPLUGGED:
        hardware.set(probe=fault)
        stays(lambda: door.status()["temperature"] == 12, "the last good reading", 7)
    hardware.set(probe=Probe.WORKS, celsius=13)
    door.wait_for(temperature=13)
    assert door.journal(kind="fault", fault="temperature") == [] and hardware.pulses() == []


@slow
def test_a_restart_at_night_with_late_readings_does_not_open_the_door(door, hardware):
    hardware.set(light=300)
    door.start(latch="locked", reason="dark")
    hardware.forget()
    hardware.set(spi=False, w1=False)
    door.systemctl("restart")
    stays(lambda: door.status()["reason"] == "dark", "the night to go on", 10)
    hardware.set(spi=True, w1=True)
    door.wait_for(light=300, temperature=20, reason="dark", faults=[])
    assert hardware.pulses() == []


@slow
@pytest.mark.parametrize("fault", [{"adc": Adc.ABSENT}, {"spi": False}], ids=["chip-gone", "no-bus"])
def test_a_missing_adc_is_a_fault_and_frost_still_locks(door, hardware, fault):
    door.start({"light.timeout": "2s"})
    hardware.set(**fault)
    door.wait_for(faults=["light"], light=None, reason="clear")
    with door.riding_out("light", locking={"celsius": -5}, unlocking={"celsius": 20}):
        hardware.set(adc=Adc.WORKS, spi=True)
    door.wait_for(light=900)


@slow
def test_without_its_pull_up_a_missing_adc_locks_only_until_max_dark(door, hardware):
    hardware.set(dout_pull_up=False)
    door.start({"light.max_dark": "8s"}, light=900)
    hardware.set(adc=Adc.ABSENT)
    hardware.wait_for_bolt(THROWN)
    door.wait_for(faults=["light"], latch="unlocked")
    hardware.set(adc=Adc.WORKS)
    door.wait_for(faults=[], light=900)


@slow
def test_headlights_do_not_open_the_door(door, hardware):
    hardware.set(light=40)
    door.start({"light.light_delay": "2m"}, latch="locked", reason="dark")
    hardware.set(light=900)
    door.wait_for(light=900)
    stays(lambda: hardware.bolt == THROWN, "a locked door", 5)
    hardware.set(light=40)
    door.wait_for(light=40, reason="dark")
    assert hardware.pulses() == [LOCK_PULSE_US]


@slow
def test_dusk_is_noticed_at_the_default_delays_with_nobody_looking(door, hardware):
    door.start({"light.dark_delay": None, "light.light_delay": None})
    hardware.set(light=300)
    stays(lambda: hardware.pulses() == [], "the delay to hold", 55)
    hardware.wait_for_bolt(THROWN)


@slow
def test_a_borderline_temperature_moves_the_latch_once(door, hardware):
    door.start()
    for celsius in 1.5, 2, 1.5, 2:
        hardware.set(celsius=celsius)
        door.wait_for(temperature=celsius, reason="cold")
    assert hardware.pulses() == [LOCK_PULSE_US]


@slow
def test_failing_pwm_writes_are_a_fault_and_the_switch_is_believed(door, hardware):
    hardware.set(light=300)
    door.start(latch="locked", reason="dark")
    hardware.set(pwm_fails=True)
    door.ctl("unlock")
    door.wait_for(faults=["latch"])
    stays(lambda: door.status()["latch"] != "unlocked", "a latch that is not called unlocked", 8)
    assert door.status()["switch"] == "closed"
    assert len(door.journal(kind="fault", fault="latch")) == 1
    hardware.set(pwm_fails=False)
    door.wait_for(latch="unlocked", faults=[])
    assert hardware.bolt == DRAWN


@slow
def test_pwm_files_that_stay_denied_are_named(guest, door, hardware, afterwards):
    mask = "/etc/udev/rules.d/60-petdoor.rules"
    mend = f"rm -f {mask}; udevadm control --reload; udevadm trigger --settle -s pwm"
    afterwards(mend)
    guest.run(f"ln -s /dev/null {mask}; udevadm control --reload")
    hardware.set(pwm=False)
    hardware.set(pwm=True)
    problem = door.start(faults=["latch"])["problems"]["latch"]
    assert "/sys/class/pwm/pwmchip0/" in problem and "petdoor" in problem
    guest.run(mend)
    door.ctl("lock")
    door.wait_for(latch="locked", faults=[])


@slow
@pytest.mark.parametrize(
    ("chip", "name"), [("fan", "1f0009c000"), ("soc_pwm", "107d517a80"), ("poe_pwm", "soc:firmware:pwm")]
)
def test_the_headers_pwm_chip_is_found_behind_another(guest, door, hardware, chip, name):
    hardware.set(pwm=False, **{chip: True})
    assert "dtoverlay=pwm" in door.start(faults=["latch"])["problems"]["latch"]
    hardware.set(pwm=True)
    assert name in guest.output("readlink /sys/class/pwm/pwmchip0")
    door.ctl("lock")
    door.wait_for(latch="locked", faults=[])
    assert hardware.events("other_pwm") == []


def test_the_door_keeps_its_devices_when_the_systems_rules_run_again(guest, door, hardware):
    door.start()
    guest.run("udevadm trigger -w -c add -s spidev -s gpio -s pwm")
    groups = guest.output("stat -c %G /dev/spidev0.0 /dev/gpiochip0 /sys/class/pwm/pwmchip0/pwm0/enable")
    assert groups.split() == ["spi", "gpio", "gpio"]
    door.systemctl("restart")
    hardware.set(light=300)
    door.wait_for(latch="locked", reason="dark", faults=[])


@slow
def test_devices_that_are_missing_at_start_are_picked_up_later(door, hardware):
    parts = ("gpio", "spi", "w1", "pwm")
    hardware.set(**dict.fromkeys(parts, False))
    door.configure({"light.timeout": "1s", "temperature.timeout": "1s"})
    door.systemctl("start")
    door.wait_for(faults=lambda faults: set(faults) == {"light", "temperature", "latch"})
    hardware.set(light=300, **dict.fromkeys(parts, True))
    door.wait_for(latch="locked", reason="dark", temperature=20, faults=[])
    assert door.unit("NRestarts") == "0"
