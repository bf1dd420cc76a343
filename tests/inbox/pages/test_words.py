"""What the dispatcher and the customer read is in words, and true."""

import pytest

from rules.commands import GiveReason
from tests.inbox.staff import at_the_desk


def test_a_case_names_the_language_and_says_nothing_twice(depot):
    depot.customer(language="es")
    depot.scan("SCANNED")
    depot.scan("EXCEPTION", "Zxq wibble")
    text = at_the_desk(depot).case().text
    assert "Language Spanish" in text
    assert [twice for twice in ("Scanned: scanned", "exception (exception)") if twice in text] == []


@pytest.mark.parametrize(
    ("scan", "said"), [(("DAMAGED", ""), "We now expect it"), (("ATTEMPTED", "Dog bit me, nobody home"), "try again")]
)
def test_we_try_again_only_where_we_have_tried(depot, scan, said):
    depot.customer()
    depot.scan(*scan)
    assert said in at_the_desk(depot).case().text


def test_a_reason_given_by_a_person_is_told_to_the_customer_as_they_are_on_file(depot):
    depot.customer(sms_consent=False, language="fr")
    depot.scan("EXCEPTION", "Zxq wibble")
    depot.ledger.execute(GiveReason("S1", "maya", "nobody_home", revision=depot.state().revision))
    text = at_the_desk(depot).case().text
    assert ("Bonjour Ada" in text, "nobody_home" in text) == (True, False)
