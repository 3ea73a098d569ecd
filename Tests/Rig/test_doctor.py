"""doctor names each fault that the rig can plant, and the commands it prints mend it. calibrate on real drivers."""

import re
import time
from dataclasses import dataclass, field

import pytest
from harness.door import CONFIG
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, UNLOCK_PULSE_US, Adc, Pin, Probe
from harness.questions import Questions
from harness.waiting import wait_for

slow = pytest.mark.slow
BOOT = "/boot/firmware/config.txt"
MAIN_CONF = "/etc/bluetooth/main.conf"
OVERLAYS = {"SPI": "dtparam=spi=on", "1-Wire": "dtoverlay=w1-gpio,gpiopin=4", "PWM": "dtoverlay=pwm,pin=12,func=4"}
MIDDLE_PULSE_US = 1472


@dataclass
class Finding:
    level: str
    text: str
    commands: list[str] = field(default_factory=list)


class Doctor:
    def __init__(self, guest):
        self._guest = guest

    def examine(self, *failing, prefix=""):
        """Checks that just these subjects fail, and returns the findings by subject."""
        __tracebackhide__ = True
        result = self._guest.run(f"{prefix} petdoorctl doctor", check=False)
        findings = {}
        for line in result.stdout.partition("\n\n")[0].splitlines():
            level, subject, text = line[:6].strip(), line[6:19].strip(), line[19:]
            if subject:
                last = findings.setdefault(subject, Finding(level, ""))
            if text.startswith("$ "):
                last.commands.append(text[2:])
            else:
                last.text += text + "\n"
        failed = {subject for subject, finding in findings.items() if finding.level == "FAIL"}
        assert (failed, result.status) == (set(failing), int(bool(failing))), result.stdout + result.stderr
        return findings

    def obey(self, finding):
        """The guest has no sudo, and needs none."""
        assert finding.commands
        for command in finding.commands:
            self._guest.run(command.replace("sudo ", ""))


@pytest.fixture
def doctor(guest, door):
    door.configure()
    guest.run("udevadm settle")
    return Doctor(guest)


@pytest.fixture(params=["stopped", pytest.param("running", marks=slow)])
def running(request, door, doctor):
    if request.param == "running":
        door.start()
    return request.param == "running"


@pytest.fixture
def boot_file(guest, afterwards):
    """Ends inside another model's section, with no line end."""
    text = "# Mine\n#dtparam=spi=on\n[cm4]\ndtparam=spi=on"
    guest.run(f"mkdir -p /boot/firmware; cp {MAIN_CONF} /run/main.conf")
    afterwards(
        f"rm -r /boot/firmware {MAIN_CONF}.petdoor-*; cmp -s /run/main.conf {MAIN_CONF} || "
        f"{{ mv /run/main.conf {MAIN_CONF}; systemctl restart bluetooth; }}"
    )
    guest.write(BOOT, text)
    return text


def test_a_sound_door_passes(doctor, door, running):
    found = doctor.examine()
    assert (found["light"].text, found["temperature"].text) == ("reads 900\n", "reads 20 °C\n")
    assert "can shut one out" in found["safety"].text
    assert found["advertising"].level == ("ok" if running else "skip")
    if running:
        doctor.obey(found["petdoord"])
        assert door.unit("UnitFileState") == "enabled"


def test_fix_shows_asks_keeps_a_backup_and_changes_nothing_twice(guest, hardware, doctor, running, boot_file):
    hardware.set(spi=False, w1=False, pwm=False)
    main_conf = guest.read(MAIN_CONF)
    found = doctor.examine(*OVERLAYS)
    assert all(f"Add {line} under [all] in {BOOT}" in found[bus].text for bus, line in OVERLAYS.items())
    assert "ReverseServiceDiscovery = false" in found["iPhone"].text

    shown = guest.run("echo | petdoorctl doctor --fix", check=False).stdout
    assert all(f"  + {line}\n" in shown for line in [*OVERLAYS.values(), "ReverseServiceDiscovery = false"])
    assert (guest.read(BOOT), guest.read(MAIN_CONF)) == (boot_file, main_conf)

    bluetoothd = guest.output("pidof bluetoothd")
    assert guest.output("echo y | petdoorctl doctor --fix").endswith("sudo reboot")
    assert guest.output("pidof bluetoothd") != bluetoothd
    assert guest.read(BOOT).splitlines() == [*boot_file.splitlines(), "", "[all]", "# For petdoord", *OVERLAYS.values()]
    assert [guest.read(f"{path}.petdoor-backup-1") for path in (BOOT, MAIN_CONF)] == [boot_file, main_conf]

    files = guest.output("md5sum /boot/firmware/* /etc/bluetooth/*")
    again = guest.run("echo y | petdoorctl doctor --fix", check=False).stdout
    assert "nothing for --fix to change" in again
    assert re.search("^ok +iPhone", again, re.M)
    assert again.count(f"is off, though {BOOT} turns it on") == again.count("$ sudo reboot") == len(OVERLAYS)
    assert guest.output("md5sum /boot/firmware/* /etc/bluetooth/*") == files


