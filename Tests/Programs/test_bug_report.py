"""`doctor --report` is safe to publish."""

PRIVATE = """
[bluetooth]
name = Elm Road 5
adapter = B8:27:EB:12:34:56
[curfew]
window = sunset to sunrise
latitude = 52.5163
longitude = 13.3777
[temperature]
sensor = 28-0316a2794aff
[rfid]
device = /dev/serial/by-id/usb-FTDI_FT232R_A50285BI-if00-port0
[pet Käthe]
tag = 0F00A1B2C3
[ibeacon]
uuid = 7d3c9a52-1f64-4b0e-9c1a-5e8b2d40f6a7
[mqtt]
host = broker.elm-road.example
user = jsmith
password_file = /home/jsmith/secret
topic = elmroad
"""
SECRETS = [
    "elm",
    "b8:27",
    "52.5",
    "13.3",
    "0316a",
    "a50285",
    "käthe",
    "0f00a1",
    "7d3c9a",
    "jsmith",
    "+05:45",
    "hunter2",
]


def test_a_report_has_settings_and_faults_but_nothing_private(start_door):
    door = start_door(PRIVATE, env={"TZ": "Asia/Kathmandu"})
    door.ctl("set", "light.timeout", "5s")
    door.ctl("set", "curfew.latitude", "52.51")
    door.sim("light fail")
    door.wait_for(faults=lambda faults: "light" in faults)
    report = door.ctl("doctor", "--report")
    for line in ["curfew.window = sunset to sunrise", "light.timeout = 5s (set)", "curfew.latitude = (hidden)"]:
        assert f"  {line}\n" in report
    assert "1, 1 with a tag" in report and "s ago: Fault: light" in report

    door.reload(PRIVATE + "hunter2\npassword = hunter2\n")
    door.wait_for(faults=lambda faults: "config" in faults)
    report += door.ctl("doctor", "--report")
    assert "Pets:     not known" in report and "curfew.window = sunset to sunrise (file)" in report
    assert "FAIL  config\n" in report and "ago: Fault: config\n" in report
    assert [secret for secret in [*SECRETS, str(door.directory)] if secret in report.lower()] == []
