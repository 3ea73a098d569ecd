"""The two promises: what a release stored opens whole, and what was written against it keeps working.

Each folder in released/ was written by that commit's programs, through Scripts/record-release.
"""

import csv
import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from support import released, released_house
from support.door import GUARDED, Door
from support.mqtt import Broker
from support.receivers import Webhook
from support.waiting import wait_until

RELEASES = Path(__file__).with_name("released")
UTC = {"TZ": "UTC"}
# What CHANGELOG.md says has changed, with the step that an upgrade needs.
CHANGED = {"bluetooth.access = guarded (default)", "unlock 90 exit:0"}
RECORDING = os.environ.get("PETDOOR_RECORD")


def each_release_with(part):
    """An early release lacks the parts that came after it."""
    names = [RECORDING] if RECORDING else sorted(path.parent.name for path in RELEASES.glob(f"*/{part}"))
    assert names, f"no release has {part}"
    return pytest.mark.parametrize("release", names)


def read(path):
    return json.loads(path.read_text())


def missing(then, now):
    """The objects of `then` that `now` lacks. Today's may have more fields."""
    return [old for old in then if not any(old.items() <= new.items() for new in now)]


def as_far_as(then, now):
    """`now` without the fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], now[name]) for name in then if name in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def facts(row):
    """A row of a trace. A recorded state is converted when it is opened, so it is compared by what it says."""
    time, *_, event = next(csv.reader([row]))
    if not event.startswith("state "):
        return row
    state = json.loads(event.removeprefix("state "))
    door = state["door"]
    return {
        "time": time,
        "readings": [state.get(name) for name in ("time", "sensors", "light", "celsius")],
        "roster": state.get("pets") or door["roster"],
        "pets": [[pet[name] for name in ("name", "place", "isCertain", "since")] for pet in door["pets"]],
        "indoor": [[pet["name"], pet.get("period")] for pet in door.get("indoor", [])],
        "rules": [door.get(name) for name in ("manual", "keepIn", "decision", "conditions", "bolt")],
    }


def assert_nothing_is_lost(then, now):
    assert now["phones"] == then["phones"]
    assert missing(map(json.loads, then["events"]), list(map(json.loads, now["events"]))) == []
    assert [line for line in then["settings"] if line not in {*now["settings"], *CHANGED}] == []
    rows = list(map(facts, now["trace"]))
    assert [row for row in map(facts, then["trace"]) if row not in rows] == []


def assert_opens_whole(door, then):
    door.wait_for(latch="locked", faults=[])
    now = released.what_is_stored(door)
    assert as_far_as(then["status"], now["status"]) == then["status"]
    assert_nothing_is_lost(then, now)


def assert_rights(door, tokens):
    """The owner's phone may change a setting, and the guest's may only look."""
    for name, may_set in ("Owner", True), ("Sitter", False):
        log_in = f"via token {tokens[name]}"
        assert released.ask_socket(door, log_in, "status") == "exit:0"
        assert (released.ask_socket(door, log_in, "set light.margin 7") == "exit:0") == may_set


@pytest.fixture
def hook():
    with closing(Webhook()) as server:
        yield server


@pytest.fixture
def open_stored(programs, tmp_path_factory):
    """`open_stored(folder)` starts a door on a copy of that folder's state, and its config unless another is given."""

    def start(folder, config=None):
        door = Door(programs, tmp_path_factory.mktemp("door"), config or (folder / "petdoor.conf").read_text(), UTC)
        shutil.copytree(folder / "state", door.state_dir, dirs_exist_ok=True)
        door.start()
        return door

    return start


@pytest.fixture
def house(release, programs, start_door):
    """The folder of the door with house rules. Only root may back it up or restore it."""
    programs.be_root()
    folder = RELEASES / release / "house"
    if RECORDING and not folder.exists():
        with closing(Webhook()) as hook:
            door = start_door(released_house.CONFIG + released_house.notify_section(hook), UTC)
            released_house.live_and_store(programs, door, hook, folder)
    return folder


@each_release_with("state")
def test_what_it_stored_opens_whole(release, bluez, start_door, open_stored):
    folder = RELEASES / release
    if RECORDING:
        released.live_and_store(bluez, start_door(released.STORED_CONFIG, UTC), folder)
    door = open_stored(folder)
    # Once as the release wrote it, and once as today's daemon has written it back.
    for _ in range(2):
        assert_opens_whole(door, read(folder / "stored.json"))
        door.restart()


