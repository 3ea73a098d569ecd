"""Prints results as the rows of a Markdown table."""

from collections.abc import Sequence

# The measures that have missed their targets so far.
missed: list[str] = []


def heading(*cells: str) -> None:
    print()
    line(*cells)
    print("|---" * len(cells) + "|", flush=True)


def line(*cells: str) -> None:
    print(f"| {cells[0]:<44} |", *(f"{cell:>10} |" for cell in cells[1:]), flush=True)


def row(measure: str, form: str, values: Sequence[float | None], target: str = "", holds: bool | None = None) -> None:
    verdict = "" if holds is None else "holds" if holds else "MISSED"
    if holds is False:
        missed.append(measure)
    line(measure, *("" if value is None else form.format(value) for value in values), f"{target:<26}", verdict)
