"""The virtual machine: power, commands and files."""

import shlex
import shutil
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from .agent import Agent
from .hardware import Hardware
from .radio import Radio
from .waiting import TIMEOUT, wait_for

BOOT_TIMEOUT = 400
KERNEL_OPTIONS = (
    "root=/dev/vda rootfstype=ext4 rw console=ttyS0 quiet panic=-1 "
    # On a busy host the kernel misjudges the TSC's rate, by as much as ten times.
    "clocksource=hpet "
    # The rest is for speed. Above all, QEMU can reuse translated code only where addresses repeat.
    "norandmaps mitigations=off cryptomgr.notests init_on_alloc=0 audit=0 lsm=capability nowatchdog"
)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str


class Guest:
    """Its disk, and the hardware around it, carry on through reboots and power cuts until a test fails."""

    def __init__(self, suite: str, image: Path, folder: Path, radio: Radio) -> None:
        self.suite, self.folder, self.radio = suite, folder, radio
        # A test has failed on it, and may have left anything behind.
        self.is_suspect = True
        # From the next boot on. Once armed, it would also restart a guest that a busy host has starved.
        self.has_watchdog = False
        self._image = image
        self._qemu: subprocess.Popen | None = None
        self._agent: Agent | None = None
        (folder / "share").mkdir()
        self.hardware = Hardware(folder, lambda script: self.write("/sys/kernel/debug/petdoor_rig", script))

    def run(self, command: str, *, check: bool = True, timeout: float = 2 * TIMEOUT) -> Result:
        """Runs a bash command as root. Status 124 means that it timed out."""
        __tracebackhide__ = True
        result = Result(**self._agent.call("run", timeout + TIMEOUT, command=command, timeout=timeout))
        if check and result.status != 0:
            raise AssertionError(f"`{command}` ended with {result.status}:\n{result.stdout}{result.stderr}")
        return result

    def output(self, command: str) -> str:
        return self.run(command).stdout.strip()

    def succeeds(self, command: str) -> bool:
        return self.run(command, check=False).status == 0

    def spawn(self, command: str) -> "Job":
        return Job(self, command)

    def read(self, path: str) -> str:
        return bytes.fromhex(self._agent.call("read", TIMEOUT, path=path)).decode(errors="replace")

    def write(self, path: str, text: str) -> None:
        self._agent.call("write", TIMEOUT, path=path, data=text.encode().hex())

    def share(self, file: Path) -> str:
        """Makes a host file or folder readable in the guest, and returns its path there."""
        copy = shutil.copytree if file.is_dir() else shutil.copy
        copy(file, self.folder / "share" / file.name)
        return f"/rig/{file.name}"

    def install(self, package: Path) -> Result:
        """Installs or upgrades a package, keeping an edited configuration file."""
        return self.run(f"dpkg --force-confold -i {shlex.quote(self.share(package))}", timeout=BOOT_TIMEOUT)

    def uptime(self) -> float:
        """Seconds on the clock that stamps hardware events and journal entries."""
        return float(self.read("/proc/uptime").split()[0])

    @property
    def is_on(self) -> bool:
        return self._qemu is not None and self._qemu.poll() is None

    def start_afresh(self, package: Path) -> None:
        """Boots from a new disk, on a mild day, and installs the package."""
        self.cut_power()
        overlay = ["-f", "qcow2", "-F", "raw", "-b", self._image / "disk.img", self.folder / "disk.qcow2"]
        subprocess.run(["qemu-img", "create", "-q", *overlay], check=True)
        self.hardware.mend_while_off()
        self.power_on()
        self.install(package)
        self.run("sync")
        self.is_suspect = False

    def power_on(self) -> None:
        self._qemu = subprocess.Popen(self._qemu_command(), stdin=subprocess.DEVNULL)
        self._agent = Agent(self.folder / "agent.sock")
        self.radio.attach_guest(self.folder / "hci.sock", self.folder / "hci2.sock")
        self.run("systemctl is-system-running --wait", check=False, timeout=BOOT_TIMEOUT)

    def power_off(self) -> None:
        self._shut_down("poweroff")

    def reboot(self) -> None:
        self._shut_down("reboot")
        self.power_on()

    def freeze_until_reset(self, timeout: float) -> None:
        """Stops the kernel dead. Nothing but a watchdog can end that, and the guest then boots again."""
        self.run("sync")
        self.spawn("sleep 1; echo -n freeze=1 >/sys/kernel/debug/petdoor_rig")
        self._qemu.wait(timeout)
        self.cut_power()
        self.power_on()

    def pull_plug(self) -> None:
        """For another thread, in the middle of a command; `cut_power` must follow."""
        self._qemu.kill()

    def cut_power(self) -> None:
        """Loses whatever the guest has not yet written to its disk."""
        if self._qemu:
            self.pull_plug()
            self._qemu.wait()
        if self._agent:
            self._agent.close()
        self._qemu = self._agent = None
        self.radio.detach_guest()

    def _shut_down(self, verb: str) -> None:
        try:
            self.run(f"systemctl {verb}", check=False)
        except ConnectionError:
            pass  # The agent was stopped before it could answer.
        self._qemu.wait(BOOT_TIMEOUT)
        self.cut_power()

    def _qemu_command(self) -> list[str]:
        image, folder = self._image, self.folder
        options = [
            ("-accel", "tcg"),
            ("-machine", "q35,sata=off,smbus=off,smm=off,i8042=off"),
            ("-cpu", "qemu64,-svm"),
            ("-m", "1024"),
            ("-nic", "none"),
            ("-display", "none"),
            ("-kernel", f"{image}/vmlinux"),
            ("-initrd", f"{image}/initrd"),
            ("-append", f"{KERNEL_OPTIONS} petdoor_rig.script={self.hardware.script_for_boot()}"),
            ("-drive", f"file={folder}/disk.qcow2,format=qcow2,if=virtio,cache=unsafe"),
            ("-virtfs", f"local,path={folder}/share,mount_tag=rig,security_model=none,readonly=on"),
            ("-device", "virtio-rng-pci"),
            ("-chardev", f"file,id=console,path={folder}/console.log,append=on"),
            ("-chardev", f"file,id=events,path={folder}/events.log,append=on"),
            *(
                ("-chardev", f"socket,id={name},path={folder}/{name}.sock,server=on,wait=off")
                for name in ("agent", "hci", "hci2", "uart", "usb")
            ),
            ("-serial", "chardev:console"),
            ("-serial", "chardev:hci"),
            ("-serial", "chardev:uart"),
            ("-serial", "chardev:hci2"),
            ("-device", "isa-debugcon,chardev=events"),
            ("-device", "virtio-serial-pci"),
            ("-device", "virtserialport,chardev=agent,name=rig.agent"),
            ("-device", "qemu-xhci,p2=1,p3=0"),
            ("-device", "usb-serial,chardev=usb"),
            *([("-device", "i6300esb")] if self.has_watchdog else []),
        ]
        # QEMU must not outlive a test run that is killed.
        program = ["setpriv", "--pdeathsig", "KILL", "qemu-system-x86_64", "-nodefaults", "-no-reboot"]
        return program + [word for option in options for word in option]


class Job:
    """A command that runs in the guest's background."""

    def __init__(self, guest: Guest, command: str) -> None:
        self._guest = guest
        self._files = f"/run/job-{uuid.uuid4().hex}"
        self._group = guest.output(
            f"set -m; : >{self._files}.out >{self._files}.status; "
            f"(({command}) &>>{self._files}.out; echo $? >{self._files}.status) & echo $!"
        )

    def output(self) -> str:
        """Standard output and standard error so far."""
        return self._guest.read(f"{self._files}.out")

    def wait(self, timeout: float = TIMEOUT) -> int:
        return int(wait_for(lambda: self._guest.read(f"{self._files}.status"), "the job to end", timeout=timeout))

    def kill(self) -> None:
        if not self._guest.read(f"{self._files}.status"):
            self._guest.run(f"kill -KILL -- -{self._group}", check=False)