@each_release_with("house")
def test_its_house_rules_invitations_and_unread_tag_open_whole(house, open_stored):
    tokens = read(house / "tokens.json")
    door = open_stored(house)
    for _ in range(2):
        assert_opens_whole(door, read(house / "stored.json"))
        assert released_house.pets_with_unread_tags(door) == ["Tom"]
        assert_rights(door, tokens)
        assert released.ask_socket(door, f"via token {tokens['Former']}") != "exit:0"
        door.restart()


@each_release_with("house")
def test_the_silence_that_it_counted_still_counts(house, open_stored):
    door = open_stored(house)
    door.wait_for(latch="locked", faults=[])
    # Nothing is counted behind a lock by hand, so only the stored counts can reach these limits.
    for section in "flap", "rfid", "outside":
        door.ctl("set", f"{section}.max_silence", "200ms")
    door.wait_for(faults=lambda faults: {"flap", "inside-reader", "outside"} <= set(faults))


@each_release_with("house")
def test_its_backup_restores_onto_a_new_card(house, start_door):
    then = read(house / "in-backup.json")
    door = start_door("[bluetooth]\nenabled = no\n", UTC)
    door.ctl("restore", house / "door.backup")
    for _ in range(2):
        status = door.wait_for(mode="auto", keep_in=None, faults=[])
        assert door.config.read_text() == (house / "petdoor.conf").read_text()
        indoor = [{"name": pet["name"], "indoor": pet["indoor"]} for pet in then["status"]["pets"]]
        assert as_far_as(indoor, status["pets"]) == indoor
        assert_nothing_is_lost(then, released.what_is_stored(door))
        assert_rights(door, read(house / "tokens.json"))
        door.restart()


@each_release_with("house")
def test_a_phone_that_it_forgot_does_not_come_back_with_its_backup(house, open_stored):
    door = open_stored(house)
    assert "Former" in door.ctl("restore", house / "door.backup")
    assert door.ctl("phones").splitlines() == read(house / "stored.json")["phones"]


@each_release_with("house")
def test_the_alerts_in_its_backlog_and_outbox_are_delivered_once(house, programs, open_stored, hook):
    # The receiver in the stored config is long gone, so this test's own takes its place.
    config = (house / "petdoor.conf").read_text().partition("[notify]")[0] + released_house.notify_section(hook)
    door = open_stored(house, config)
    (door.directory / "notify").mkdir()
    shutil.copy(house / "backlog.json", door.directory / "notify")
    released_house.start_notifier(programs, door)
    alerts = read(house / "alerts.json")
    then = alerts["backlog"] + alerts["outbox"]
    door.sim("tag 0000000003")
    wait_until(lambda: "0000000003" in str(hook.events()), "a new alert, which comes after those that waited")
    # An old door has more to tell, such as a pet that has been out for years.
    now = [event for event in released_house.delivered(hook) if missing(then, [event]) != then]
    # The most urgent go first.
    assert len(now) == len(then) and not missing(then, now)


@each_release_with("replay")
def test_its_trace_replays_to_the_same_decisions(release, programs, start_door):
    folder = RELEASES / release / "replay"
    if RECORDING:
        released_house.live_and_trace(programs, start_door(released_house.CONFIG, UTC), folder)
    assert released_house.replay(programs, folder) == (folder / "decisions.csv").read_text()


@each_release_with("interface.json")
def test_its_flags_commands_keys_frames_fields_and_topics_still_work(release, bluez, programs, start_door, tmp_path):
    now = released.frames(bluez, start_door(released.PETS + GUARDED))
    now |= released.programs_and_socket(programs, start_door(released.PETS + "[bluetooth]\nenabled = no\n"))
    now |= released.house_rules(start_door(released_house.CONFIG))
    broker = Broker(tmp_path)
    broker.start()
    try:
        now |= released.topics(programs, broker, start_door(broker.config("allow_unlock = yes", released.PETS)))
    finally:
        broker.stop()

    record = RELEASES / release / "interface.json"
    if RECORDING:
        released.write_json(record, {part: sorted(set(now[part])) for part in now})
    then = read(record)
    assert [(part, line) for part in then for line in then[part] if line not in {*now[part], *CHANGED}] == []
