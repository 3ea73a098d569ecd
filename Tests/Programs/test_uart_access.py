"""Who may do what, before and after the first pairing."""

import subprocess

import pytest
from support.door import GUARDED, NO_DELAYS
from support.phone import Phone, Refused
from support.waiting import PATIENCE, wait_until

FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
PETS = FLAP + "[rfid]\ndevice = /dev/serial0\n[pet Mia]\ntag = 0F00000001\n"


def access(level: str) -> str:
    return f"[bluetooth]\naccess = {level}\n"


def assert_shut_out(bluez, door, phone: Phone) -> None:
    phone.connect()
    with pytest.raises(Refused):
        phone.subscribe()
    phone.write(b"1")
    bluez.run(bluez.catch_up())
    assert door.status()["mode"] == "auto"


def assert_obeyed(door, phone: Phone) -> None:
    assert phone.ask("unlock 10m")[-1].startswith("ok:")
    assert door.status()["mode"] == "unlocked"
    assert phone.ask("auto")[-1].startswith("ok:")


def test_before_pairing_a_guarded_door_takes_only_digits_status_and_help(bluez, start_door):
    door = start_door(GUARDED)
    phone = Phone(bluez).connect().subscribe()
    assert phone.ask("status")[-1] == "ok:status" and "petdoorctl pair" in door.ctl("status")
    assert phone.ask("help")[-1].startswith("ok:")
    for command in ("lock", "unlock", "auto", "get", "set light.margin 5", "reset light.margin", "pets", "history"):
        (refusal,) = phone.ask(command)
        assert refusal.startswith("error:") and "pair" in refusal, command
    assert door.status()["mode"] == "auto"
    phone.write(b"1")
    door.wait_for(mode="locked", access="anyone")
    assert "petdoorctl pair" in door.log


def test_a_phone_that_is_not_paired_hears_no_name_tag_or_alert_from_a_guarded_door(bluez, start_door):
    door = start_door(GUARDED + PETS)
    phone = Phone(bluez).connect().subscribe()
    door.sim("out")
    door.wait_for_log("Mia went out")
    door.sim("tag 0F00000099")
    phone.write(b"1")
    door.wait_for(open_alerts=bool, latch="locked")
    phone.ask("status")
    heard = b"".join(phone.frames).decode().replace("\n", "").replace("+:", "")
    assert "m:1" in heard and not any(word in heard for word in ("Mia", "0F00", "alert"))


def assert_only_told_how_to_pair(bluez, door) -> None:
    wait_until(lambda: bluez.characteristics and not bluez.demands_pairing(), "the UART that explains")
    stranger = Phone(bluez).connect().subscribe()
    stranger.subscribe("2a6e")
    stranger.write(b"1")
    door.sim("temperature -5")
    assert stranger.ask("status")[-1] == "error:not paired"
    assert door.wait_for(latch="locked")["mode"] == "auto"
    bluez.run(bluez.catch_up())
    heard = {frame for frames in stranger.received.values() for frame in frames}
    assert heard == {b"run:petdoorctl pair\n", b"error:not paired\n"}


def test_by_default_a_phone_is_told_how_to_pair_and_nothing_else(bluez, start_door):
    door = start_door(NO_DELAYS)
    assert_only_told_how_to_pair(bluez, door)
    for text in door.ctl("status"), door.run("doctor").stdout, door.log:
        assert "sudo petdoorctl pair NAME" in text


def test_nothing_is_sent_while_no_paired_phone_is_connected(bluez, start_door):
    """Whatever is on its way through BlueZ goes to any device that connects with that phone's address."""
    door = start_door(NO_DELAYS)
    owner = Phone(bluez)
    owner.pair(door)
    owner.subscribe().wait_for_frame(b"m:0")
    owner.disconnect()
    door.ctl("status")
    bluez.run(bluez.catch_up())
    bluez.notifications.clear()
    door.ctl("lock")
    door.wait_for(latch="locked")
    bluez.run(bluez.catch_up())
    assert bluez.notifications == []


@pytest.mark.parametrize("level", ["guarded", "paired"])
def test_after_pairing_only_that_phone_counts(bluez, start_door, level):
    door = start_door(access(level))
    owner = Phone(bluez, "Kitchen phone")
    owner.pair(door)
    assert owner.device.address in door.ctl("phones")
    assert door.status()["access"] == "paired"
    wait_until(lambda: not bluez.adapter["Pairable"], "the window to close")
    assert_obeyed(door, owner.subscribe())
    assert_shut_out(bluez, door, Phone(bluez))

    owner.disconnect()
    owner.has_key = False  # The right address is not enough.
    assert_shut_out(bluez, door, owner)


def test_an_open_door_stays_open_after_a_pairing(bluez, start_door):
    door = start_door(access("open"))
    Phone(bluez).pair(door)
    wait_until(lambda: not bluez.demands_pairing(), "the window to close")
    assert_obeyed(door, Phone(bluez).connect().subscribe())


def test_a_device_bonded_with_the_pi_for_another_purpose_does_not_count(bluez, start_door):
    keyboard = Phone(bluez, "Keyboard")
    bluez.run(bluez.connect(keyboard.device))
    keyboard.finish_pairing()
    keyboard.disconnect()
    door = start_door(access("paired"))
    Phone(bluez).pair(door)
    keyboard.connect().write(b"1", response=True)
    keyboard.wait_until_dropped()
    assert door.status()["mode"] == "auto"


