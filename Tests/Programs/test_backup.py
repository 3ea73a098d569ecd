"""`backup` and `restore`, on one door and onto a fresh one."""

import hashlib
import json
import re

import pytest

PLAIN = "[bluetooth]\nenabled = no\n"
CONFIG = PLAIN + "[flap]\nout_gpio = 23\nin_gpio = 24\n[web]\nlisten = 8080\n[pet Mia]\n[pet Kit]\n"


@pytest.fixture
def backed_up(programs, start_door):
    programs.be_root()
    door = start_door(CONFIG + "[notify]\ntoken_file = /nonexistent/token\nurl = http://127.0.0.1:1/\n")
    for line in "set light.margin 7", "invite Me", "invite Ex", "invite Sitter --guest 1h", "pet Kit indoor", "lock":
        door.ctl(*line.split())
    file = door.directory / "door.backup"
    assert "does not hold /nonexistent/token" in door.ctl("backup", file)
    return door, file


def names(door):
    return [line.split("  ")[2] for line in door.ctl("phones").splitlines()]


def repack(whole, change):
    """With a checksum that is right."""
    header, body = whole.split(b"\n", 1)
    config, state, history = map(int, header.split()[3:])
    parts = change([body[:config], body[config : config + state], body[config + state : config + state + history]])
    packed = b" ".join(header.split()[:3] + [b"%d" % len(part) for part in parts]) + b"\n" + b"".join(parts)
    return packed + hashlib.sha256(packed).hexdigest().encode() + b"\n"


def test_a_fresh_door_gets_settings_phones_and_history_but_no_lock_and_no_belief(backed_up, start_door):
    old, file = backed_up
    assert file.stat().st_mode & 0o777 == 0o600
    new = start_door(PLAIN)
    new.sim("light 40")
    said = new.ctl("restore", file)
    assert re.search(r"Who has access now:\n.*Me\n.*Ex\n.*Sitter  guest until", said)
    assert "/nonexistent/token, which this machine lacks" in said
    for _ in range(2):
        status = new.wait_for(mode="auto", faults=[], latch="unlocked")
        assert [(pet["where"], pet["certain"]) for pet in status["pets"]] == [("out", False)] * 2
        assert [pet["indoor"] is not None and pet["indoor"] is not False for pet in status["pets"]] == [False, True]
        assert new.config.read_text() == old.config.read_text() and new.ctl("get", "light.margin") == "7\n"
        assert set(old.ctl("history", "--json").splitlines()[:8]) <= set(new.ctl("history", "--json").splitlines())
        new.restart()
    assert not [path.name for path in new.state_dir.glob("transfer.[dj]*")]


def test_indoor_orders_come_back_as_they_were(programs, start_door):
    programs.be_root()
    config = CONFIG + "indoor = yes\n"
    old = start_door(config)
    for line in "pet Kit outdoor", "pet Kit indoor", "pet Mia indoor 7d":
        old.ctl(*line.split())
    old.ctl("backup", old.directory / "door.backup")
    for door in old, start_door(config):
        assert "Indoor now: Mia and Kit." in door.ctl("restore", old.directory / "door.backup")
        mia, kit = (line for line in door.ctl("pets").splitlines() if "; indoor" in line)
        assert "until further notice" not in mia and "until further notice" in kit


def test_a_forgotten_phone_stays_forgotten_and_a_restore_can_be_undone(backed_up):
    door, file = backed_up
    for line in "forget Ex", "invite New", "set light.margin 9", "keep-in":
        door.ctl(*line.split())
    door.restart()
    said = door.ctl("restore", file)
    assert "their access has ended: Ex" in said and names(door) == ["Me", "Sitter", "New"]
    assert door.ctl("get", "light.margin") == "7\n" and "invited New" not in door.ctl("history")
    assert door.status()["keep_in"] and door.status()["mode"] == "auto"
    door.ctl("restore", re.search(r"petdoorctl restore (.*)", said)[1])
    assert door.ctl("get", "light.margin") == "9\n" and "invited New" in door.ctl("history")


def test_a_bad_file_changes_nothing(backed_up):
    door, file = backed_up
    whole = file.read_bytes()
    door.ctl("set", "light.margin", "9")
    door.config.write_text(CONFIG + "# edited\n")
    for bad, cause in [
        (b"", "not a backup"),
        ((door.state_dir / "history.db").read_bytes(), "not a backup"),
        (whole[:-2000], "cut off"),
        (whole + b"\n", "added to its end"),
        (whole.replace(b"invited Me", b"invited Mo"), "checksum"),
        (whole.replace(b"backup 1 ", b"backup 2 ", 1), "format version 2"),
        (b"petdoor-backup 1 0 1 1 99999999999\n", "larger than"),
        (repack(whole, lambda parts: [b"[nonsense]", *parts[1:]]), "its config"),
        (repack(whole, lambda parts: [parts[0], json.dumps({"version": 9}).encode(), parts[2]]), "format version 9"),
        (repack(whole, lambda parts: [*parts[:2], parts[2][:1024] + bytes(len(parts[2]) - 1024)]), "its history"),
    ]:
        file.write_bytes(bad)
        result = door.run("restore", file)
        assert result.returncode == 1 and cause in result.stderr and "Nothing was changed" in result.stderr, cause
    assert door.config.read_text().endswith("# edited\n") and door.ctl("get", "light.margin") == "9\n"
    assert "set light.margin 9" in door.ctl("history") and door.status()["faults"] == []
    assert not list(door.state_dir.glob("before-restore-*")) + list(door.state_dir.glob("*damaged*"))


def test_a_backup_replaces_only_a_backup_and_holds_a_config_that_works(backed_up):
    door, file = backed_up
    assert "is not a backup" in door.run("backup", door.config).stderr and door.config.read_text().startswith(CONFIG)
    door.config.write_text("[nonsense]\n")
    file.chmod(0o644)
    assert "last good config" in door.ctl("backup", file) and file.stat().st_mode & 0o777 == 0o600
    door.ctl("restore", file)
    assert door.config.read_text().startswith(CONFIG)


def test_a_running_door_keeps_what_it_knows_of_its_pets(backed_up):
    door, file = backed_up
    door.ctl("keep-in")
    door.wait_for(latch="locked")
    door.ctl("restore", file)
    status = door.status()
    assert (status["latch"], status["reason"], status["open_alerts"]) == ("locked", "keep-in", [])
    assert [(pet["where"], pet["certain"]) for pet in status["pets"]] == [("home", True)] * 2


def test_a_calibrated_card_keeps_its_angles_and_another_time_zone_is_named(programs, start_door, tmp_path):
    programs.be_root()
    old = start_door(PLAIN + "[latch]\nlocked_angle = 170 # measured\nmax_pulse = 2000\n", {"TZ": "America/Chicago"})
    old.ctl("backup", tmp_path / "door.backup")
    assert "time zone" not in old.ctl("restore", tmp_path / "door.backup")
    new = start_door(PLAIN + "[latch]\nlocked_angle = 120\nunlocked_angle = 20\n", {"TZ": "Europe/London"})
    said = new.ctl("restore", tmp_path / "door.backup")
    assert "locked_angle is 120, not 170" in said and re.search("Europe/London.*set-timezone America/Chicago", said)
    kept = [new.ctl("get", f"latch.{key}").strip() for key in ("locked_angle", "unlocked_angle", "max_pulse")]
    assert kept[:2] == ["120", "20"] and kept[2].startswith("2400")
