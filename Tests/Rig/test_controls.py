"""The release input, the push button and the status LED."""

import pytest
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, UNLOCK_PULSE_US, Pin
from harness.pairing import PairingWindow
from harness.waiting import wait_for

LED = {"led.red_gpio": Pin.RED, "led.green_gpio": Pin.GREEN, "led.blue_gpio": Pin.BLUE}


def wait_for_colour(hardware, *pins, active=1):
    def lit():
        return {pin for pin in LED.values() if hardware.level(pin) == active}

    wait_for(lit, f"the LED to show {pins}", set(pins).__eq__)


def test_the_release_overrides_everything_also_across_a_restart(door, hardware):
    hardware.set(light=300, celsius=-5)
    door.start({"release.gpio": Pin.RELEASE, "curfew.window": "00:00 to 23:59"}, latch="locked", reason=bool)
    door.ctl("lock")
    hardware.wait_for_bolt(THROWN)
    hardware.forget()

    hardware.close_switch(Pin.RELEASE)
    hardware.wait_for_bolt(DRAWN)
    delay = next(state.time for state in hardware.pwm() if state.enabled) - hardware.events("wire")[0].time
    print(f"From the release's contact to the first pulse: {delay * 1000:.0f} ms")
    door.ctl("lock", check=False)
    door.systemctl("restart")
    door.wait_for(latch="unlocked", reason="release")
    assert hardware.pulses() == [UNLOCK_PULSE_US]

    hardware.open_switch(Pin.RELEASE)
    door.wait_for(latch="locked", reason="manual")


def test_one_press_unlocks_and_a_second_ends_it(door, hardware):
    hardware.set(light=300)
    door.start({"button.gpio": Pin.BUTTON}, latch="locked", reason="dark")
    hardware.forget()
    # A contact bounces as it closes.
    hardware.tap((Pin.BUTTON, 0, 2), (Pin.BUTTON, 4, 400))
    door.wait_for(latch="unlocked", reason="manual")
    hardware.tap((Pin.BUTTON, 0, 400))
    door.wait_for(latch="locked", reason="dark")
    assert hardware.pulses() == [UNLOCK_PULSE_US, LOCK_PULSE_US]


def test_the_led_has_a_colour_for_each_state(guest, door, hardware):
    door.start(LED | {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN, "pet Mia.tag": "0F00A1B2C3"})
    wait_for_colour(hardware, Pin.GREEN)
    with PairingWindow(guest):
        wait_for_colour(hardware, Pin.BLUE)
    door.ctl("pet", "Mia", "out")
    hardware.set(light=300)
    wait_for_colour(hardware, Pin.RED, Pin.GREEN)
    door.ctl("pet", "Mia", "home")
    wait_for_colour(hardware, Pin.RED)
    hardware.wait_for_bolt(THROWN)
    hardware.set(pwm_fails=True, light=900)
    wait_for_colour(hardware, Pin.RED, Pin.BLUE)


@pytest.mark.slow
def test_an_active_low_led_goes_dark_when_the_service_stops(door, hardware):
    door.start(LED | {"led.active": "low"})
    wait_for_colour(hardware, Pin.GREEN, active=0)
    door.systemctl("stop")
    wait_for_colour(hardware, active=0)