def test_pairing_needs_a_window_and_a_code(bluez, start_door):
    door = start_door()
    phone = Phone(bluez).connect()
    wait_until(lambda: bluez.agent and not bluez.adapter["Pairable"], "the adapter to refuse bonding")

    door.spawn("pair")
    wait_until(lambda: bluez.adapter["Pairable"] and bluez.demands_pairing(), "the window")
    with pytest.raises(Refused):
        phone.connect().begin_pairing(passkey=None)
    assert phone.device.address not in door.ctl("phones")


def borrow_address(bluez, door) -> Phone:
    """Pairs a phone that subscribes and leaves. Returns it connected without its key, as a borrower would be."""
    phone = Phone(bluez)
    phone.pair(door)
    phone.subscribe().disconnect()
    wait_until(lambda: not bluez.adapter["Pairable"], "the window to close")
    phone.has_key = False
    return phone.connect()


def test_outside_a_window_there_is_no_code_to_guess_and_tries_are_reported(bluez, start_door):
    door = start_door()
    borrower = borrow_address(bluez, door)
    for _ in range(50):
        with pytest.raises(Refused):
            borrower.connect().begin_pairing(123_456, bonding=False)
    borrower.wait_until_dropped()
    assert door.log.count(f"Refused to pair with {borrower.device.address}, the address of a paired phone") == 3

    borrower.has_key = True
    assert_obeyed(door, borrower.connect())


def test_a_link_that_was_refused_gains_nothing_even_if_its_pairing_succeeds(bluez, start_door):
    door = start_door()
    door.wait_for(latch="unlocked")
    borrower = borrow_address(bluez, door)
    bluez.run(bluez.show_passkey(borrower.device, 123_456))
    bluez.run(bluez.catch_up())
    borrower.frames.clear()
    borrower.device.authenticated = True
    borrower.write(b"unlock\n")
    borrower.write(b"1")
    door.sim("temperature 7")
    borrower.wait_until_dropped()
    assert door.status()["mode"] == "auto" and borrower.frames == []


def test_a_refused_link_only_delays_what_a_paired_phone_is_told(bluez, start_door):
    door = start_door()
    owner, stranger = Phone(bluez), Phone(bluez)
    owner.pair(door)
    owner.subscribe()
    with pytest.raises(Refused):
        stranger.connect().begin_pairing(None, bonding=False)
    assert owner.ask("status")[-1] == "ok:status" and not stranger.connected


def test_a_window_closes_after_five_codes(bluez, start_door):
    door = start_door()
    window = door.spawn("pair", stderr=subprocess.PIPE)
    assert "Within two minutes" in window.stdout.readline()
    for code in range(6):
        Phone(bluez).connect().begin_pairing(code)
    assert window.wait(PATIENCE) == 1
    assert window.stdout.read().count("Code: ") == 5 and "someone is guessing" in window.stderr.read()


def test_a_window_takes_pairing_back_from_another_agent(bluez, start_door):
    door = start_door()
    Phone(bluez).connect().disconnect()
    bluez.is_default_agent = False
    assert "Within two minutes" in door.spawn("pair").stdout.readline()
    assert bluez.is_default_agent and bluez.agent_capability == "DisplayOnly"


def test_a_connection_takes_pairing_back_from_another_agent(bluez, start_door):
    start_door().wait_for(service=lambda service: service["advertising"])
    bluez.is_default_agent = False
    Phone(bluez).connect()
    wait_until(lambda: bluez.is_default_agent, "the door's agent")


def test_a_code_that_is_typed_after_the_window_has_closed_gains_nothing(bluez, start_door):
    door = start_door()
    other = Phone(bluez)  # A door with no phone at all lets a stranger stay, to say how to pair.
    other.pair(door)
    other.disconnect()
    phone = borrow_address(bluez, door)
    window = door.spawn("pair")
    assert "Within two minutes" in window.stdout.readline()
    phone.begin_pairing(1)
    phone.wait_until_dropped()
    assert "Refused to pair" not in door.log and phone.device.address not in door.ctl("phones")

    phone.connect().begin_pairing(2)
    assert "Code: 000002\n" in iter(window.stdout.readline, "")
    window.kill()
    door.wait_for_log("The pairing window has closed: cancelled")
    phone.wait_until_dropped()
    bluez.run(bluez.connect(phone.device))
    phone.finish_pairing()
    phone.write(b"unlock\n")
    phone.wait_until_dropped()
    assert door.status()["mode"] == "auto"


def test_a_paired_phone_is_greeted_on_return_and_after_a_restart(bluez, start_door):
    door = start_door()
    door.wait_for(latch="unlocked", temperature=20)
    owner = Phone(bluez)
    owner.pair(door)
    owner.subscribe().wait_for_frame(b"m:0")
    owner.disconnect()
    owner.frames.clear()
    owner.connect()  # BlueZ kept its subscription, so the daemon hears of no new one.
    wait_until(lambda: owner.frames.count(b"m:0") >= 2, "the repeated greeting", timeout=8)
    assert owner.frames[:2] == [b"m:0", b"s:1;t:20.00"]

    owner.disconnect()
    door.restart()
    assert_obeyed(door, owner.connect().subscribe())


@pytest.mark.parametrize("loss", ["forget", "state file"])
def test_losing_the_last_phone_does_not_open_the_door(bluez, start_door, loss):
    door = start_door(NO_DELAYS + GUARDED)
    owner = Phone(bluez)
    owner.pair(door)
    if loss == "forget":
        door.ctl("forget", "all")
        owner.wait_until_dropped()
    else:
        owner.disconnect()
        door.kill()
        (door.state_dir / "state.json").unlink()
        door.start()
    owner.connect().write(b"1")
    assert_only_told_how_to_pair(bluez, door)
    assert door.status()["access"] == "paired"
