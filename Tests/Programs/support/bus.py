"""A message bus of the test's own."""

import subprocess
from pathlib import Path

CONFIG = """<busconfig>
  <listen>{address}</listen>
  <auth>EXTERNAL</auth>
  <!-- The stand-in passes on a flood of writes at once, and the default of 128 would drop some. -->
  <limit name="max_replies_per_connection">10000</limit>
  <policy context="default">
    <allow own="*"/>
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
  </policy>
</busconfig>
"""


class Bus:
    """A dbus-daemon that can stop and start again at the same address. Until it starts, nothing is there."""

    def __init__(self, directory: Path) -> None:
        self._socket = directory / "socket"
        self._config = directory / "bus.conf"
        self._process: subprocess.Popen[bytes] | None = None
        self.address = f"unix:path={self._socket}"

    def start(self) -> None:
        self._config.write_text(CONFIG.format(address=self.address))
        command = ["dbus-daemon", "--nofork", "--nosyslog", "--print-address", f"--config-file={self._config}"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE)
        with self._process.stdout as output:
            assert output.readline(), "dbus-daemon did not start"

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
        self._socket.unlink(missing_ok=True)
