"""The Pi's own health: its supply, its watchdog and its Wi-Fi."""

import pytest
from harness.hardware import DRAWN, THROWN

pytestmark = pytest.mark.slow

# It stands in for NetworkManager, which has given up on one of two adapters.
NMCLI = """#!/bin/sh
case "$*" in
  --terse*) printf 'eth0:ethernet:disconnected\\nwlan0:wifi:disconnected\\nwlan1:wifi:connected\\n' ;;
  *) echo "asked for: $*"; exit 4 ;;
esac
"""


def test_a_short_dip_of_the_supply_is_seen_and_a_long_one_is_an_alert(guest, door, hardware):
    door.start()
    guest.write("/sys/kernel/debug/petdoor_rig", "under_voltage=1,wait=2000,under_voltage=0")
    door.wait_for_entry("under-voltage", kind="fault", fault="power")
    assert door.wait_for(faults=[])["open_alerts"] == []
    hardware.set(under_voltage=True)
    door.wait_for(open_alerts=lambda alerts: [alert["fault"] for alert in alerts] == ["power"])
    assert "under-voltage" in door.ctl("doctor", check=False).stdout
    hardware.set(under_voltage=False)
    door.wait_for(faults=[])


def test_a_frozen_kernel_comes_back_by_the_watchdog_that_doctor_armed(guest, door, hardware, request):
    request.addfinalizer(lambda: vars(guest).update(has_watchdog=False, is_suspect=True))
    guest.has_watchdog = True
    # An earlier test's `doctor --fix` may have armed it.
    guest.run("rm -f /etc/systemd/system.conf.d/zz-petdoor.conf")
    guest.reboot()
    hardware.set(light=100)
    door.start(latch="locked", reason="dark")
    door.systemctl("enable --no-reload")
    assert "is not armed" in door.ctl("doctor", check=False).stdout
    guest.run("echo y | petdoorctl doctor --fix", check=False)
    assert "restarts the Pi if it freezes" in door.ctl("doctor", check=False).stdout

    guest.freeze_until_reset(timeout=60)

    door.wait_for(latch="locked", reason="dark", faults=[])
    assert hardware.bolt == THROWN and guest.output("cat /sys/class/watchdog/*/state").split().count("active") == 1
    hardware.set(light=900)
    hardware.wait_for_bolt(DRAWN)


def test_wifi_that_was_given_up_on_is_asked_to_connect_and_nothing_is_restarted(guest, door, afterwards):
    afterwards("rm /usr/bin/nmcli")
    guest.write("/usr/bin/nmcli", NMCLI)
    door.start()
    daemon = door.unit("MainPID")
    guest.run("chmod +x /usr/bin/nmcli; systemctl start petdoor-reconnect.service; journalctl --sync")
    asked = guest.output("journalctl -b -o cat --grep '^asked for' _TRANSPORT=stdout")
    assert asked == "asked for: device connect wlan0" and door.unit("MainPID") == daemon
