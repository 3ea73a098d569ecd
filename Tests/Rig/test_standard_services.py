"""Device Information, Environmental Sensing and Battery, as a GATT browser sees them."""

import contextlib

import pytest
from bumble.core import UUID
from harness.door import GUARDED
from harness.hardware import Probe
from harness.pairing import pair
from harness.phone import REFUSALS
from harness.waiting import stays, wait_for

INFORMATION, MODEL, SERIAL, SOFTWARE = map(UUID.from_16_bits, (0x180A, 0x2A24, 0x2A25, 0x2A28))
SENSING, TEMPERATURE = map(UUID.from_16_bits, (0x181A, 0x2A6E))
BATTERY, BATTERY_LEVEL = map(UUID.from_16_bits, (0x180F, 0x2A19))


def hundredths(celsius):
    return round(celsius * 100).to_bytes(2, "little", signed=True)


def browse(phone):
    phone.connect()
    for service in INFORMATION, SENSING, BATTERY:
        phone.discover(service)


def test_a_browser_sees_real_values_until_a_phone_is_paired(guest, door, hardware, new_phone):
    hardware.set(celsius=12.5, battery=True, charge=83)
    door.start(GUARDED)
    browser, owner = new_phone(), new_phone()
    browse(browser)
    assert browser.read(MODEL) and browser.read(SERIAL)
    assert browser.read(SOFTWARE).decode() == guest.output("petdoord --version").split()[-1]
    assert browser.read(BATTERY_LEVEL) == bytes([83])
    assert browser.read(TEMPERATURE) == hundredths(12.5)
    notified = []
    browser.subscribe(TEMPERATURE, notified.append)
    hardware.set(celsius=9)
    wait_for(notified.copy, "the new temperature", lambda values: hundredths(9) in values)
    browser.disconnect()

    pair(guest, owner)
    browse(owner)
    assert owner.read(TEMPERATURE) == hundredths(9)
    owner.disconnect()
    for characteristic in TEMPERATURE, BATTERY_LEVEL, SERIAL:
        with contextlib.suppress(*REFUSALS):
            browser.link_up()
        with pytest.raises(REFUSALS):
            browser.read_handle(owner.handle(characteristic))


@pytest.mark.slow
def test_the_temperature_is_notified_only_when_it_changes(door, hardware, phone):
    door.start(GUARDED | {"temperature.timeout": "1s"})
    browse(phone)
    assert not phone.has(BATTERY_LEVEL)
    notified = []
    phone.subscribe(TEMPERATURE, notified.append)
    hardware.set(celsius=-5.5)
    wait_for(lambda: hundredths(-5.5) in notified, "the frost")
    notified.clear()
    stays(lambda: not notified, "silence", 12)
    hardware.set(probe=Probe.UNPLUGGED)
    wait_for(notified.copy, '"unknown"', [b"\x00\x80"].__eq__)
