"""Keep-in, an indoor pet and a guest, under the installed service."""

import pytest
from harness.hardware import DRAWN, THROWN, Pin, Wire
from harness.pairing import pair
from harness.reader import em4100
from harness.waiting import stays, wait_for

MIA, KIT = "0F00A1B2C3", "0F00A1B2C5"


def test_a_kitten_stays_in_while_the_cat_is_let_out_and_home_again(door, hardware, reader, usb_reader):
    usb_reader.plug_in()
    readers = {"rfid.device": reader.device, "rfid.inside_device": usb_reader.device, "rfid.open_time": "8s"}
    pets = {"pet Mia.tag": MIA, "pet Kit.tag": KIT, "pet Kit.indoor": "yes"}
    flap = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN}
    door.start(readers | pets | flap, reason="indoor-pet", latch="locked", faults=[])
    usb_reader.send(em4100(MIA))
    hardware.wait_for_bolt(DRAWN)
    hardware.pet_goes_out()
    assert door.wait_for_entry(alert="went-out").fields["pet"] == "Mia"
    door.wait_for(reason="indoor-pet", latch="locked")
    usb_reader.send(em4100(KIT))
    door.wait_for_entry("Kit is at the door, inside")
    door.ctl("keep-in")
    stays(lambda: hardware.bolt == THROWN, "a locked door", 6)

    reader.send(em4100(MIA))
    hardware.wait_for_bolt(DRAWN)
    hardware.pet_comes_in()
    door.wait_for(reason="keep-in", latch="locked")
    assert door.pets() == {"Mia": "home", "Kit": "home"}
    usb_reader.unplug()
    door.wait_for(faults=["inside-reader"], latch="locked")
    assert "rfid.inside_device" in door.ctl("doctor", check=False).stdout


def test_flap_switches_and_an_outside_sensor_keep_a_kitten_in_and_let_the_older_cat_home(door, hardware):
    def walk_past_the_sensor():
        hardware.set(wire26=Wire.TO_SUPPLY)
        door.wait_for(reason="let-in", latch="unlocked")
        hardware.set(wire26=Wire.OPEN)

    flap = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN}
    sensor = {"outside.gpio": Pin.OUTSIDE, "outside.open_time": "10s"}
    door.start(flap | sensor | {"pet Mia.tag": "none", "pet Kit.indoor": "yes"}, reason="indoor-pet", latch="locked")
    walk_past_the_sensor()
    door.wait_for(reason="indoor-pet", latch="locked")

    door.ctl("unlock")
    hardware.wait_for_bolt(DRAWN)
    hardware.pet_goes_out()
    door.wait_for_entry(alert="went-out")
    door.ctl("auto")
    door.wait_for(reason="indoor-pet", latch="locked")
    door.kill("KILL")
    door.wait_for(reason="indoor-pet", latch="locked")
    stays(lambda: hardware.bolt == THROWN, "a locked door with a cat outside", 3)
    assert sorted(door.pets().values()) == ["home", "out"]

    walk_past_the_sensor()
    hardware.pet_comes_in()
    door.wait_for_entry(alert="came-in")
    door.wait_for(reason="indoor-pet", latch="locked", faults=[])
    assert door.pets() == {"Mia": "home", "Kit": "home"} and hardware.bolt == THROWN


@pytest.mark.slow
def test_a_stopped_catch_keeps_a_kitten_in(door, hardware):
    door.start({"latch.blocks": "exit", "pet Kit.indoor": "yes"}, reason="indoor-pet", latch="locked")
    door.systemctl("stop")
    assert hardware.bolt == THROWN


@pytest.mark.slow
def test_a_guest_is_obeyed_until_the_access_ends(guest, door, hardware, new_phone):
    door.start()
    sam = new_phone(private=True)
    pair(guest, sam, arguments="Sam --guest 40s")
    sam.connect()
    assert sam.ask(b"set light.margin 1\n")[-1].startswith("error:a guest")
    sam.write(b"1")
    hardware.wait_for_bolt(THROWN)
    door.wait_for_entry(r"\(Sam\): keep-in")
    door.wait_for(60, reason="clear", latch="unlocked")
    sam.wait_for_disconnection()
    wait_for(lambda: guest.output("bluetoothctl devices"), "no keys", lambda known: sam.address not in known)
    assert "Sam" not in door.ctl("phones").stdout
