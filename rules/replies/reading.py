"""What a reply says about one parcel. It is acted on only if all of it is understood."""

from rules.replies.automatic import is_automatic
from rules.replies.by_phrases import in_likely_languages
from rules.replies.by_training import read_by_training
from rules.replies.meaning import Meaning, Reading
from rules.replies.model import shipped
from rules.replies.offer import Offer


def read_reply(text: str, offer: Offer) -> Reading:
    if is_automatic(text):
        return Reading(Meaning.AUTOMATIC)
    replies = in_likely_languages(text, offer)
    likeliest = replies[0]
    if any(reply.says("not_received") for reply in replies):
        return Reading(Meaning.NOT_RECEIVED, language=likeliest.language)
    return read_by_training(shipped(), likeliest)._replace(language=likeliest.language)