@slow
def test_a_servo_on_the_overlays_default_pin_is_pointed_out(guest, doctor, boot_file):
    guest.write(BOOT, "dtoverlay=pwm\n")
    assert "does not use GPIO 12" in doctor.examine()["PWM"].text


@slow
def test_a_switch_on_the_servos_pin_is_named(guest, door, doctor, boot_file):
    guest.write(BOOT, "\n".join(OVERLAYS.values()))
    door.configure({"button.gpio": 12})
    assert "button.gpio is GPIO 12" in doctor.examine("pins")["pins"].text


def test_a_bad_config_is_named_by_line_and_stops_fix(guest, door, hardware, doctor, running, boot_file):
    guest.write(CONFIG, "[light]\ntreshold = 600\nmargin = wide\n")
    if running:
        door.systemctl("reload")
        door.wait_for(faults=["config"])
    text = doctor.examine("config")["config"].text
    assert re.search(f"{CONFIG}:2: .*threshold.*\n{CONFIG}:3: ", text)
    assert guest.run("echo y | petdoorctl doctor --fix", check=False).status == 78
    assert "\nReverseServiceDiscovery" not in guest.read(MAIN_CONF)
    if running:
        door.configure()
        doctor.obey(doctor.examine("config")["config"])
        door.wait_for(faults=[])


@slow
@pytest.mark.parametrize("plant", ["chmod 600", "rm"])
def test_a_config_that_the_service_cannot_read(guest, door, doctor, afterwards, plant):
    afterwards(f"touch {CONFIG}; chgrp petdoor {CONFIG}; chmod 640 {CONFIG}")
    guest.run(f"{plant} {CONFIG}")
    doctor.obey(doctor.examine("config")["config"])
    door.systemctl("start")
    door.wait_for(faults=[])


@slow
def test_an_enabled_service_that_is_stopped(door, doctor):
    door.systemctl("enable")
    doctor.obey(doctor.examine("petdoord")["petdoord"])
    assert doctor.examine()["petdoord"].level == "ok"


def test_permissions(guest, doctor, running, afterwards):
    afterwards("udevadm trigger -w -s spidev -s gpio -s pwm")
    guest.run("setfacl -b /dev/spidev0.0 /dev/gpiochip*; chown -R root /sys/class/pwm/pwmchip*/")
    finding = doctor.examine("permissions")["permissions"]
    assert re.search("/dev/spidev0.0, /dev/gpiochip.*pwmchip", finding.text)
    doctor.obey(finding)
    doctor.examine()


@slow
def test_a_user_without_rights_is_sent_to_sudo(doctor, running):
    found = doctor.examine("config", *(["petdoord"] if running else []), prefix="runuser -u nobody --")
    assert "Permission denied" in found["config"].text and found["config"].commands == ["sudo petdoorctl doctor"]
    assert "sudo" in found["permissions"].text
    assert not running or found["petdoord"].commands == ["sudo petdoorctl doctor"]


@pytest.mark.parametrize(
    ("knobs", "expected"),
    [
        ({"adc": Adc.READS_ONES, "probe": Probe.POWER_ON}, {"light": "does not answer", "temperature": "85 °C"}),
        pytest.param({"probe": Probe.UNPLUGGED}, {"temperature": "check its wires"}, marks=slow),
        pytest.param({"probe": Probe.BAD_CRC}, {"temperature": "check its wires"}, marks=slow),
        pytest.param({"probe": Probe.ZEROS}, {"temperature": "stuck low"}, marks=slow),
    ],
    ids=["adc-and-supply", "unplugged", "crc", "zeros"],
)
def test_sensors(hardware, doctor, running, knobs, expected):
    hardware.set(**knobs)
    found = doctor.examine(*expected)
    assert all(text in found[subject].text for subject, text in expected.items()), found


