"""Who may move the latch, with BlueZ and the kernel doing the real key exchange."""

import contextlib
import re

import pytest
from harness.door import GUARDED, STATE
from harness.hardware import DRAWN, THROWN
from harness.pairing import PairingWindow, pair
from harness.phone import REFUSALS, UART_RX, UART_TX
from harness.waiting import stays, wait_for


@pytest.fixture
def owner(guest, door, new_phone):
    """A paired phone that has left again."""
    door.start()
    phone = new_phone(private=True)
    pair(guest, phone)
    return phone


def uart_handles(phone):
    phone.connect()
    phone.wait_for_frame("m:.")
    handles = phone.handle(UART_RX), phone.handle(UART_TX)
    phone.disconnect()
    return handles


def assert_obeyed(phone, hardware):
    phone.connect()
    phone.wait_for_frame(r"s:1;t:20\.00")
    assert phone.ask(b"lock\n")[-1].startswith("ok:")
    hardware.wait_for_bolt(THROWN)
    phone.write(b"0")
    hardware.wait_for_bolt(DRAWN)
    phone.disconnect()
    hardware.forget()


def assert_moves_nothing(phone, door, hardware, handles, prepare=lambda: None):
    """The phone writes at once to the handle that it already knows, so as to get in before it is dropped."""
    rx, tx = handles
    with contextlib.suppress(*REFUSALS):
        phone.link_up()
        phone.overhear(tx)
        prepare()
        phone.write(b"1", handle=rx)
        phone.write(b"lock\n", handle=rx, with_response=True)
    assert phone.connections_made > 0
    stays(lambda: hardware.pulses() == [], "a still latch", 2)
    assert door.status()["mode"] == "auto"


def assert_shut_out(phone, *arguments):
    assert_moves_nothing(phone, *arguments)
    phone.wait_for_disconnection()
    assert phone.frames == []


def assert_only_told_how_to_pair(phone, *arguments):
    assert_moves_nothing(phone, *arguments)
    assert set(phone.frames) <= {b"run:petdoorctl pair\n", b"error:not paired\n"}


def test_before_any_pairing_anyone_may_lock_a_guarded_door_but_not_unlock(guest, door, hardware, phone):
    assert door.start(GUARDED)["access"] == "anyone"
    assert "petdoorctl pair" in door.ctl("status").stdout
    door.wait_for_entry("petdoorctl pair")
    phone.connect()
    assert phone.ask(b"status\n")[-1] == "ok:status"
    for command in b"unlock\n", b"set light.margin 0\n":
        assert phone.ask(command)[-1].startswith("error:")
    with pytest.raises(REFUSALS):
        phone.pair(None)
    assert phone.address not in door.ctl("phones").stdout
    assert door.status()["access"] == "anyone"


def test_once_a_phone_is_paired_no_other_moves_anything(door, hardware, new_phone, owner):
    assert door.status()["access"] == "paired"
    assert owner.address in door.ctl("phones").stdout
    handles = uart_handles(owner)

    assert_shut_out(new_phone(), door, hardware, handles)

    unbonded = new_phone()

    def pair_without_bonding():
        with contextlib.suppress(*REFUSALS):
            unbonded.pair(None, bonding=False)

    assert_shut_out(unbonded, door, hardware, handles, pair_without_bonding)

    same_address = new_phone(address=owner.address)
    assert_moves_nothing(same_address, door, hardware, handles)
    same_address.switch_off()

    assert_obeyed(owner, hardware)
    door.ctl("forget", owner.address)
    assert owner.address not in door.ctl("phones").stdout
    assert_only_told_how_to_pair(owner, door, hardware, handles)
    assert door.status()["access"] == "paired"


def test_a_paired_phone_is_greeted_and_obeyed_after_restarts(door, hardware, owner):
    for restart in None, None, "petdoord", "bluetooth":
        if restart:
            door.restart_until_on_air(f"systemctl restart {restart}")
        assert_obeyed(owner, hardware)


def test_a_phone_that_lost_its_keys_pairs_again_in_a_new_window(guest, door, hardware, owner):
    owner.lose_keys()
    pair(guest, owner, attempts=2)
    assert_obeyed(owner, hardware)
    assert door.ctl("phones").stdout.count(owner.address) == 1


@pytest.mark.slow
def test_a_window_refuses_just_works_a_wrong_code_and_no_bond(guest, door, hardware, new_phone):
    door.start({"bluetooth.access": "paired"})
    with PairingWindow(guest) as window:
        right_code = window.code_reader()
        for read_code in None, lambda: (right_code() + 1) % 1_000_000:
            stranger = new_phone()
            stranger.link_up()
            with pytest.raises(REFUSALS):
                stranger.pair(read_code)
            stranger.disconnect()
        unbonded = new_phone()
        with contextlib.suppress(*REFUSALS):
            unbonded.link_up()
            unbonded.pair(window.code_reader(), bonding=False)
            unbonded.discover()
            unbonded.write(b"1", with_response=True)
        stays(lambda: hardware.pulses() == [], "a still latch", 3)
        assert "F0:" not in door.ctl("phones").stdout


