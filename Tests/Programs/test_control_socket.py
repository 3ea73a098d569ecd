"""The control socket, and clients that abuse it."""

import contextlib
import fcntl
import json
import os
import socket
import stat

import pytest
from support.waiting import PATIENCE


@pytest.fixture
def door(start_door):
    return start_door("[bluetooth]\nenabled = no\n")


@pytest.fixture
def connect(door):
    with contextlib.ExitStack() as stack:

        def open_one():
            client = stack.enter_context(socket.socket(socket.AF_UNIX))
            client.settimeout(3 * PATIENCE)
            client.connect(str(door.socket))
            return client

        yield open_one


def test_only_the_owner_and_group_may_use_it(door):
    assert stat.S_IMODE(door.socket.stat().st_mode) == 0o660


def test_commands_are_answered_in_order_after_the_client_has_finished_writing(connect):
    client = connect()
    client.sendall(b"lock\n\xff\xfe\nget light.margin")
    client.shutdown(socket.SHUT_WR)
    lines = client.makefile(encoding="utf-8").read().splitlines()
    assert [line for line in lines if line.startswith("exit:")] == ["exit:0", "exit:64", "exit:0"]
    assert "out:30" in lines


def test_a_user_who_writes_and_leaves_at_once_is_obeyed(door, monkeypatch):
    door.directory.chmod(0o711)
    door.socket.chmod(0o666)
    monkeypatch.chdir(door.directory)
    me = os.geteuid()
    for number in range(1, 6):
        # Root needs no look-up, so it would prove nothing.
        os.seteuid(me or 65534)
        try:
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(door.socket.name)
                client.sendall(b"lock\n")
        finally:
            os.seteuid(me)
        door.wait_for_log("Command from user", number)


def test_an_oversized_command_is_refused(door, connect):
    client = connect()
    client.sendall(b"lock " + b" " * 5000)
    assert client.makefile().readline() == "err:the command is longer than 4096 bytes\n"
    assert door.status()["mode"] == "auto"


def test_idle_clients_make_room_for_the_owner_but_not_at_a_watchers_cost(door, connect):
    watch = door.spawn("watch", "--json")
    assert json.loads(watch.stdout.readline())["latch"] == "unlocked"
    idle = [connect() for _ in range(100)]
    door.ctl("lock")
    assert idle[0].makefile().readline() == "err:too many clients\n"
    seen = (json.loads(line) for line in watch.stdout)
    assert next(line for line in seen if line["type"] == "event")["origin"].startswith("user ")
    assert next(line for line in seen if line.get("latch") == "locked")["reason"] == "manual"


def test_a_flood_that_reads_nothing_does_not_hold_up_the_owner(door, connect):
    flood = connect()
    flood.setblocking(False)
    with pytest.raises(BlockingIOError):
        for _ in range(10_000):
            flood.send(b"help\n" * 1000)
    door.ctl("lock")
    door.wait_for(latch="locked")


def test_a_watcher_that_never_reads_is_dropped(door, connect):
    watcher, busy = connect(), connect()
    watcher.sendall(b"watch --json\n")
    answers = busy.makefile()
    for number in range(1000):
        busy.sendall(b"sim light %d\n" % (800 + number % 2 * 100))
        assert answers.readline() == "exit:0\n"
    assert 0 < watcher.makefile("rb").read().count(b"\n") < 1000
    assert door.status()["latch"] == "unlocked"


def test_a_stale_socket_is_left_alone_while_another_daemon_is_taking_it_over(door, programs, tmp_path):
    door.kill()
    stale = door.socket.stat().st_ino
    with open(f"{door.socket}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        paths = ["--config", door.config, "--state-dir", tmp_path, "--socket", door.socket]
        second = programs.run("petdoord", "--simulate", *paths)
    assert second.returncode == 1 and "already listening" in second.stderr and door.socket.stat().st_ino == stale
    door.start()
    with open(f"{door.socket}.lock") as lock, pytest.raises(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
