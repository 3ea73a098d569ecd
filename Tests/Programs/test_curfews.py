"""Curfews in real time zones, and sun times beside an independent reference."""

import csv
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from astral import Observer, sun


@pytest.fixture
def replay(programs, tmp_path):
    def run(zone, curfew, start, end):
        config = tmp_path / "curfew.conf"
        config.write_text("[curfew]\n" + curfew)
        trace = f"time,light (raw)\n{start},900\n{end},\n"
        result = programs.run("petdoorctl", "replay", "-", "--config", config, input=trace, env={"TZ": zone})
        assert result.returncode == 0, result.stderr
        return [(row["time"], row["latch"]) for row in csv.DictReader(result.stdout.splitlines())][1:]

    return run


def test_the_end_of_summer_time_in_auckland(replay):
    assert replay("Pacific/Auckland", "window = 18:05 to 07:39", "2024-04-06 12:00", "2024-04-07 12:00") == [
        ("2024-04-06T18:05:00+13:00", "locked"),
        ("2024-04-07T07:39:00+12:00", "unlocked"),
    ]


@pytest.mark.parametrize(
    "zone, latitude, longitude",
    [
        ("Europe/Berlin", 52.52, 13.40),
        ("America/New_York", 36.10, -79.95),
        ("Pacific/Auckland", -36.85, 174.76),
        ("Europe/Helsinki", 60.17, 24.94),
        ("Pacific/Kiritimati", 1.87, -157.43),
    ],
)
def test_sun_times_are_within_two_minutes_of_astral_all_year(replay, zone, latitude, longitude):
    curfew = f"window = sunset to sunrise\nlatitude = {latitude}\nlongitude = {longitude}"
    moves = replay(zone, curfew, "2026-01-01 12:00", "2027-01-01 12:00")
    place, local = Observer(latitude, longitude), ZoneInfo(zone)
    days = [date(2026, 1, 1) + timedelta(days=number) for number in range(365)]
    expected = [
        time for day in days for time in (sun.sunset(place, day, local), sun.sunrise(place, day + timedelta(1), local))
    ]
    errors = [abs(datetime.fromisoformat(time) - other) for (time, _), other in zip(moves, expected, strict=True)]
    print("largest difference:", max(errors))
    assert max(errors) < timedelta(minutes=2)
