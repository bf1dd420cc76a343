"""The question that we text back when a reply fits more than one parcel."""

from collections.abc import Sequence

from playbook.vocabulary import Tone
from playbook.wording.phrasebook import Phrasebook
from rules.messages.sms import to_gsm

# Letters, because a digit could as well be the choice sent again.
LETTERS = "ABCDE"


def which_parcel(shipment_ids: Sequence[str], book: Phrasebook) -> str:
    options = [
        book.say("replies.which_parcel_option", Tone.CASUAL, letter=letter, parcel=shipment_id)
        for letter, shipment_id in zip(LETTERS, shipment_ids, strict=False)
    ]
    question = book.say("replies.which_parcel", Tone.CASUAL, parcels=", ".join(options))
    return to_gsm(f"{book.policy.company}: {question} {book.say('frame.opt_out', Tone.CASUAL)}")
