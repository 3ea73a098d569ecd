"""bluetoothd, the bus and the adapter fail: the door works without them, and Bluetooth comes back by itself."""

import pytest
from harness.door import GUARDED
from harness.hardware import DRAWN, THROWN
from harness.waiting import stays

pytestmark = pytest.mark.slow
# Masked, because a call on the bus would otherwise start them again.
BUS = "dbus.socket dbus.service"
OUTAGES = {
    "bluetoothd-killed": (
        "systemctl mask --runtime bluetooth; systemctl kill -s KILL bluetooth",
        "systemctl unmask --runtime bluetooth; systemctl start bluetooth",
    ),
    "bus-killed": (
        f"systemctl mask --runtime {BUS}; systemctl kill -s KILL dbus; systemctl stop {BUS}",
        f"systemctl unmask --runtime {BUS}; systemctl start {BUS}; systemctl restart bluetooth",
    ),
    "adapter-removed": ("systemctl stop rig-hci", "systemctl start rig-hci"),
    "adapter-blocked": ("rfkill block bluetooth", "rfkill unblock bluetooth"),
}


def assert_bluetooth_works(phone, hardware):
    phone.connect()
    phone.wait_for_frame("m:0")
    phone.write(b"1")
    hardware.wait_for_bolt(THROWN)


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_is_a_fault_that_mends_itself(guest, door, hardware, phone, afterwards, outage):
    begin, end = OUTAGES[outage]
    afterwards(end)
    door.start(GUARDED)
    phone.connect()
    guest.run(begin)
    door.wait_for(faults=["bluetooth"])
    with door.riding_out("bluetooth"):
        guest.run(end)
    assert_bluetooth_works(phone, hardware)


def test_the_door_starts_without_an_adapter(guest, door, hardware, phone, afterwards):
    begin, end = OUTAGES["adapter-removed"]
    afterwards(end)
    guest.run(begin)
    door.start(GUARDED, faults=["bluetooth"])
    with door.riding_out("bluetooth"):
        guest.run(end)
    assert_bluetooth_works(phone, hardware)


@pytest.mark.parametrize("unit", ["bluetooth", "dbus"])
def test_a_frozen_service_is_a_fault_and_holds_nothing_up(guest, door, hardware, phone, afterwards, unit):
    door.start(GUARDED)
    phone.connect()
    pid = guest.output(f"systemctl show --value -p MainPID {unit}")
    afterwards(f"kill -CONT {pid}")
    guest.run(f"kill -STOP {pid}")
    door.ctl("lock")
    hardware.wait_for_bolt(THROWN)
    door.ctl("auto")
    hardware.wait_for_bolt(DRAWN)
    door.wait_for(faults=["bluetooth"], timeout=150)
    stays(lambda: door.status()["faults"] == ["bluetooth"], "the fault to outlast the call's time-out", 35)
    with door.riding_out("bluetooth"):
        guest.run(f"kill -CONT {pid}")
    assert_bluetooth_works(phone, hardware)


def test_refused_advertising_is_one_line_that_names_the_cure(guest, door, hardware, phone, monkeypatch):
    monkeypatch.setattr(guest.radio.adapter, "refuses_advertising", True)
    assert "update the kernel" in door.start(GUARDED, faults=["bluetooth"])["problems"]["bluetooth"]
    with door.riding_out("bluetooth"):
        monkeypatch.undo()
    assert_bluetooth_works(phone, hardware)


def test_an_adapter_that_is_switched_off_is_switched_on_again(guest, door, hardware, phone, afterwards):
    afterwards("bluetoothctl power on")
    door.start(GUARDED)
    guest.run("bluetoothctl power off")
    assert_bluetooth_works(phone, hardware)
    door.wait_for(faults=[])
