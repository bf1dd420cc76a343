from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from rules.normalise import UnreadableError
from rules.normalise.times import Times

AT = datetime(2026, 3, 4, 21, 30, tzinfo=UTC)  # 15:30 in Chicago


def read(value, order=None, zone="America/Chicago"):
    warnings = []
    return Times(ZoneInfo(zone), order).instant("timestamp", value, warnings), warnings


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-04T15:30:00",
        " 2026-03-04 15:30 ",
        "2026-03-04t21:30:00.000z",
        "2026-03-04T22:30:00+01:00",
        "2026-03-04 16:30:00 -0500",
        "2026-03-04 21:30:00 UTC",
        "2026-03-04 16:30 EST",
        "2026-03-04 23:30 GMT+2",
        "2026-03-04T15:30:00-06:00[America/Chicago]",
        "2026/3/4 3:30 PM",
        "2026-03-04 03:30 p.m.",
        "20260304T153000",
        "20260304153000",
        "March 4, 2026 at 3:30pm",
        "4-Mar-26 15:30",
        "Wed, 04 Mar 2026 21:30:00 GMT",
        "Wed Mar 04 2026 15:30:00 GMT-0600 (Central Standard Time)",
        46085.645833333,
        "46085,645833333",
        1772659800,
        "1772659800000",
        AT,
        datetime.fromisoformat("2026-03-04T15:30"),
    ],
)
def test_one_instant_however_it_is_written(written):
    moment, warnings = read(written)
    assert (moment, moment.tzinfo, warnings) == (AT, UTC, [])


def test_epoch_milliseconds_that_look_like_a_date_are_not_one():
    assert read("1701011200000")[0] == datetime(2023, 11, 26, 15, 6, 40, tzinfo=UTC)


@pytest.mark.parametrize(("clock", "hour"), [("12:05 AM", 0), ("12:05:00 pm", 12), ("1:05PM", 13), ("0:05", 0)])
def test_noon_and_midnight(clock, hour):
    assert read(f"3/14/2026 {clock}", zone="UTC")[0] == datetime(2026, 3, 14, hour, 5, tzinfo=UTC)


@pytest.mark.parametrize("written", ["03/04/2026 15:30", "4.3.2026 15:30", "3-4-26 15:30", "26/03/04 15:30"])
def test_an_ambiguous_date_is_rejected_with_the_setting_that_settles_it(written):
    with pytest.raises(UnreadableError, match=r"--date-order day-first\|month-first or PARCELDESK_DATE_ORDER"):
        read(written)


def test_the_setting_settles_an_ambiguous_date_and_leaves_iso_alone():
    assert read("03/04/2026 3:30 PM", "month-first")[0] == AT
    assert read("04.03.26 15:30", "day-first")[0] == AT
    assert read("2026/03/04 15:30", "day-first")[0] == AT


@pytest.mark.parametrize(("written", "day"), [("14/03/2026 9:00", 14), ("3/14/2026 9:00", 14), ("3/3/2026 9:00", 3)])
def test_a_date_with_one_reading_needs_no_setting(written, day):
    assert read(written)[0].date() == date(2026, 3, day)


def test_a_date_that_contradicts_the_setting_is_not_swapped():
    with pytest.raises(UnreadableError, match="is not a month-first date"):
        read("14/03/2026 9:00", "month-first")


@pytest.mark.parametrize("written", ["2026-03-04", "20260304", "4 March 2026", 46085, date(2026, 3, 4)])
def test_a_bare_date_is_local_midnight_with_a_warning(written):
    assert read(written) == (
        datetime(2026, 3, 4, 6, tzinfo=UTC),
        ["timestamp has no time of day; read as midnight."],
    )


@pytest.mark.parametrize(
    ("written", "utc", "warned"),
    [
        ("2026-07-01 12:00", "2026-07-01 17:00Z", 0),
        ("2026-03-08 12:00", "2026-03-08 17:00Z", 0),
        ("2026-03-08 02:30", "2026-03-08 08:30Z", 1),
        ("2026-11-01 01:30", "2026-11-01 06:30Z", 1),
    ],
)
def test_local_times_follow_daylight_saving_and_warn_inside_a_change(written, utc, warned):
    moment, warnings = read(written)
    assert (moment, len(warnings)) == (datetime.fromisoformat(utc), warned)


def test_an_abbreviation_means_the_policys_own_zone_first():
    assert read("2026-03-05 05:30 CST", zone="Asia/Shanghai")[0] == AT


@pytest.mark.parametrize(
    "written",
    [
        "15:30",
        "March 4 15:30",
        "March 2026",
        "tomorrow",
        "2026-02-30T10:00:00",
        "2026-03-04 25:00",
        "2026-03-04 15:30 XYZ",
        "2026-03-04 15:30 +99:00",
        "1.77266E+12",
        "1970-01-01T00:00:00Z",
        "0001-01-01T00:00:00+10:00",
        "9999-12-31T23:59:59",
        0,
        True,
    ],
)
def test_what_is_not_a_whole_and_likely_date_is_never_filled_in(written):
    with pytest.raises(UnreadableError, match=r"^timestamp"):
        read(written)
