"""What the original iPhone app sends and hears, byte for byte."""

import pytest
from support.door import GUARDED, NO_DELAYS
from support.phone import RX, TX, UART, Phone, lines
from support.waiting import wait_until

OPEN = NO_DELAYS + "[bluetooth]\naccess = open\n"
AWKWARD_NAME = "Żółć;猫猫猫猫猫:🐈🐈🐈🐈"


def keys_as_the_original_app_reads_them(frame: bytes) -> list[str]:
    parts = frame.decode().split(";")  # Half a character would not decode.
    assert all(":" in part for part in parts), f"{frame!r} would crash the app"
    return [part.split(":")[0] for part in parts]


def test_the_door_is_found_by_its_service_and_name(bluez, start_door):
    door = start_door("[bluetooth]\nname = Back door\n")
    Phone(bluez).connect()
    (advertisement,) = bluez.advertisements.values()
    assert advertisement["LocalName"] == "Back door"
    assert advertisement["Type"] == "peripheral"
    assert advertisement["Discoverable"] is True
    assert bluez.adapter["Powered"]
    assert bluez.characteristics[RX].service == bluez.characteristics[TX].service == UART
    assert "write-without-response" in bluez.characteristics[RX].flags
    door.wait_for(faults=[])


def test_the_original_app_is_greeted_locks_reconnects_and_unlocks(bluez, start_door):
    door = start_door(NO_DELAYS + GUARDED)
    door.wait_for(latch="unlocked", temperature=20)
    app = Phone(bluez).connect().subscribe()
    app.wait_for_frame(b"s:1;t:20.00")
    assert app.frames[:2] == [b"m:0", b"s:1;t:20.00"]

    app.write(b"1")
    app.wait_for_frame(b"m:1")
    app.wait_for_frame(b"s:0;t:20.00")
    assert door.status()["mode"] == "locked"

    app.disconnect()
    app.frames.clear()
    app.connect().subscribe()
    app.wait_for_frame(b"s:0;t:20.00")
    assert app.frames[:2] == [b"m:1", b"s:0;t:20.00"]

    app.write(b"0")
    app.wait_for_frame(b"m:0")
    app.wait_for_frame(b"s:1;t:20.00")
    assert door.status()["mode"] == "auto"


def test_frames_follow_the_switch_and_the_temperature_and_repeat(bluez, start_door):
    door = start_door(NO_DELAYS + GUARDED)
    app = Phone(bluez).connect().subscribe()
    door.sim("temperature -5.5")
    app.wait_for_frame(b"s:0;t:-5.50")
    app.frames.clear()
    wait_until(lambda: len(app.frames) >= 2, "the repeat")
    assert app.frames == [b"m:0", b"s:0;t:-5.50"], "a lock by the rules is not a manual lock"


def test_an_unknown_temperature_is_two_dashes(bluez, start_door):
    start_door(GUARDED + "[temperature]\nenabled = no\n")
    Phone(bluez).connect().subscribe().wait_for_frame(b"s:1;t:--")


def test_a_jammed_bolt_is_not_reported_as_locked(bluez, start_door):
    door = start_door(GUARDED)
    door.wait_for(latch="unlocked", temperature=20)
    door.sim("jam")
    app = Phone(bluez).connect()
    app.write(b"1")
    door.wait_for(wanted="locked")
    app.subscribe().wait_for_frame(b"s:1;t:20.00")
    assert app.frames[0] == b"m:1"


@pytest.mark.parametrize("terminal_mtu", [23, 247])
def test_the_original_app_survives_a_terminal_beside_it(bluez, start_door, terminal_mtu):
    door = start_door(OPEN + f"[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 300ms\n[pet {AWKWARD_NAME}]\n")
    app = Phone(bluez).connect().subscribe()
    terminal = Phone(bluez, mtu=terminal_mtu).connect().subscribe()
    for command in ("help", "status", "get", "history", "unlock 10m", "auto", "set light.margin 40"):
        assert terminal.ask(command)[-1].startswith("ok:"), command
    for nonsense in (";", "a;b;;c", ":", "m:1;s:0", "get ;;", "set x;y z", "pet ; out", "🐈" * 30, "x" * 300):
        assert terminal.ask(nonsense)[-1].startswith("error:"), nonsense
    start = len(terminal.frames)
    terminal.send(b"\xff\xfe\xc3;\x00\x1b\n")
    assert terminal.reply(start)[-1].startswith("error:")
    door.sim("out")
    wait_until(lambda: any(frame.startswith(b"alert:") for frame in app.frames), "the alert")
    assert f"pet:{AWKWARD_NAME.replace(';', ',')}" in terminal.ask("pets")

    sent = [frame for uuid, frame in bluez.notifications if uuid == TX]
    assert app.frames == sent, "a frame was cut to fit the app's link"
    for frame in app.frames:
        keys = keys_as_the_original_app_reads_them(frame)
        if {"m", "s", "t"} & set(keys):
            assert frame.strip() in (b"m:0", b"s:1;t:20.00", b"s:1;t:--")
        else:
            assert len(keys) == 1, frame


def test_a_long_reply_is_the_same_on_any_link(bluez, start_door):
    start_door(GUARDED)
    wide = Phone(bluez, mtu=247).connect().subscribe()
    whole = wide.ask("help")
    assert max(map(len, wide.frames)) > 20
    narrow = Phone(bluez).connect().subscribe()
    assert narrow.ask("help") == whole
    assert any(frame.startswith(b"+:") for frame in narrow.frames)
    assert whole[-1].startswith("ok:petdoord ")


def test_line_ends_last_only_while_a_terminal_is_connected(bluez, start_door):
    door = start_door(GUARDED)
    door.wait_for(latch="unlocked", temperature=20)
    app = Phone(bluez).connect().subscribe()
    app.wait_for_frame(b"s:1;t:20.00")
    terminal = Phone(bluez).connect()
    app.frames.clear()
    terminal.send(b"status\n")
    assert "latch:unlocked" in app.reply()
    door.ctl("lock")
    app.wait_for_frame(b"m:1\n")
    assert all(frame.endswith(b"\n") for frame in app.frames)

    terminal.disconnect()
    door.ctl("auto")
    app.wait_for_frame(b"m:0")
    assert "mode:auto" in lines(app.frames)
