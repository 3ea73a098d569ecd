"""What the first real phone meets: how soon it finds the door, under what name, and with a client from outside."""

import re

import pytest
from bumble.gatt import GATT_DEVICE_NAME_CHARACTERISTIC, GATT_GENERIC_ACCESS_SERVICE
from harness.door import GUARDED
from harness.hardware import DRAWN, THROWN
from harness.pairing import pair
from harness.radio import DOOR_ADDRESS
from harness.waiting import stays, wait_for

MAIN_CONF = "/etc/bluetooth/main.conf"


@pytest.fixture
def fixed(guest, door, afterwards):
    """A running door after `doctor --fix`, as the install guide leaves it."""
    guest.run(f"cp {MAIN_CONF} /run/main.conf")
    afterwards(f"rm {MAIN_CONF}.petdoor-*; mv /run/main.conf {MAIN_CONF}; systemctl restart bluetooth")
    door.configure()
    guest.run("echo y | petdoorctl doctor --fix")
    door.start(service=lambda service: service["advertising"])


def interval(guest):
    advertiser = guest.radio.adapter.le_legacy_advertiser
    return wait_for(lambda: advertiser.enabled and advertiser.interval, "an advertisement")


def test_the_door_keeps_its_name_once_connected(door, phone):
    door.start({"bluetooth.name": "Hintertür"})
    phone.link_up()
    phone.discover(GATT_GENERIC_ACCESS_SERVICE)
    assert phone.read(GATT_DEVICE_NAME_CHARACTERISTIC).decode() == "Hintertür"


@pytest.mark.slow
def test_after_fix_the_door_is_quick_to_find_and_a_phone_pairs(guest, door, hardware, new_phone, fixed):
    assert interval(guest) == pytest.approx(0.1525)
    phone = new_phone(private=True)
    pair(guest, phone)
    phone.connect()
    assert phone.ask(b"lock\n")[-1].startswith("ok:")
    hardware.wait_for_bolt(THROWN)


@pytest.mark.slow
def test_without_fix_the_door_is_quick_to_find_or_doctor_says_why(guest, door):
    # The kernel keeps an interval from an earlier main.conf for as long as it has the adapter.
    guest.run("systemctl restart rig-hci")
    door.start(service=lambda service: service["advertising"])
    warns = "MinAdvertisementInterval" in door.ctl("doctor").stdout
    assert (interval(guest), warns) == ((1.28, True) if guest.suite == "bookworm" else (pytest.approx(0.1525), False))


@pytest.mark.slow
def test_an_adapter_that_cannot_advertise_while_connected_is_no_fault(guest, door, hardware, phone, monkeypatch):
    monkeypatch.setattr(guest.radio.adapter, "advertises_while_connected", False)
    door.start(GUARDED)
    phone.connect()
    door.configure(GUARDED | {"bluetooth.name": "Coop"})
    door.systemctl("reload")
    stays(lambda: door.status()["faults"] == [], "no fault", 8)
    phone.disconnect()
    phone.scan(lambda heard: any(b"Coop" in bytes(each.data) for each in heard), "the new name")
    assert door.journal(kind="fault", fault="bluetooth") == []


def start_ble_serial(guest, library):
    """Returns what it printed on connecting or giving up.

    On a busy machine the client's BlueZ 5.66 can log a new link as "already connected" and never announce it,
    so ble-serial hangs up. Only a try that failed with that line, which names the client's peer, is repeated.
    """
    address = DOOR_ADDRESS.to_string(False)

    def unannounced_links():
        return guest.output("journalctl -b -u bluetooth").count(f"Device {address} is already connected")

    for _ in range(5):
        before = unannounced_links()
        client = guest.spawn(f"PYTHONPATH={library} python3 -m ble_serial -i hci1 -t 60 -d {address}")
        said = wait_for(client.output, "ble-serial", lambda seen: re.search("main loop|Shutdown", seen), timeout=120)
        if "main loop" in said or unannounced_links() == before:
            break
        client.wait()
    return said


@pytest.mark.slow
def test_ble_serial_works_the_door_through_a_second_adapter(guest, door, hardware, afterwards, request):
    door.start({"bluetooth.access": "open"})
    afterwards("pkill -f '[b]le_serial'; pkill -f '[c]at /tmp/ttyBLE'; rm -f /tmp/ttyBLE; systemctl stop rig-hci2")
    guest.run("systemctl start rig-hci2")
    wait_for(lambda: guest.succeeds("hciconfig hci1 | grep -q UP"), "the second adapter")
    said = start_ble_serial(guest, guest.share(request.config.option.ble_serial))
    assert "Running main loop" in said, said

    terminal = guest.spawn("cat /tmp/ttyBLE")
    guest.run("echo 'lock 10m' >/tmp/ttyBLE")
    hardware.wait_for_bolt(THROWN)
    guest.run("echo auto >/tmp/ttyBLE")
    hardware.wait_for_bolt(DRAWN)
    guest.run("echo status >/tmp/ttyBLE")
    assert "\nlatch:unlocked\n" in wait_for(terminal.output, "the status", lambda seen: "ok:status" in seen)
    assert door.status()["faults"] == []
