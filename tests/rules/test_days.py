from datetime import date

import pytest

from rules.days import named_day

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("closed until Friday", 6),
        ("Business closed, reopens Friday", 6),
        ("closed through Thursday", 6),
        ("back on the 11th", 11),
        ("come back tomorrow", 5),
        ("rescheduled for 03/06", 6),
        ("rescheduled for 06/03", 6),
        ("Rescheduled to 2026-03-09", 9),
        ("asked for delivery on Thursday", 5),
        ("wants it after monday", 10),
        ("cust wants wed", 11),
        ("will be delivered on Friday, March 6th", 6),
        ("No attempt made today. Will deliver tomorrow", 5),
        ("was due Thursday, now expected Friday", 6),
        ("moved from Thursday to Friday", 6),
        ("Out of town until Sunday. We will deliver on Monday", 9),
        ("closed mondays per sign, back tues", 10),
        ("We'll bring it Friday", 6),
        ("It will come on Friday.", 6),
        ("Sorry about that. See you Friday!", 6),
        ("You'll have it on Friday", 6),
        ("Friday", 6),
        ("Wir liefern es am Freitag", 6),
        ("cerrado hasta el viernes", 6),
        ("pide entrega pasado mañana por la mañana", 6),
        ("Reprogramado para el 12 de marzo", 12),
        ("fermé jusqu'au 11", 11),
        ("absent, repasser après-demain", 6),
        ("Livraison reportée au 09/03", 9),
        ("bis Freitag geschlossen", 6),
        ("Kunde wünscht Zustellung am 11.03.", 11),
        ("Urlaub, ab dem 12. wieder da", 12),
    ],
)
def test_a_note_names_the_day_of_the_next_delivery(text, day):
    assert named_day(text, WEDNESDAY) == date(2026, 3, day)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "no attempt made today",
        "closed on Mondays",
        "closed Friday",
        "will not deliver on Friday",
        "not seen since Monday",
        "attempted on Monday",
        "rescheduled for 03/02",
        "back on the 2nd",
        "will retry next business day",
        "Held at the post office until Friday",
        "collect by 03/12",
        "will try Thursday or Friday",
        "wants it next Friday",
        "asked for Friday the 7th",
        "rescheduled for 02/30",
        "will try the 5th floor",
        "will be 1/2 hr late",
        "2nd attempt, nobody home",
        "cerrado los lunes",
        "volver por la mañana",
        "en instance jusqu'au 18 mars",
        "Guten Morgen, niemand da",
        "Abholung bis Freitag",
    ],
)
def test_a_past_day_a_deadline_or_a_doubtful_day_is_not_named(text):
    assert named_day(text, WEDNESDAY) is None


def test_a_date_in_january_is_next_years_in_december():
    assert named_day("closed until Jan 4", date(2026, 12, 29)) == date(2027, 1, 4)
