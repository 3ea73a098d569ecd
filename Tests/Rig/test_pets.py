"""Flap switches and the outside sensor on GPIO, and tag readers on serial ports."""

import pytest
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, Pin, Wire
from harness.reader import em4100, fdx_b
from harness.waiting import stays, wait_for

COLLAR, MICROCHIP = "0F00A1B2C3", "985123456789012"
FLAP = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN}


def with_reader(reader, tag=COLLAR):
    return FLAP | {"rfid.device": reader.device, "rfid.open_time": "8s", "pet Mia.tag": tag}


def assert_bolt_waited_for_the_flap(hardware):
    first_pulse = next(state.time for state in hardware.pwm() if state.enabled)
    assert first_pulse - hardware.events("wire")[-1].time > 1.9


def test_dusk_waits_for_a_pet_that_is_out(door, hardware):
    door.start(FLAP)
    hardware.pet_goes_out()
    door.wait_for_entry(alert="went-out")
    hardware.set(light=300)
    door.wait_for(reason="pet-outside", latch="unlocked")
    door.wait_for_entry(alert="still-out")
    door.kill("KILL")
    door.wait_for(reason="pet-outside", latch="unlocked")
    assert hardware.pulses() == []

    hardware.pet_comes_in()
    door.wait_for(reason="dark", latch="locked")
    assert_bolt_waited_for_the_flap(hardware)
    assert [entry.fields["alert"] for entry in door.journal(kind="passage")] == ["went-out", "came-in"]


@pytest.mark.slow
def test_a_storm_locks_and_passes_but_never_with_a_pet_out(door, hardware):
    door.start(FLAP)
    hardware.set(light=300)
    door.wait_for(reason="dark", latch="locked")
    hardware.set(light=900)
    hardware.wait_for_bolt(DRAWN)
    hardware.pet_goes_out()
    door.wait_for_entry(alert="went-out")
    hardware.forget()
    for light, reason in (300, "pet-outside"), (900, "clear"):
        hardware.set(light=light)
        door.wait_for(reason=reason, latch="unlocked")
    assert hardware.pulses() == []


@pytest.mark.slow
def test_a_bouncing_switch_is_one_passage_and_the_bolt_waits_for_it(door, hardware):
    door.start(FLAP | {"flap.pets": 2})
    hardware.close_switch(Pin.FLAP_OUT)
    door.ctl("lock")
    hardware.tap((Pin.FLAP_OUT, 0, 500), (Pin.FLAP_OUT, 822, 900), (Pin.FLAP_OUT, 1088, 1170))
    hardware.wait_for_bolt(THROWN)
    assert_bolt_waited_for_the_flap(hardware)
    assert sorted(door.pets().values()) == ["home", "out"]


@pytest.mark.slow
def test_the_wind_is_no_passage(door, hardware):
    door.start(FLAP | {"flap.nudge_time": "1s", "flap.passage_time": "2s"})
    # A swing just after the start may have begun before it, and counts as a long one.
    hardware.tap((Pin.FLAP_OUT, 1500, 1560), (Pin.FLAP_IN, 1650, 1700))
    hardware.set(light=300)
    door.wait_for(reason="dark", latch="locked")
    assert door.journal(kind="passage") == []


@pytest.mark.slow
def test_a_flap_that_stays_open_is_reported_and_not_bolted(door, hardware):
    door.start(FLAP | {"flap.open_alert": "3s"})
    hardware.close_switch(Pin.FLAP_IN)
    door.ctl("lock")
    door.wait_for_entry(alert="flap-open")
    assert hardware.pulses() == []
    hardware.open_switch(Pin.FLAP_IN)
    hardware.wait_for_bolt(THROWN)


def test_a_known_tag_lets_in_a_pet_that_was_believed_home(door, hardware, reader):
    door.start(with_reader(reader))
    hardware.set(light=300)
    door.wait_for(reason="dark", latch="locked")
    assert door.pets() == {"Mia": "home"}
    hardware.forget()

    reader.send(b"\x00\xff\x0212" + em4100("0A004C2F91") * 3)
    door.wait_for_entry("0A004C2F91", alert="unknown-tag")
    assert "0A004C2F91" in door.ctl("pets").stdout
    assert hardware.pulses() == []

    reader.send(em4100(COLLAR)[:6] + em4100(COLLAR) * 3)
    wait_for(lambda: hardware.bolt == DRAWN, "the bolt to draw back")
    hardware.pet_comes_in()
    assert door.wait_for_entry(alert="came-in").fields["pet"] == "Mia"
    door.wait_for_entry(kind="decision", reason="let-in")
    door.wait_for(reason="dark", latch="locked")


