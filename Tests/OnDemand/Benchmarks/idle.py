"""What each contender costs while nothing happens."""

import time

import table
from contenders import Contender, Petdoord, counters

SETTLING = 65  # petdoord writes the history of its start after a minute.


def usage(contender: Contender) -> tuple[int, int]:
    """Sleeps, and nanoseconds on a core, of all threads so far."""
    threads = list(contender.proc("task").iterdir())
    return (
        sum(counters(thread / "status")["voluntary_ctxt_switches"] for thread in threads),
        sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads),
    )


def measure(contenders: list[Contender], door: Petdoord, seconds: int) -> None:
    # A short delay makes petdoord read the light every second, as the Python loop does.
    with Petdoord(light="dark_delay = 1s") as attentive:
        attentive.start()
        compare(contenders, door, attentive, seconds)


def compare(contenders: list[Contender], door: Petdoord, attentive: Petdoord, seconds: int) -> None:
    for contender in contenders:
        contender.start()
    time.sleep(SETTLING)
    before = [usage(contender) for contender in (*contenders, attentive)]
    time.sleep(seconds)
    after = [usage(contender) for contender in (*contenders, attentive)]
    private, resident = zip(*([size / 1e6 for size in each.memory()] for each in contenders), strict=True)
    door.check_health()
    for contender in contenders:
        contender.reset()

    *wakes, attentive_wakes = [(new[0] - old[0]) / seconds for old, new in zip(before, after, strict=True)]
    *cpu, attentive_cpu = [(new[1] - old[1]) / seconds / 1e3 for old, new in zip(before, after, strict=True)]
    table.row("Idle wake-ups a second", "{:.2f}", wakes, "0.5", wakes[0] <= 0.5)
    table.row("Idle CPU a second", "{:.0f} µs", cpu, f"0.25 × Python (is {cpu[0] / cpu[1]:.2f})", cpu[0] <= cpu[1] / 4)
    table.row(
        "Reading the light every second: wake-ups", "{:.2f}", [attentive_wakes, *wakes[1:]], "3", attentive_wakes <= 3
    )
    table.row("The same, CPU", "{:.0f} µs", [attentive_cpu, *cpu[1:]], f"(is {attentive_cpu / cpu[1]:.2f} × Python)")
    table.row("Private memory", "{:.2f} MB", private, "1.8 MB and 0.2 × Python", private[0] <= min(1.8, private[1] / 5))
    # This has no target, because it mostly counts code that is shared with other programs.
    table.row("Resident memory", "{:.1f} MB", resident)
