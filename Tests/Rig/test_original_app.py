"""A central that behaves like the Arduino door's iPhone app."""

import pytest
from bumble.core import AdvertisingData
from harness.door import GUARDED
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, UNLOCK_PULSE_US
from harness.pairing import pair
from harness.phone import UART


def find_door(phone):
    def is_door(heard):
        return UART in (
            heard.data.get(AdvertisingData.COMPLETE_LIST_OF_128_BIT_SERVICE_CLASS_UUIDS)
            or heard.data.get(AdvertisingData.INCOMPLETE_LIST_OF_128_BIT_SERVICE_CLASS_UUIDS)
            or []
        )

    return next(filter(is_door, phone.scan(lambda heard: any(map(is_door, heard)), "the UART's UUID")))


def test_it_finds_the_door_pairs_and_sees_dusk_dawn_frost_and_thaw(guest, door, hardware, phone):
    hardware.set(celsius=21.5)
    door.start()
    advertisement = find_door(phone)
    assert advertisement.is_connectable
    assert advertisement.data.get(AdvertisingData.COMPLETE_LOCAL_NAME) == "PetDoor"
    phone.connect()
    phone.write(b"1")
    phone.wait_for_frame("error:not paired")
    assert set(phone.frames) == {b"run:petdoorctl pair\n", b"error:not paired\n"} and door.status()["mode"] == "auto"
    phone.disconnect()
    phone.lose_keys()
    pair(guest, phone)
    phone.connect()
    phone.wait_for_frame(r"s:1;t:21\.50")
    assert phone.frames[:2] == [b"m:0", b"s:1;t:21.50"]

    for weather, frame, reason in (
        ({"light": 300}, r"s:0;t:21\.50", "dark"),
        ({"light": 900}, r"s:1;t:21\.50", "clear"),
        ({"celsius": -3.5}, r"s:0;t:-3\.50", "cold"),
        ({"celsius": 4}, r"s:1;t:4\.00", "clear"),
    ):
        phone.frames.clear()
        hardware.set(**weather)
        phone.wait_for_frame(frame)
        hardware.wait_for_bolt(DRAWN if reason == "clear" else THROWN)
        assert door.status()["reason"] == reason
        assert not any(frame.endswith(b"\n") for frame in phone.frames)
    assert hardware.pulses() == [LOCK_PULSE_US, UNLOCK_PULSE_US] * 2


def test_it_locks_reconnects_and_unlocks_through_restarts(guest, door, hardware, phone):
    door.start()
    pair(guest, phone)
    phone.connect()
    phone.write(b"1")
    phone.wait_for_frame("m:1")
    phone.wait_for_frame(r"s:0;t:20\.00")
    assert phone.address in door.wait_for_entry(kind="command").fields["origin"]

    for restart in None, "petdoord", "bluetooth":
        phone.disconnect()
        if restart:
            door.restart_until_on_air(f"systemctl restart {restart}")
        phone.connect()
        phone.wait_for_frame(r"s:0;t:20\.00")
        assert phone.frames[0] == b"m:1"

    phone.write(b"0")
    phone.wait_for_frame("m:0")
    phone.wait_for_frame(r"s:1;t:20\.00")
    door.wait_for(mode="auto", latch="unlocked", faults=[])
    assert hardware.pulses() == [LOCK_PULSE_US, UNLOCK_PULSE_US]


def test_it_gets_the_door_back_after_the_bus_restarts(door, hardware, phone):
    door.start(GUARDED)
    pid = door.unit("MainPID")
    door.restart_until_on_air("systemctl restart dbus")
    phone.connect()
    phone.write(b"\x01")
    hardware.wait_for_bolt(THROWN)
    door.wait_for(faults=[])
    assert door.unit("MainPID") == pid


@pytest.mark.slow
def test_the_frames_repeat_while_nothing_changes(door, phone):
    door.start(GUARDED)
    phone.connect()
    for _ in range(3):
        phone.wait_for_frame("m:0")
        phone.wait_for_frame(r"s:1;t:20\.00")
        phone.frames.clear()


@pytest.mark.slow
@pytest.mark.parametrize("restart", ["systemctl restart petdoord", "systemctl kill -s KILL petdoord"])
def test_it_is_not_left_on_a_dead_link_when_the_daemon_restarts(door, phone, restart):
    """A subscription ends with the daemon, and the app subscribes only when it connects."""
    door.start(GUARDED)
    phone.connect()
    phone.wait_for_frame("m:0")
    door.restart_until_on_air(restart)
    phone.wait_for_disconnection()
    phone.connect()
    phone.wait_for_frame("m:0")
