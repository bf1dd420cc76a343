"""Twilio's statuses and error codes in our terms. One table serves a refused request and a later receipt."""

from rules.messages.handover import Handover, Remedy, failure
from rules.terms import MessageStatus

_CODES: dict[int, tuple[Remedy, str]] = {
    20003: (Remedy.PAUSE, "Twilio refused the account's credentials"),
    20005: (Remedy.PAUSE, "the Twilio account is not active"),
    20404: (Remedy.PAUSE, "Twilio does not know the account or messaging service"),
    20429: (Remedy.RETRY, "Twilio was busy"),
    21211: (Remedy.OTHER_CHANNEL, "the number is not valid"),
    21212: (Remedy.PAUSE, "the sending number is not valid"),
    21408: (Remedy.REPORT, "the account may not text that country"),
    21602: (Remedy.REPORT, "the text was empty"),
    21606: (Remedy.PAUSE, "the sending number is not this account's"),
    21608: (Remedy.REPORT, "a trial account texts only verified numbers"),
    21609: (Remedy.PAUSE, "Twilio refused the public URL"),
    21610: (Remedy.SUPPRESS, "the customer has opted out"),
    21611: (Remedy.RETRY_SLOWLY, "the sending number's queue is full"),
    21612: (Remedy.OTHER_CHANNEL, "there is no route to the number"),
    21614: (Remedy.SUPPRESS, "the number cannot take texts"),
    21617: (Remedy.REPORT, "the text was too long"),
    21635: (Remedy.SUPPRESS, "the number is a landline"),
    30001: (Remedy.RETRY_SLOWLY, "Twilio's queue overflowed"),
    30002: (Remedy.PAUSE, "the Twilio account is suspended"),
    30003: (Remedy.RETRY_ONCE, "the phone could not be reached"),
    30004: (Remedy.OTHER_CHANNEL, "the number blocks our texts"),
    30005: (Remedy.OTHER_CHANNEL, "the number is not in service"),
    30006: (Remedy.SUPPRESS, "the number is a landline, or its carrier cannot be reached"),
    30007: (Remedy.REPORT, "the carrier filtered the text as spam"),
    30008: (Remedy.RETRY_ONCE, "the carrier gave no reason"),
    30022: (Remedy.OVER_LIMIT, "texts went faster than the 10DLC campaign allows"),
    30023: (Remedy.OVER_LIMIT, "the 10DLC brand has reached a carrier's daily limit"),
    30027: (Remedy.OVER_LIMIT, "the 10DLC brand has reached T-Mobile's daily limit"),
    30032: (Remedy.PAUSE, "the toll-free number is not verified"),
    30033: (Remedy.PAUSE, "the 10DLC campaign is suspended"),
    30034: (Remedy.PAUSE, "the sending number is not registered for 10DLC"),
    30035: (Remedy.OVER_LIMIT, "the sending number is still being registered"),
    30036: (Remedy.RETRY, "the text expired in Twilio's queue"),
    30037: (Remedy.PAUSE, "the Twilio account may not send texts"),
    30450: (Remedy.OTHER_CHANNEL, "Twilio blocked the text as possible fraud"),
    30454: (Remedy.OVER_LIMIT, "the Twilio account has reached its trial's limit"),
    30610: (Remedy.RETRY_SLOWLY, "Twilio held the text for quiet hours"),
    63038: (Remedy.OVER_LIMIT, "the Twilio account has reached its daily limit"),
}
_HTTP_STATUSES = {401: _CODES[20003], 403: _CODES[20003], 404: _CODES[20404], 429: _CODES[20429]}
_ANY_OTHER = (Remedy.OTHER_CHANNEL, "the text was not delivered")

_ARRIVED = frozenset({"delivered", "read"})
_FAILED = frozenset({"failed", "undelivered", "canceled", "partially_delivered"})


def refusal(code: int | None, http_status: int | None = None, sid: str | None = None) -> Handover:
    remedy, words = _CODES.get(code or 0) or _HTTP_STATUSES.get(http_status or 0, _ANY_OTHER)
    return failure(remedy, f"{words} ({code})" if code else words, sid)


def handover_of(sid: str, status: str, code: int | None) -> Handover:
    """Any status short of a final one says only that Twilio has the text."""
    if status in _FAILED:
        return refusal(code, sid=sid)
    return Handover(MessageStatus.DELIVERED if status in _ARRIVED else MessageStatus.SENT, sid)
