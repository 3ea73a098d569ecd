"""The command language over the UART, as terminal apps send it."""

import re

import pytest
from harness.hardware import DRAWN, THROWN
from harness.pairing import pair

OPEN = {"bluetooth.access": "open"}


def assert_safe_for_the_original_app(frames):
    assert frames
    for frame in frames:
        assert len(frame) <= 20 and all(":" in part for part in frame.decode().split(";")), frame


def test_each_apps_way_of_sending_is_understood(guest, door, hardware, phone):
    door.start()
    pair(guest, phone)
    phone.connect()
    for writes, with_response in (
        ([b"status"], False),
        ([b"STATUS"], True),
        ([b"status\n"], False),
        ([b"status\r\n"], True),
        ([b"sta", b"tus\r"], False),
    ):
        reply = phone.ask(*writes, with_response=with_response)
        assert reply[:3] == ["latch:unlocked", "mode:auto", "reason:clear"] and reply[-1] == "ok:status"

    assert phone.ask(b"set light.threshold ", b"950\n")[-1].startswith("ok:")
    hardware.wait_for_bolt(THROWN)
    assert phone.ask(b"get light.threshold\n") == ["value:950", "from:set", "ok:light.threshold"]
    assert phone.ask(b"unlock 10m\n")[-1].startswith("ok:")
    hardware.wait_for_bolt(DRAWN)
    assert phone.ask(b"set latch.retries 0\n")[-1].startswith("error:")
    assert_safe_for_the_original_app(phone.frames)


def test_the_original_app_beside_a_terminal_gets_only_whole_frames(door, hardware, new_phone):
    door.start(OPEN)
    app, terminal = new_phone(), new_phone()
    app.connect(mtu=23)
    terminal.connect(mtu=247)
    help_text = terminal.ask(b"help\n")
    assert all(re.search(rf"\b{word}\b", " ".join(help_text)) for word in ("status", "unlock", "history", "reset"))
    assert re.fullmatch(r"ok:petdoord \d+\.\d+\.\d+", help_text[-1])
    for command in b"status\n", b"no; such\n", b"\xff\xfe\n", "pet Zoë;; home\n".encode():
        terminal.ask(command)
    app.write(b"1")
    app.wait_for_frame(r"s:0;t:20\.00")
    # BlueZ would have cut a long frame short for the app alone.
    assert [line for line in app.lines() if line.startswith("help:")] == help_text[:-1]
    assert_safe_for_the_original_app(app.frames)

    terminal.disconnect()
    app.frames.clear()
    app.write(b"0")
    app.wait_for_frame(r"s:1;t:20\.00")
    assert b"s:1;t:20.00" in app.frames


@pytest.mark.slow
def test_a_flood_is_refused_and_the_door_goes_on(door, hardware, phone):
    door.start(OPEN)
    phone.connect()
    for _ in range(150):
        phone.write(b"lock\nunlock\n")
    phone.wait_for_frame("error:.*")
    door.ctl("status")
    assert len(door.journal(kind="command")) <= 110
    assert_safe_for_the_original_app(phone.frames)
