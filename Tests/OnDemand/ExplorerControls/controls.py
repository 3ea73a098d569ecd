"""Shows that the explorer can fail: it has to find each fault of faults.py by itself, once that is put back.

All of them go into one copy of the project, each behind the variable PETDOOR_FAULT, so that it is built only once.
Usage: controls.py PROJECT COPY
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from faults import FAULTS, Fault

LIVES = 3000
FIND = re.compile(r"Life (\d+), in (\d+) steps, breaks (.*)")
SWITCH = """import Glibc

public let fault: String = getenv("PETDOOR_FAULT").map { String(cString: $0) } ?? ""
"""


def copy_with_faults(project: Path, copy: Path) -> None:
    for folder in ("Sources", "Tests"):
        shutil.rmtree(copy / folder, ignore_errors=True)
        shutil.copytree(project / folder, copy / folder)
    shutil.copy2(project / "Package.swift", copy)
    core = copy / "Sources/Door/DoorCore"
    (core / "Fault+Switch.swift").write_text(SWITCH)
    for fault in FAULTS:
        text = (core / fault.file).read_text()
        if text.count(fault.old) != 1:
            sys.exit(f"{fault.file} must have this exactly once, for the fault {fault.name}: {fault.old}")
        (core / fault.file).write_text(
            text.replace(fault.old, fault.new.replace("FAULT", f'(fault == "{fault.name}")'))
        )


def explore(program: Path, fault: str, lives: int, first_seed: int) -> subprocess.CompletedProcess[str]:
    command = [program, str(lives), str(first_seed)]
    return subprocess.run(command, env=os.environ | {"PETDOOR_FAULT": fault}, stdout=subprocess.PIPE, text=True)


def is_found(program: Path, fault: Fault) -> bool:
    output = explore(program, fault.name, LIVES, 0).stdout
    find = FIND.match(output)
    if not find:
        print(f"MISSED: {fault.story}\n{output}", flush=True)
        return False
    seed, steps, clause = find.groups()
    if explore(program, "", 1, int(seed)).returncode != 0:
        print(f"UNPROVEN: {fault.story}\n    Life {seed} fails without the fault too.", flush=True)
        return False
    print(f"Found: {fault.story}\n    Life {seed}, in {steps} steps, breaks {clause}", flush=True)
    return True


def main() -> None:
    project, copy = map(Path, sys.argv[1:])
    copy_with_faults(project, copy)
    subprocess.run(["swift", "build", "--configuration", "release", "--product", "explore"], cwd=copy, check=True)
    found = [is_found(copy / ".build/release/explore", fault) for fault in FAULTS]
    sys.exit(None if all(found) else f"The explorer found only {sum(found)} of {len(found)} faults.")


if __name__ == "__main__":
    main()
