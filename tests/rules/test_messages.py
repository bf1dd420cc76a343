from itertools import product

import pytest

from playbook.loader import default_policy
from playbook.vocabulary import Channel, Tone
from rules.events import MessageDrafted
from rules.messages.checks import wording_faults
from rules.messages.script import Cause, Promise, Script, Wording
from rules.messages.sms import is_gsm, segments, to_gsm
from rules.messages.templates import template_for
from tests.journey import Journey, locker

MISSED = {"attempted": True}
REPORTS = [
    *(MISSED | {"attempt": attempt, "no_access": locked} for attempt in (1, 2, 3) for locked in (False, True)),
    *({"damage": level} for level in ("minor", "moderate", "severe")),
    *({"address": problem} for problem in ("not_found", "unit_missing")),
    *({"delayed": True, "delay_hours": hours} for hours in (None, 2, 30)),
    {"refusal": "other"},
    MISSED | {"attempt": 3, "damage": "minor"},
]


@pytest.mark.parametrize(
    ("customer", "channel", "tone"),
    [
        ({}, "SMS", "CASUAL"),
        ({"tier": "PREMIUM"}, "EMAIL", "FORMAL"),
        ({"tier": "VIP", "preferred_channel": "SMS", "tone_preference": "CASUAL"}, "SMS", "CASUAL"),
        ({"tier": "VIP", "email": None}, "SMS", "FORMAL"),
        ({"sms_consent": None}, "EMAIL", "CASUAL"),
        ({"sms_consent": False, "preferred_channel": "SMS"}, "EMAIL", "CASUAL"),
        ({"phone": None, "email": None}, "SMS", "CASUAL"),
    ],
)
def test_channel_and_tone(customer, channel, tone):
    parcel = Journey(**customer)
    parcel.report(**MISSED)
    draft = parcel.last(MessageDrafted)
    assert (draft.channel, draft.tone) == (channel, tone)


@pytest.mark.parametrize(
    ("name", "tier", "greeting"),
    [
        ("Okafor, Ada", "STANDARD", "Hi Ada,"),
        ("Okafor, Ada", "VIP", "Dear Ada Okafor,"),
        ("Dr. Okafor", "STANDARD", "Hi Dr. Okafor,"),
        ("Acme Dental LLC", "STANDARD", "Hi Acme Dental LLC,"),
        ("Acme, Inc.", "VIP", "Dear Acme, Inc.,"),
    ],
)
def test_a_name_as_an_export_writes_it_is_greeted_as_a_person_would(name, tier, greeting):
    parcel = Journey(tier, name=name)
    parcel.report(attempted=True)
    assert parcel.letter["email"].startswith(greeting)


@pytest.mark.parametrize("name", [None, "Ada", "Zoë O’Neill-Łukasiewicz", "王小明", "{credit} " * 40])
def test_every_text_fits_two_segments_and_says_who_we_are_and_how_to_stop(name):
    far = locker(address="Unit 14, Lower Concourse, Fairview Central Shopping Centre, 1200 Harbor Drive")
    for tier, package, facts in product(["STANDARD", "VIP"], ["STANDARD", "FRAGILE", "PERISHABLE"], REPORTS):
        parcel = Journey(tier, package, lockers=[far], name=name, active_credit=12.5)
        if not parcel.report(**facts).blocking:
            sms = parcel.letter["sms"]
            assert segments(sms) <= 2
            assert sms.startswith("Parceldesk: ")
            assert sms.endswith("Reply STOP to opt out.")


def test_a_locker_message_gives_address_hours_deadline_and_the_way_home():
    parcel = Journey(lockers=[locker()])
    parcel.report(attempt=3, **MISSED)
    for form in ("sms", "email"):
        for part in ("5 Market Square", "6AM-10PM", "Fri Mar 6", "home redelivery"):
            assert part in parcel.letter[form]


def test_a_message_never_quotes_the_drivers_note():
    parcel = Journey()
    parcel.scan("ATTEMPTED", "Nobody home, marmalade curtains drawn")
    assert "marmalade" not in str(parcel.letter)


def test_an_active_credit_is_mentioned_when_we_are_at_fault():
    damaged, missed = Journey(active_credit=7.5), Journey(active_credit=7.5)
    damaged.report(damage="severe")
    missed.report(**MISSED)
    assert "$7.50" in damaged.letter["sms"]
    assert "$" not in missed.letter["sms"]


def test_a_delay_past_closing_time_is_promised_for_the_next_business_day():
    parcel = Journey()
    parcel.report(delayed=True, delay_hours=9)
    assert "Wed Mar 4" in parcel.letter["sms"]


def test_every_template_passes_the_checks_that_a_model_must():
    policy = default_policy()
    for cause, promise, tone in product(Cause, set(Promise) - {Promise.NOTHING_MORE}, Tone):
        script = Script(cause, promise, tone, Channel.EMAIL)
        assert wording_faults(Wording(script, template_for(script, policy)), policy) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("a" * 160, 1),
        ("a" * 161, 2),
        ("a" * 306, 2),
        ("a" * 307, 3),
        ("a" * 159 + "€", 2),
        ("a" * 152 + "€" + "a" * 152, 3),
        ("a" * 69 + "’", 1),
        ("a" * 70 + "’", 2),
        ("a" * 66 + "📦" + "a" * 66, 3),
    ],
)
def test_segments_are_counted_exactly(text, count):
    assert segments(text) == count


def test_text_is_kept_in_gsm_where_it_can_be():
    assert to_gsm("It’s “here” — José Núñez…") == 'It\'s "here" - José Nuñez...'
    assert not is_gsm(to_gsm("王"))
