"""Two servos on the kernel's two PWM channels."""

from harness.hardware import DRAWN, THROWN, Pin
from harness.reader import em4100
from harness.waiting import wait_for

MIA = "0F00A1B2C3"


def test_a_tag_opens_only_the_way_in_and_a_stop_always_does(guest, door, hardware, reader):
    def wait_for_entry(is_barred):
        wait_for(lambda: hardware.entry_is_barred, f"barred = {is_barred}", lambda seen: seen == is_barred)

    def opens_for_tag():
        """A read just after an exit is of a pet that is leaving, so it waits at the antenna as a cat would."""
        reader.send(em4100(MIA))
        return not hardware.entry_is_barred

    hardware.set(entry_fitted=True)
    latches = {"latch.blocks": "exit", "entry_latch.driver": "servo"}
    flap = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN}
    pet = {"rfid.device": reader.device, "rfid.selective": "yes", "pet Mia.tag": MIA}
    door.start(latches | flap | pet, reason="clear", latch="unlocked", faults=[])
    wait_for_entry(is_barred=True)
    hardware.pet_goes_out()
    door.wait_for_entry(alert="went-out")
    door.ctl("keep-in")
    hardware.wait_for_bolt(THROWN)
    wait_for(opens_for_tag, "the way in to open")
    hardware.pet_comes_in()
    door.wait_for_entry(alert="came-in")
    assert hardware.bolt == THROWN
    wait_for_entry(is_barred=True)

    door.ctl("unlock")
    hardware.wait_for_bolt(DRAWN)
    door.ctl("lock")
    hardware.wait_for_bolt(THROWN)
    wait_for_entry(is_barred=True)
    guest.run("systemctl stop petdoord")
    assert (hardware.bolt, hardware.entry_is_barred) == (THROWN, False)
    last = {event.values[0]: event.values[1] for event in hardware.events("pwm")}
    assert last == {0: 0, 1: 0}, "a servo is still driven"
