"""Bash completion, which is generated from the declarations of the commands."""

import os
import subprocess

import pytest
from support.door import BINARIES, PROJECT

SCRIPT = """
source "$1"; shift
COMP_WORDS=(petdoorctl "$@") COMP_CWORD=$#
_petdoorctl
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("p", "pair pet pets phones"),
        ("lock ", "10m 12h 1h off until"),
        ("keep-in ", "10m 12h 1h off until"),
        ("keep-in until s", "sunrise sunset"),
        ("pair Sam ", "--guest"),
        ("history --since 1h ", "--chart --json --pet --since --trace"),
        ("history --since 12", "12h"),
        ("set light.th", "light.threshold"),
        ("pet ", r"\$\(Mia\)"),
        ("pet Mia ", "curfew home indoor out outdoor reset"),
        ("sim fl", "flap"),
        ("sim flap ", "open shut"),
        ("forget ", "all"),
        ("replay - --config pet", "petdoor.conf"),
        ("nonsense ", ""),
    ],
)
def test_what_is_offered(start_door, typed, offered):
    door = start_door("[bluetooth]\nenabled = no\n[pet $(Mia)]\n")
    words = [PROJECT / "packaging/petdoorctl.bash", "--socket", door.socket, *typed.split(" ")]
    environment = os.environ | {"PATH": f"{BINARIES}:{os.environ['PATH']}"}
    result = subprocess.run(
        ["bash", "-c", SCRIPT, "bash", *words], cwd=door.directory, env=environment, capture_output=True, text=True
    )
    assert (sorted(result.stdout.split()), result.stderr) == (offered.split(), "")
