import pytest

from rules.notes.hours import delay_hours


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("a 7-hour wait", 7),
        ("eta +3h", 3),
        ("2,5 h", 2.5),
        ("1h30 late", 1.5),
        ("1 hr 15 min", 1.25),
        ("an hour and a half", 1.5),
        ("two and a half hours", 2.5),
        ("4 1/2 hrs", 4.5),
        ("forty-five minutes", 0.75),
        ("three quarters of an hour", 0.75),
        ("half a day", 12),
        ("a couple of hours", 2),
        ("three days", 72),
        ("media hora", 0.5),
        ("dos horas y media", 2.5),
        ("running 4:30 behind", 4.5),
        ("3-5 hrs", 5),
        ("an hour or two", 2),
        ("was 6 hours, now 2 hours", 2),
        ("now 6 hours (was 2 hours)", 6),
        ("told 2 hrs, mechanic now says five", 5),
        ("3 hours, not 8 hours", 3),
        ("50 minutes, not 5 to 6 hours", 0.83),
        ("they said 1 hour, it's really 5", 5),
        ("goes out tomorrow", 24),
        ("the 24 hour garage needs 90 mins", 1.5),
        ("started 5 hours ago, 1 hour delay", 1),
        ("eta moved from 09:30 to 14:00", 4.5),
        ("eta 14:30", None),
        ("back by 1600 hrs", None),
        ("stuck since 6am on route 9", None),
        ("a few hours", None),
    ],
)
def test_the_length_of_a_delay_is_read_however_it_is_spelt(text, hours):
    assert delay_hours(text) == {hours: 1}
