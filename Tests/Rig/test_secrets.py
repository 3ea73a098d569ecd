"""Who can read which secret, after an upgrade from a door that was set up as an earlier manual said."""

from harness.door import CONFIG
from harness.waiting import wait_for

SERVICES = "petdoor-notify petdoor-web petdoor-mqtt"
SETTINGS = {
    "curfew.latitude": "51.4779",
    "notify.url": "http://127.0.0.1:9/secret-topic",
    "notify.heartbeat_url": "http://127.0.0.1:9/secret-pulse",
    "notify.token_file": "/etc/petdoor-notify.token",
    "mqtt.host": "127.0.0.1",
    "mqtt.user": "door",
    "mqtt.password_file": "/etc/petdoor-mqtt.password",
    "web.listen": "8080",
}
PATTERN = "secret-[a-z]*|BEGIN EC PRIVATE KEY|51[.]4779"


def readable_by(guest, user):
    """With the groups that its unit gives it, and without the unit's sandbox."""
    groups = "--clear-groups" if user == "nobody" else "--groups $(getent group petdoor | cut -d: -f3)"
    search = f"grep -RshoE '{PATTERN}' /etc/petdoor* /var/lib/petdoor* /var/lib/private /run/petdoor"
    found = guest.run(f"setpriv --reuid {user} --regid $(id -g {user}) {groups} {search}", check=False)
    return set(found.stdout.splitlines())


def test_an_upgrade_leaves_each_secret_readable_only_by_its_service(guest, door, package, afterwards):
    afterwards(f"systemctl stop {SERVICES}; rm -rf /etc/petdoor-* {CONFIG}.old /var/lib/petdoor-*/*")
    door.configure(SETTINGS)
    guest.run(
        f"""
        echo secret-token | install -m 644 /dev/stdin /etc/petdoor-notify.token
        echo secret-password | install -m 640 -g petdoor /dev/stdin /etc/petdoor-mqtt.password
        chgrp root {CONFIG}; chmod 644 {CONFIG}; cp {CONFIG} {CONFIG}.old
        systemctl start petdoord {SERVICES}
        """
    )
    assert "secret-topic" in readable_by(guest, "nobody") and "secret-password" in readable_by(guest, "petdoor-web")

    assert "Moved notify.url to /etc/petdoor-notify.url" in guest.install(package).stdout

    place = {"51.4779"}
    expected = {
        "nobody": set(),
        "petdoor": place,
        "petdoor-notify": place | {"secret-topic", "secret-pulse", "secret-token"},
        "petdoor-mqtt": place | {"secret-password"},
        "petdoor-web": place | {"BEGIN EC PRIVATE KEY"},
    }
    wait_for(lambda: {user: readable_by(guest, user) for user in expected}, "each its own", expected.__eq__)
    door.wait_for(faults=[], alerts=lambda alerts: len(alerts["via"]) == 2)
    assert "127.0.0.1:9 cannot be connected to" in guest.run("petdoor-notify --test", check=False).stderr
