"""A backup taken under the installed service, and restored on a machine that has never run it."""

import base64

import pytest
from harness.door import CONFIG, STATE
from harness.hardware import DRAWN, THROWN, Pin
from harness.pairing import pair

SETTINGS = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN, "pet Mia.out_alert": "9h"}


@pytest.mark.slow
def test_a_new_card_gets_settings_history_and_phones_but_no_lock(guest, door, hardware, new_phone, package):
    door.start(SETTINGS)
    pair(guest, new_phone(private=True), arguments="Me")
    door.ctl("set", "light.margin", "7")
    door.ctl("lock")
    hardware.wait_for_bolt(THROWN)
    door.ctl("backup", "/root/door.backup")
    assert guest.output("stat -c '%U %a' /root/door.backup").strip() == "root 600"
    as_member = "setpriv --reuid nobody --regid petdoor --clear-groups petdoorctl backup /tmp/stolen"
    assert guest.run(as_member, check=False).status == 1 and not guest.succeeds("test -e /tmp/stolen")
    config = guest.read(CONFIG)
    carried = guest.folder / "door.backup"
    carried.write_bytes(base64.b64decode(guest.output("base64 /root/door.backup")))

    guest.start_afresh(package)
    door.reset()
    door.systemctl("start")
    door.wait_for(faults=[])
    said = door.ctl("restore", guest.share(carried)).stdout

    assert "Me" in said and "pair it again" in said and "was not brought back" in said
    assert guest.output(f"find {STATE} -name 'history.db*' ! -user petdoor") == ""
    for _ in range(2):
        status = door.wait_for(mode="auto", latch="unlocked", faults=[])
        assert [(pet["name"], pet["where"], pet["certain"]) for pet in status["pets"]] == [("Mia", "out", False)]
        assert guest.read(CONFIG) == config and door.ctl("get", "light.margin").stdout == "7\n"
        assert "set light.margin 7" in door.ctl("history").stdout and hardware.bolt == DRAWN
        door.systemctl("restart")
