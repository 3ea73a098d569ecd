"""From a fresh guest to a working door, with no command but setup and no file edited by hand."""

import re

import pytest
from harness.door import CONFIG
from harness.hardware import Pin, Wire
from harness.questions import Questions
from harness.reader import fdx_b
from harness.waiting import wait_for
from test_reach import COMMAND, RECEIVER

CHIP = "985123456789012"


def answer(session, *dialogue):
    for prompt, typed in dialogue:
        session.answer(prompt, typed)


def push(session, hardware, prompt, pin):
    """These switches go to 3.3 V, and each is on the pin that the other usually has."""
    session.pass_by(prompt)
    hardware.set(**{f"wire{pin}": Wire.TO_SUPPLY})
    session.pass_by("Let it go")
    hardware.open_switch(pin)


@pytest.mark.last
def test_setup_leads_to_a_named_pet_an_alert_and_a_page(guest, door, hardware, package, request):
    guest.start_afresh(package)
    guest.is_suspect = True
    # The guest is no Pi, so it is given a Pi's boot file, and its buses come on as if that had been read.
    guest.run(
        "mkdir -p /boot/firmware; echo '[all]' >/boot/firmware/config.txt; timedatectl set-timezone Europe/Berlin"
    )
    hardware.set(spi=False, w1=False, pwm=False)
    session = Questions(guest, "setup")
    answer(session, ("a number", "1"), ("a number", ""), ("reed switch", ""), ("light sensor", ""), ("thermometer", ""))
    answer(session, ("on the flap", "y"), ("A reader", "y"), ("motion", ""), ("indoors", ""), ("status light", ""))
    answer(session, ("Bluetooth", ""), ("Make these changes", ""), ("Reboot now", "n"))
    assert session.job.wait() == 0
    assert "dtparam=spi=on" in guest.read("/boot/firmware/config.txt")
    hardware.set(spi=True, w1=True, pwm=True)
    guest.reboot()

    reader = request.getfixturevalue("reader")
    receiver = guest.spawn(RECEIVER)
    session = Questions(guest, "setup")
    answer(session, ("earlier answers", ""), ("go to 90", "180"), ("is locked", ""), ("go to 90", "65"))
    answer(session, ("is unlocked:", ""), ("Light: 900", ""), ("dusk now", ""), ("in °F", ""), ("press Enter", ""))
    push(session, hardware, "outward", Pin.FLAP_IN)
    session.answer("hangs still again")
    push(session, hardware, "inward", Pin.FLAP_OUT)
    session.pass_by("Hold a pet's tag")
    reader.send(fdx_b(CHIP))
    answer(session, ("Whose tag", "Mia"), ("another pet", ""), ("no more", ""), ("a number", "2"), ("[52.5 13.37]", ""))
    answer(session, ("Start the door", ""), ("an alert", ""), ("ntfy.sh", "http://127.0.0.1:8081"), ("subscribed", ""))
    answer(session, ("arrived", ""), ("Pair a phone", ""), ("Serve the door's page", ""), ("[Me]", ""))
    session.pass_by("as an owner")
    shown = session.job.output()
    assert session.job.wait() == 0 and "FAIL" not in shown, shown
    assert [door.ctl("get", f"flap.{key}").stdout.strip() for key in ("out_gpio", "active")] == ["24", "high"]
    assert guest.output("stat -c %G:%a /etc/petdoor-notify.url") == "petdoor-notify:640"
    assert not guest.succeeds(f"test -e {CONFIG}.setup")
    assert guest.output("systemctl is-enabled petdoord petdoor-notify petdoor-web").split() == ["enabled"] * 3

    token = re.search(r"https://\S+#(\w+)", shown)[1]
    assert guest.output(f"{COMMAND} {token} keep-in").strip() == "200"
    reader.send(fdx_b(CHIP))
    wait_for(receiver.output, "the alert", lambda text: "Mia is still outside" in text)

    # Another pet's tag is now read by the running door.
    session = Questions(guest, "setup")
    for prompt in "number,number,reed,light sensor,thermometer,flap,A reader,motion,indoors,status light,Blue".split(
        ","
    ):
        session.answer(prompt)
    session.answer("another pet", "y")
    session.pass_by("Hold the pet's tag")
    reader.send(fdx_b("985123456789013"))
    session.answer("Whose tag", "Tom")
    door.wait_for(pets=lambda pets: [pet["name"] for pet in pets if pet["has_tag"]] == ["Mia", "Tom"])
    session.job.kill()
