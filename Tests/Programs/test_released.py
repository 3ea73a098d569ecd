"""The two promises: what a release stored opens whole, and what was written against it keeps working.

Each folder in released/ was written by that commit's programs, through Scripts/record-release.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import released
from support.door import Door
from support.mqtt import Broker

RELEASES = Path(__file__).with_name("released")
UTC = {"TZ": "UTC"}
RECORDING = os.environ.get("PETDOOR_RECORD")
each_release = pytest.mark.parametrize("release", [RECORDING] if RECORDING else sorted(os.listdir(RELEASES)))


@each_release
def test_what_it_stored_opens_whole(release, bluez, programs, start_door, tmp_path_factory):
    folder = RELEASES / release
    if RECORDING:
        released.live_and_store(bluez, start_door(released.STORED_CONFIG, UTC), folder)
    then = json.loads((folder / "stored.json").read_text())
    door = Door(programs, tmp_path_factory.mktemp("door"), (folder / "petdoor.conf").read_text(), UTC)
    shutil.copytree(folder / "state", door.state_dir, dirs_exist_ok=True)
    door.start()
    # Once as the release wrote it, and once as today's daemon has written it back.
    for _ in range(2):
        door.wait_for(latch="locked", faults=[])
        now = released.what_is_stored(door)
        fields = then["status"]["pets"][0].keys()
        now["status"]["pets"] = [{field: pet[field] for field in fields} for pet in now["status"]["pets"]]
        assert (now["status"], now["phones"]) == (then["status"], then["phones"])
        today = [json.loads(line) for line in now["events"]]
        for event in map(json.loads, then["events"]):
            assert any(event.items() <= other.items() for other in today), event
        for part in "settings", "trace":
            assert [line for line in then[part] if line not in now[part]] == []
        door.restart()


@each_release
def test_its_flags_commands_keys_frames_fields_and_topics_still_work(release, bluez, programs, start_door, tmp_path):
    now = released.frames(bluez, start_door(released.PETS))
    now |= released.programs_and_socket(programs, start_door(released.PETS + "[bluetooth]\nenabled = no\n"))
    broker = Broker(tmp_path)
    broker.start()
    try:
        now |= released.topics(programs, broker, start_door(broker.config("allow_unlock = yes", released.PETS)))
    finally:
        broker.stop()

    record = RELEASES / release / "interface.json"
    if RECORDING:
        record.write_text(
            json.dumps({part: sorted(set(now[part])) for part in now}, indent=1, ensure_ascii=False) + "\n"
        )
    then = json.loads(record.read_text())
    assert [(part, line) for part in then for line in then[part] if line not in now[part]] == []
