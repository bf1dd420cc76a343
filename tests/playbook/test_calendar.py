from datetime import date, datetime

import pytest

from playbook.calendar import add_business_days, add_working_hours, end_of_day
from playbook.loader import policy_with

at = datetime.fromisoformat


def calendar(**changes):
    return policy_with({"calendar": changes}).calendar


@pytest.mark.parametrize(
    ("changes", "moment", "next_day"),
    [
        pytest.param({}, "2026-03-06T15:00Z", "2026-03-09", id="weekend"),
        pytest.param({}, "2026-03-06T03:00Z", "2026-03-06", id="still Thursday in Chicago"),
        pytest.param({}, "2026-11-25T15:00Z", "2026-11-27", id="Thanksgiving"),
        pytest.param({"holidays": None}, "2026-11-25T15:00Z", "2026-11-26", id="no holidays"),
        pytest.param({"holidays": "GB-SCT"}, "2026-11-27T15:00Z", "2026-12-01", id="St Andrew's Day"),
        pytest.param({"closed_dates": ["2026-03-09"]}, "2026-03-06T15:00Z", "2026-03-10", id="closed"),
        pytest.param({"working_days": ["fri", "sat"]}, "2026-03-06T15:00Z", "2026-03-07", id="Saturdays"),
    ],
)
def test_the_next_business_day_follows_the_policys_zone_and_calendar(changes, moment, next_day):
    assert add_business_days(calendar(**changes), at(moment), 1) == date.fromisoformat(next_day)


def test_a_day_ends_at_local_midnight_even_when_the_clocks_change():
    assert end_of_day(calendar(), date(2026, 3, 8)) == at("2026-03-09T00:00-05:00")


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("2026-03-04T10:00-06:00", "2026-03-04T12:00-06:00"),
        ("2026-03-04T03:00-06:00", "2026-03-04T10:00-06:00"),
        ("2026-03-06T17:00-06:00", "2026-03-09T09:00-05:00"),
    ],
)
def test_working_hours_pass_only_while_the_depot_is_open(start, end):
    assert add_working_hours(calendar(), at(start), 2) == at(end)