@slow
def test_a_probe_that_hangs(guest, hardware, doctor):
    hardware.set(probe=Probe.HANGS)
    job = guest.spawn("petdoorctl doctor")
    assert "a read of the probe does not return" in wait_for(job.output, "the findings", lambda seen: "journal" in seen)
    hardware.set(probe=Probe.WORKS)
    assert job.wait() == 1


@slow
def test_an_adc_that_reads_zeros_is_doubted(hardware, doctor):
    hardware.set(adc=Adc.READS_ZEROS)
    assert "loose wire" in doctor.examine()["light"].text


@slow
def test_an_adc_without_its_pull_up_is_pointed_out(hardware, doctor):
    hardware.set(dout_pull_up=False)
    finding = doctor.examine()["light"]
    assert finding.level == "warn" and "10 kΩ" in finding.text


@slow
def test_state_that_a_reboot_would_forget(guest, doctor, afterwards):
    afterwards("umount /var/lib/petdoor")
    guest.run("mkdir -p /var/lib/petdoor; mount -t tmpfs none /var/lib/petdoor")
    assert "forgets" in doctor.examine("storage")["storage"].text


@slow
def test_a_report_has_the_versions_and_faults_but_no_addresses(guest, door, hardware, boot_file):
    guest.write(BOOT, "dtoverlay=pwm,pin=12,func=4 # for Mia\n")
    report = door.ctl("doctor", "--report").stdout
    assert "  dtoverlay=pwm,pin=12,func=4\n" in report and "petdoord does not answer" in report

    door.start({"light.timeout": "1s", "bluetooth.name": "Elm Road 5"})
    hardware.set(adc=Adc.ABSENT)
    door.wait_for(faults=["light"])
    report = door.ctl("doctor", "--report").stdout
    assert re.search(r"BlueZ: +5\.\d\d", report) and guest.output("uname -r") in report
    assert "light.timeout = 1s" in report and "ago: Fault: light" in report
    assert "B8:27:EB" not in report and "Elm Road" not in report


@slow
def test_settings_that_do_not_match_the_wiring(door, hardware, doctor):
    wrong = {"light.device": "/dev/spidev0.1", "bluetooth.adapter": "hci7", "rfid.device": "/dev/ttyUSB9"}
    door.configure(wrong | {"release.gpio": int(Pin.RELEASE), "gpio.chip": "auto", "latch.pwm_chip": 9})
    hardware.close_switch(Pin.RELEASE)
    found = doctor.examine("light", "adapter", "reader", "release", "latch")
    assert "set light.device to /dev/spidev0.0" in found["light"].text
    assert "auto or hci0" in found["adapter"].text
    assert "reverse release.active" in found["release"].text
    assert "set latch.pwm_chip" in found["latch"].text


@slow
def test_a_jam(door, hardware, doctor):
    door.start()
    hardware.set(jammed=True)
    door.ctl("lock")
    door.wait_for(latch="jammed")
    assert "the bolt slides" in doctor.examine("latch")["latch"].text


@pytest.mark.parametrize(
    ("subject", "plant"),
    [
        ("rfkill", "rfkill block bluetooth"),
        pytest.param("bluetoothd", "systemctl mask --now bluetooth", marks=slow),
    ],
    ids=["rfkill", "bluetoothd"],
)
def test_bluetooth_outages(guest, door, doctor, running, afterwards, subject, plant):
    afterwards("rfkill unblock bluetooth; systemctl unmask bluetooth; systemctl start bluetooth")
    guest.run(plant)
    doctor.obey(doctor.examine(subject)[subject])
    wait_for(lambda: guest.succeeds("hciconfig hci0 | grep -q UP"), "the adapter to come up")
    if running:
        door.wait_for(faults=[], service=lambda service: service["advertising"])
    doctor.examine()


@slow
def test_an_adapter_that_is_down(guest, doctor, afterwards):
    """Only with no daemon, which would switch it on again."""
    afterwards("bluetoothctl power on")
    guest.run("bluetoothctl power off")
    doctor.obey(doctor.examine("adapter")["adapter"])
    doctor.examine()


@slow
def test_an_adapter_that_the_boot_file_turns_off(guest, doctor, running, boot_file, afterwards):
    afterwards("systemctl start rig-hci; until hciconfig hci0 | grep -q UP; do sleep 0.5; done")
    guest.run("systemctl stop rig-hci")
    assert "Plug one in" in doctor.examine("adapter")["adapter"].text
    guest.write(BOOT, "dtoverlay=disable-bt\n")
    assert "Remove the line dtoverlay=disable-bt" in doctor.examine("adapter")["adapter"].text