@pytest.mark.slow
def test_a_second_phone_pairs_and_outlives_the_first(guest, door, hardware, new_phone, owner):
    second = new_phone(private=True)
    pair(guest, second)
    assert_obeyed(owner, hardware)
    owner.connect()
    door.ctl("forget", owner.address)
    owner.wait_for_disconnection()
    assert_obeyed(second, hardware)


@pytest.mark.slow
def test_a_window_closes_after_two_minutes(guest, door, phone):
    door.start(GUARDED)
    with PairingWindow(guest) as window:
        assert window.job.wait(timeout=200) == 1
    wait_for(lambda: door.status()["access"], "access as before", "anyone".__eq__)
    phone.connect()
    phone.wait_for_frame("m:0")
    with pytest.raises(REFUSALS):
        phone.pair(lambda: 0)


@pytest.mark.slow
def test_losing_the_state_file_does_not_open_the_door_to_everyone(guest, door, hardware, new_phone, owner):
    handles = uart_handles(owner)
    door.systemctl("stop")
    guest.run(f"rm {STATE}/state.json")
    assert door.start(GUARDED)["access"] == "paired"
    assert_only_told_how_to_pair(new_phone(), door, hardware, handles)


@pytest.mark.slow
def test_a_paired_phone_is_obeyed_after_a_reboot(guest, door, hardware, owner):
    door.systemctl("enable")
    guest.reboot()
    door.wait_for(latch="unlocked", faults=[])
    assert_obeyed(owner, hardware)


@pytest.mark.slow
def test_visitors_do_not_buy_a_stranger_more_time(door, new_phone, owner):
    stranger, visitor = new_phone(), new_phone()
    stranger.link_up()

    def visit():
        with contextlib.suppress(*REFUSALS):
            visitor.link_up()
            visitor.disconnect()
        return not stranger.is_connected

    wait_for(visit, "the door to disconnect the stranger")


@pytest.mark.slow
def test_a_paired_phones_address_without_its_key_hears_nothing_and_is_dropped(door, hardware, new_phone, owner):
    handles = uart_handles(owner)
    borrower = new_phone(address=owner.address)
    # BlueZ holds frames back until the link is encrypted, but anything that the borrower sends later ends that.
    assert_shut_out(borrower, door, hardware, handles, lambda: stays(lambda: borrower.frames == [], "silence", 3))
    door.wait_for_entry("a paired phone's address but not its key")
    borrower.switch_off()
    assert_obeyed(owner, hardware)


def spy_on_codes(guest, afterwards):
    """Stands in for a lucky guess: returns the code that bluetoothd has made, or else a wrong one."""
    job = guest.spawn("dbus-monitor --system member=DisplayPasskey member=RequestPasskey")
    afterwards("pkill dbus-monitor")
    wait_for(job.output, "the monitor", lambda seen: "NameLost" in seen)

    def guess():
        seen = wait_for(
            job.output, "bluetoothd to ask the door", lambda seen: re.search(r"uint16|RequestPasskey", seen)
        )
        return int(code[1]) if (code := re.search(r"uint32 (\d+)", seen)) else 0

    return guess


def test_a_paired_phones_address_and_a_lucky_guess_gain_nothing(guest, door, hardware, new_phone, owner, afterwards):
    handles = uart_handles(owner)
    guess = spy_on_codes(guest, afterwards)
    borrower = new_phone(address=owner.address)
    accepted = []

    def pair_without_bonding():
        with contextlib.suppress(*REFUSALS):
            borrower.pair(guess, bonding=False)
            accepted.append(True)

    assert_shut_out(borrower, door, hardware, handles, pair_without_bonding)
    assert not accepted
    assert door.wait_for_entry(f"Refused to pair with {owner.address}.*paired phone").priority <= 4
    borrower.switch_off()
    assert_obeyed(owner, hardware)


@pytest.mark.slow
def test_the_door_takes_pairing_back_from_another_agent(guest, door, hardware, phone, afterwards):
    door.start()
    afterwards("pkill bluetoothctl")
    other = guest.spawn("(sleep 5; echo default-agent; sleep 300) | bluetoothctl --agent KeyboardDisplay")
    wait_for(other.output, "the other agent", lambda seen: "Default agent request successful" in seen)
    pair(guest, phone)
    assert_obeyed(phone, hardware)


@pytest.mark.slow
def test_an_app_that_drops_the_link_when_pairing_starts_pairs_at_its_next_try(guest, door, hardware, new_phone):
    door.start()
    phone = new_phone(private=True)
    with PairingWindow(guest) as window:
        phone.link_up()
        phone.begin_pairing_and_leave(window.code_reader())
        phone.link_up()
        phone.pair(window.code_reader())
        assert window.job.wait() == 0
    phone.disconnect()
    assert_obeyed(phone, hardware)


@pytest.mark.slow
def test_a_phone_that_cached_the_services_outlasts_an_upgrade_and_a_new_service(guest, door, hardware, owner, package):
    assert_obeyed(owner, hardware)
    door.restart_until_on_air(f"dpkg --force-confold -i {guest.share(package)}")
    assert_obeyed(owner, hardware)
    hardware.set(battery=True)
    door.restart_until_on_air("systemctl restart petdoord")
    wait_for(lambda: guest.output("bluetoothctl show"), "the battery service", lambda seen: "0000180f" in seen)
    assert_obeyed(owner, hardware)
