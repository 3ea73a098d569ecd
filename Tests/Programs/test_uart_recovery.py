"""Bluetooth fails and returns; the door carries on."""

import os
from itertools import pairwise

import pytest
from support.bluez import BlueZ
from support.door import GUARDED, NO_DELAYS
from support.phone import RX, Phone
from support.waiting import wait_until


def assert_reachable(bluez, door) -> None:
    phone = Phone(bluez).connect().subscribe()
    phone.wait_for_frame(b"m:0")
    phone.write(b"1")
    door.wait_for(mode="locked", faults=[])


def assert_rules_run_without_bluetooth(door) -> None:
    door.wait_for(faults=["bluetooth"])
    door.sim("light 100")
    door.wait_for(wanted="locked", reason="dark")


@pytest.mark.parametrize("part", ["bluetoothd", "bus", "adapter"])
def test_the_uart_comes_back_with(bus, bluez, start_door, part):
    door = start_door(NO_DELAYS + GUARDED)
    # A terminal's link dies unannounced, and must not leave line ends behind for the next client.
    Phone(bluez).connect().subscribe().ask("status")
    if part == "adapter":
        bluez.plug_adapter(False)
        assert_rules_run_without_bluetooth(door)
        bluez.plug_adapter(True)
    else:
        if part == "bus":
            bus.stop()
        bluez.stop()
        assert_rules_run_without_bluetooth(door)
        if part == "bus":
            bus.start()
        bluez.start()
    assert_reachable(bluez, door)


def test_the_bus_may_start_after_the_door(bus, start_door, request):
    door = start_door(NO_DELAYS + GUARDED)
    assert_rules_run_without_bluetooth(door)
    bluez: BlueZ = request.getfixturevalue("bluez")
    assert_reachable(bluez, door)


def test_a_refused_advertisement_backs_off_and_names_the_cure_once(bluez, start_door):
    bluez.advertisements_to_refuse = 2
    door = start_door(NO_DELAYS + GUARDED)
    assert_rules_run_without_bluetooth(door)
    assert_reachable(bluez, door)
    first, second = (later - earlier for earlier, later in pairwise(bluez.times_of("RegisterAdvertisement")[:3]))
    assert second > first >= 0.5
    assert len([line for line in door.log.splitlines() if "kernel" in line]) == 1


def test_a_reload_renames_the_door_or_silences_it(bluez, start_door):
    door = start_door(GUARDED)
    Phone(bluez).connect()
    door.reload("[bluetooth]\nname = Coop\n")
    wait_until(lambda: [each["LocalName"] for each in list(bluez.advertisements.values())] == ["Coop"], "the new name")
    door.reload("[bluetooth]\nenabled = no\n")
    wait_until(lambda: not bluez.advertisements and not bluez.characteristics, "the door to withdraw")
    door.wait_for(faults=[], access="off")


def test_the_name_and_the_pace_are_the_doors_own(bluez, start_door):
    door = start_door("[bluetooth]\nname = Hintertür\n")
    Phone(bluez).connect()
    (advertisement,) = bluez.advertisements.values()
    assert (bluez.adapter["Alias"], advertisement["MinInterval"], advertisement["MaxInterval"]) == (
        "Hintertür",
        153,
        153,
    )
    door.reload("[bluetooth]\nname = Coop\n")
    wait_until(lambda: bluez.adapter["Alias"] == "Coop", "the new name")


def test_the_services_stay_where_paired_phones_remember_them(bluez, start_door):
    door = start_door(GUARDED)
    for _ in range(2):
        Phone(bluez).connect().disconnect()
        assert bluez.characteristics[RX].service_handle == 0x1000
        assert {each.service_handle for each in bluez.characteristics.values()} == {0x1000, 0x1100, 0x1200}
        door.restart()


def test_an_adapter_that_cannot_advertise_while_connected_is_no_fault(bluez, start_door):
    bluez.advertises_while_connected = False
    door = start_door(GUARDED)
    phone = Phone(bluez).connect().subscribe()
    door.reload(GUARDED + "name = Coop\n")
    door.wait_for(service=lambda service: not service["advertising"])
    assert phone.ask("status")[-1] == "ok:status"
    phone.disconnect()
    door.wait_for_log("Advertising as Coop")
    assert "Fault" not in door.log


def test_a_stalled_disk_is_one_error_for_a_phones_digits_and_none_for_a_phone_that_has_left(bluez, start_door):
    door = start_door(NO_DELAYS + "[bluetooth]\naccess = open\n")
    door.ctl("auto")
    spare = door.state_dir / "state.json.new"
    spare.unlink(missing_ok=True)
    os.mkfifo(spare)
    gone = Phone(bluez).connect().subscribe()
    gone.write(b"unlock\n")
    door.wait_for(mode="unlocked")
    gone.disconnect()
    phone = Phone(bluez).connect().subscribe()
    for digit in b"1", b"0", b"1":
        phone.write(digit)
    door.wait_for(faults=["storage"], latch="locked")
    phone.write(b"status\n")
    wait_until(lambda: b"ok:status\n" in phone.frames, "the answer")
    assert sum(frame.startswith(b"error:") for frame in phone.frames) == 1
