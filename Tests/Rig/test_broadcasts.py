"""BTHome and iBeacon advertisements beside the UART's."""

import time
import uuid

import pytest
from bthome_ble import BTHomeBluetoothDeviceData
from bumble.core import UUID, AdvertisingData
from habluetooth import BluetoothServiceInfoBleak
from harness.door import GUARDED
from harness.hardware import THROWN
from harness.radio import DOOR_ADDRESS

BTHOME = UUID.from_16_bits(0xFCD2)
BEACON = uuid.UUID("8d5f3c1e-52b0-4a7c-9e61-0c4b7a2d9f10")
APPLE = 0x004C


def bthome_values(advertisement):
    """What Home Assistant's parser makes of it, or {} for another advertisement."""
    service, payload = advertisement.data.get(AdvertisingData.SERVICE_DATA_16_BIT_UUID) or (None, b"")
    if service != BTHOME:
        return {}
    info = BluetoothServiceInfoBleak(
        name="",
        address=advertisement.address.to_string(False),
        rssi=advertisement.rssi,
        manufacturer_data={},
        service_data={"0000fcd2-0000-1000-8000-00805f9b34fb": bytes(payload)},
        service_uuids=[],
        source="rig",
        device=None,
        advertisement=None,
        connectable=True,
        time=time.monotonic(),
        tx_power=None,
    )
    update = BTHomeBluetoothDeviceData().update(info)
    return {key.key: value.native_value for key, value in (update.entity_values | update.binary_entity_values).items()}


def wait_for_bthome(phone, **expected):
    def fits(advertisement):
        return expected.items() <= bthome_values(advertisement).items()

    return phone.scan(lambda heard: any(map(fits, heard)), f"BTHome with {expected}")


def test_bthome_and_ibeacon_are_heard_and_the_uart_still_connects(door, hardware, phone):
    hardware.set(celsius=21.5)
    door.start(GUARDED | {"bluetooth.bthome": "yes", "ibeacon.uuid": BEACON, "ibeacon.major": 258, "ibeacon.minor": 7})
    # For Home Assistant, a lock that is "on" is unlocked.
    heard = wait_for_bthome(phone, temperature=21.5, lock=True, problem=False)
    beacon = (APPLE, b"\x02\x15" + BEACON.bytes + b"\x01\x02\x00\x07\xc5")
    heard += phone.scan(
        lambda heard: any(one.data.get(AdvertisingData.MANUFACTURER_SPECIFIC_DATA) == beacon for one in heard),
        "the iBeacon",
    )
    # A changing address would be a new device each time, and a turn that is not connectable slows the app.
    assert {(one.address, one.is_connectable) for one in heard} == {(DOOR_ADDRESS, True)}

    phone.connect()
    phone.write(b"1")
    hardware.wait_for_bolt(THROWN)
    phone.disconnect()
    wait_for_bthome(phone, lock=False, problem=False)
    hardware.set(pwm_fails=True)
    door.ctl("auto")
    wait_for_bthome(phone, lock=False, problem=True)


@pytest.mark.slow
def test_nothing_is_broadcast_unless_asked_for_and_a_reload_changes_that(guest, door, phone):
    def packets_in(seconds):
        """Each advertisement comes with a scan response."""
        return round(2 * seconds / guest.radio.adapter.le_legacy_advertiser.interval)

    def assert_only_the_uart():
        # A round of turns takes five seconds.
        for one in phone.scan(lambda heard: len(heard) > packets_in(10), "two rounds of advertising"):
            assert not bthome_values(one) and not one.data.get(AdvertisingData.MANUFACTURER_SPECIFIC_DATA)

    door.start(service=lambda service: service["advertising"])
    assert_only_the_uart()
    door.configure({"bluetooth.bthome": "yes"})
    door.systemctl("reload")
    wait_for_bthome(phone, temperature=20)
    door.configure()
    door.systemctl("reload")
    quiet = packets_in(6)
    phone.scan(lambda heard: len(heard) > quiet and not any(map(bthome_values, heard[-quiet:])), "BTHome to end")
    assert_only_the_uart()
