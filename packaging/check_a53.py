"""Fails if an arm64 program has a sequence that Cortex-A53 erratum 843419 can get wrong. Usage: check_a53.py FILE

The sequence is an ADRP in the last two words of a 4 KiB page, a load or store, perhaps one more instruction, and a
load or store through the ADRP's register. Only its commonest forms are looked for, which a program linked without the
workaround is all but sure to have.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = 4096
EXECUTABLE_SECTION = 0x4


def is_adrp(word: int) -> bool:
    return word & 0x9F000000 == 0x90000000


def is_branch(word: int) -> bool:
    return word & 0x1C000000 == 0x14000000


def is_access_by_offset(word: int) -> bool:
    """A load or store of one register, at an unsigned offset from another."""
    return word & 0x3B000000 == 0x39000000


def is_at_risk(first: int, second: int, third: int, fourth: int) -> bool:
    register = first & 31

    def uses_it(word: int) -> bool:
        return is_access_by_offset(word) and word >> 5 & 31 == register

    if not is_adrp(first) or not is_access_by_offset(second) or second & 31 == register:
        return False
    return uses_it(third) or (not is_branch(third) and uses_it(fourth))


def risks(image: bytes) -> Iterator[int]:
    (table,) = struct.unpack_from("<Q", image, 0x28)
    entry_size, count = struct.unpack_from("<HH", image, 0x3A)
    for index in range(count):
        flags, address, offset, size = struct.unpack_from("<4Q", image, table + index * entry_size + 8)
        if not flags & EXECUTABLE_SECTION:
            continue
        for page_end in range((address // PAGE + 1) * PAGE, address + size - 12, PAGE):
            for start in page_end - 8, page_end - 4:
                if start >= address and is_at_risk(*struct.unpack_from("<4I", image, offset + start - address)):
                    yield start


if __name__ == "__main__":
    if found := list(risks(Path(sys.argv[1]).read_bytes())):
        sys.exit(f"{sys.argv[1]} is open to Cortex-A53 erratum 843419 at {', '.join(map(hex, found))}")