@pytest.mark.slow
def test_a_reader_that_reports_a_tag_once_waits_for_a_cat_that_hesitates(door, hardware, reader):
    door.start(with_reader(reader) | {"rfid.open_time": "2s"})
    hardware.set(light=300)
    door.wait_for(reason="dark", latch="locked")
    # As an ID-20LA sends it.
    reader.send(em4100(COLLAR)[:-1] + b"\r\n\x03")
    hardware.wait_for_bolt(DRAWN)
    stays(lambda: hardware.bolt == DRAWN, "an open door", 6)
    hardware.pet_comes_in()
    door.wait_for(reason="dark", latch="locked")


def test_the_outside_sensor_lets_in_a_pet_that_was_believed_home(door, hardware):
    door.start(FLAP | {"outside.gpio": Pin.OUTSIDE, "outside.open_time": "15s", "pet Mia.tag": "none"})
    hardware.set(light=300)
    door.wait_for(reason="dark", latch="locked")
    assert door.pets() == {"Mia": "home"}

    hardware.set(wire26=Wire.TO_SUPPLY)
    hardware.wait_for_bolt(DRAWN)
    hardware.set(wire26=Wire.OPEN)
    hardware.pet_comes_in()
    assert door.wait_for_entry(alert="came-in").fields["pet"] == "Mia"
    door.wait_for_entry("an animal is at the door", kind="decision", reason="let-in")
    door.wait_for(reason="dark", latch="locked", faults=[])


@pytest.mark.slow
def test_a_restart_and_a_crash_add_no_doubt_but_a_long_stop_does(door):
    def is_certain():
        return door.wait_for(latch="unlocked")["pets"][0]["certain"]

    door.start(FLAP)
    door.systemctl("restart")
    assert is_certain()
    door.kill("KILL")
    assert is_certain()
    door.systemctl("stop")
    stays(lambda: door.unit("ActiveState") == "inactive", "a stopped door", 185)
    door.systemctl("start")
    assert not is_certain()


@pytest.mark.slow
def test_a_pet_that_tries_a_door_locked_by_hand_raises_an_alert(door, hardware, reader, phone):
    door.start(with_reader(reader, MICROCHIP) | {"rfid.format": "fdx-b", "bluetooth.access": "open"})
    door.ctl("pet", "Mia", "out")
    locked = door.ctl("lock")
    assert "Mia" in locked.stdout + locked.stderr
    phone.connect()
    phone.wait_for_frame(r"s:0;t:.*")
    reader.send(fdx_b(MICROCHIP))
    assert door.wait_for_entry(alert="tried-locked-door").fields["pet"] == "Mia"
    wait_for(phone.lines, "an alert", lambda lines: any(line.startswith("alert:") and "Mia" in line for line in lines))
    assert any("tried-locked-door" in event.values() for event in door.history())
    assert door.pets() == {"Mia": "out"} and hardware.pulses() == [LOCK_PULSE_US]


@pytest.mark.slow
def test_a_reader_on_a_pi_5s_debug_socket_is_a_fault(guest, door, afterwards):
    afterwards("ln -sf ttyS2 /dev/serial0; rm /dev/ttyAMA10")
    guest.run("cp -a /dev/ttyS2 /dev/ttyAMA10; ln -sf ttyAMA10 /dev/serial0")
    status = door.start({"rfid.device": "/dev/serial0", "pet Mia.tag": COLLAR}, faults=["reader"])
    assert "dtparam=uart0=on" in status["problems"]["reader"] and "/dev/ttyAMA0" in status["problems"]["reader"]


@pytest.mark.slow
def test_a_usb_reader_that_is_unplugged_opens_the_door_for_its_pet(door, hardware, usb_reader):
    door.start(with_reader(usb_reader) | {"rfid.selective": "yes"}, faults=["reader"])
    usb_reader.plug_in()
    door.wait_for(reason="selective", latch="locked", faults=[])
    door.ctl("pet", "Mia", "out")
    hardware.set(light=300)
    door.wait_for(reason="dark")
    stays(lambda: hardware.bolt == THROWN, "a locked door", 2)

    usb_reader.unplug()
    door.wait_for(reason="pet-outside", latch="unlocked", faults=["reader"])
    usb_reader.plug_in()
    door.wait_for(reason="dark", latch="locked", faults=[])
    usb_reader.send(em4100(COLLAR))
    door.wait_for_entry(kind="decision", reason="let-in")
