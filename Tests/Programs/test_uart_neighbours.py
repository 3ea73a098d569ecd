"""The standard services and beacons that stand beside the UART."""

import pytest
from support.bluez import full_uuid
from support.door import GUARDED
from support.phone import UART, Phone, Refused
from support.waiting import wait_until

MODEL, SERIAL, SOFTWARE, TEMPERATURE = "2a24", "2a25", "2a28", "2a6e"


def advertised(bluez, field: str) -> list:
    return [value for each in list(bluez.advertisements.values()) for value in each.get(field, {}).items()]


def test_a_gatt_browser_sees_real_values(bluez, start_door, programs):
    door = start_door(GUARDED)
    door.wait_for(temperature=20)
    phone = Phone(bluez).connect()
    assert phone.read(MODEL) and phone.read(SERIAL)
    assert phone.read(SOFTWARE).decode() == programs.run("petdoord", "--version").stdout.split()[-1]
    assert phone.read(TEMPERATURE) == bytes.fromhex("d007")

    phone.subscribe(TEMPERATURE)
    door.ctl("lock")  # A change that is not the temperature's.
    door.sim("temperature -5.5")
    assert wait_until(lambda: phone.received.get(full_uuid(TEMPERATURE)), "a notification") == [bytes.fromhex("dafd")]


def test_standard_services_follow_the_access_rules(bluez, start_door):
    door = start_door("[bluetooth]\naccess = paired\n[temperature]\nenabled = no\n")
    stranger = Phone(bluez).connect()
    for uuid in (MODEL, SERIAL, SOFTWARE, TEMPERATURE):
        with pytest.raises(Refused):
            stranger.read(uuid)
    owner = Phone(bluez)
    owner.pair(door)
    assert owner.read(TEMPERATURE) == bytes.fromhex("0080"), "the value for unknown"


def test_beacons_carry_the_state_and_leave_the_uart_advertised(bluez, start_door):
    uuid = "e2c56db5-dffb-48d2-b060-d0f5a71096e0"
    door = start_door(f"[bluetooth]\nbthome = yes\n[ibeacon]\nuuid = {uuid}\nmajor = 258\nminor = 3\npower = -60\n")
    door.ctl("lock")

    def bthome_says_locked_at_20_degrees() -> bool:
        packets = [data for key, data in advertised(bluez, "ServiceData") if full_uuid(key) == full_uuid("fcd2")]
        return any(data[0] == 0x40 and data.endswith(bytes.fromhex("02d007 1f00 2600")) for data in packets)

    wait_until(bthome_says_locked_at_20_degrees, lambda: f"BTHome in {bluez.advertisements}")
    ibeacon = bytes.fromhex(f"0215 {uuid.replace('-', '')} 0102 0003 c4")
    wait_until(lambda: advertised(bluez, "ManufacturerData") == [(0x004C, ibeacon)], "the iBeacon")
    assert bluez.offers(UART)