@slow
def test_advertising_that_stalls(guest, door, doctor, afterwards):
    afterwards("kill -CONT $(pidof bluetoothd)")
    guest.run("kill -STOP $(pidof bluetoothd)")
    door.start(faults=["bluetooth"])
    doctor.obey(doctor.examine("advertising")["advertising"])
    door.wait_for(faults=[])
    assert doctor.examine()["advertising"].text == "as PetDoor\n"


@slow
def test_a_kernel_that_breaks_advertising(guest, doctor, afterwards):
    afterwards("umount /proc/sys/kernel/osrelease")
    guest.run("echo 6.12.93+rpt-rpi-v8 >/run/osrelease; mount --bind /run/osrelease /proc/sys/kernel/osrelease")
    assert "full-upgrade" in doctor.examine("kernel")["kernel"].commands[0]


@slow
def test_a_wrong_clock_fails_only_a_door_with_a_curfew(guest, door, doctor, afterwards):
    afterwards("date -s @$(cat /sys/class/rtc/rtc0/since_epoch)")
    guest.run(f"date -s @{time.time() + 7200:.0f}")
    assert doctor.examine()["clock"].level == "warn"
    door.configure({"curfew.window": "22:00 to 06:00"})
    assert doctor.examine("clock")["clock"].commands[-1] == "sudo timedatectl set-ntp true"


@slow
def test_a_journal_in_ram(guest, doctor, afterwards):
    folders = "/usr/lib/systemd/journald.conf.d", "/etc/systemd/journald.conf.d"
    afterwards(f"rm -f {folders[0]}/40-volatile.conf {folders[1]}/zz-persistent.conf")
    guest.run(f"mkdir -p {folders[0]}; printf '[Journal]\\nStorage=volatile\\n' >{folders[0]}/40-volatile.conf")
    guest.run("systemctl restart systemd-journald")
    doctor.obey(doctor.examine()["journal"])
    assert doctor.examine()["journal"].level == "ok"
    guest.run("echo kept | systemd-cat -t doctor-test; journalctl --sync")
    assert guest.output("journalctl -q -o cat -D /var/log/journal -t doctor-test").endswith("kept")


def test_the_first_calibration_ends_with_a_running_door(guest, door, hardware):
    guest.write(CONFIG, "# Back door\n[latch]\nswitch_open = low  # a guess\n")
    hardware.set(light=412)
    session = Questions(guest, "calibrate")
    session.wait_for("Enter to go to 90°")
    assert hardware.pulses() == []
    for prompt, typed in ("go to 90°", ""), ("At 90°", "180"), ("At 180°, switch low", ""), ("go to 90°", "65"):
        session.wait_for(prompt)
        assert not hardware.servo_is_driven
        session.answer(prompt, typed)
    for prompt, typed in ("At 65°, switch high", ""), ("Light: 412", ""), ("dusk", "y"), ("coming in", "n"):
        session.answer(prompt, typed)
    assert hardware.pulses() == [MIDDLE_PULSE_US, LOCK_PULSE_US, UNLOCK_PULSE_US]
    session.answer("Start the door")
    assert session.job.wait() == 0

    assert guest.read(CONFIG).startswith("# Back door\n")
    assert "switch_open = high  # a guess\n" in guest.read(CONFIG)
    assert door.unit("UnitFileState") == "enabled"
    assert door.wait_for(faults=[])["thresholds"]["light"] == 412
    door.ctl("lock")
    door.wait_for(latch="locked")


@slow
def test_an_interrupted_jog_leaves_the_servo_at_rest(guest, door, hardware):
    door.configure({"latch.travel_time": "5s"})
    session = Questions(guest, "calibrate")
    session.answer("go to 90°")
    wait_for(lambda: hardware.servo_is_driven, "pulses")
    guest.run("kill -HUP $(pidof petdoorctl)")
    assert session.job.wait() == 129
    assert not hardware.servo_is_driven


@slow
def test_a_running_door_resumes_when_the_terminal_is_killed(guest, door, hardware):
    door.start()
    session = Questions(guest, "calibrate")
    session.answer("go to 180°")
    session.wait_for("At 180°, switch low")
    assert (door.status()["paused"], door.status()["wanted"], hardware.bolt) == (True, "unlocked", THROWN)
    session.job.kill()
    hardware.wait_for_bolt(DRAWN)
    door.wait_for(paused=False, latch="unlocked", faults=[])
