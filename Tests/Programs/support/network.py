"""Ports and certificates for servers on loopback."""

import socket
import subprocess
from pathlib import Path

from support.waiting import wait_until

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def make_certificate(directory: Path, name: str, valid_for: str = f"IP:{LOOPBACK}") -> Path:
    """Self-signed, with its key beside it as NAME.key."""
    path = directory / f"{name}.crt"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path.with_suffix(".key")]
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={valid_for}"]
    subprocess.run(["openssl", "req", "-x509", *key, *names, "-out", path], check=True, capture_output=True)
    return path


def wait_for_port(port: int) -> None:
    def is_open() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    wait_until(is_open, f"a server on port {port}")
