"""A mail relay's refusals in our terms. Its words are read and never kept, since they may quote the address."""

import re

from rules.messages.handover import Handover, Remedy, failure

_TRANSACTION_FAILED = 554
_ENHANCED_CODE = re.compile(r"\s*([45]\.\d{1,3}\.\d{1,3})\b")

# Every email would be refused alike, whoever it was for.
_ABOUT_US = re.compile(
    r"""^5\.(1\.7|1\.8|7\.8|7\.57|7\.60|2\.252)\b
    | authentication\ (is\ )?required | not\ authenticated | SendAsDenied
    | relay(ing)?\ (access\ )?(denied|not\ permitted) | sender\ address\ rejected
    | not\ authorized\ to\ perform | sending\ (is\ )?(paused|suspended) | account\ is\ paused""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_VERIFIED = re.compile(r"not verified|verified sender", re.IGNORECASE)
_OVER_OUR_QUOTA = re.compile(r"^5\.4\.5\b|daily .{0,30}(quota|limit)|SubmissionQuotaExceeded", re.IGNORECASE)


def sender_refused(code: int, said: bytes | str, what: str) -> Handover:
    """At the login, or at our own address."""
    if _OVER_OUR_QUOTA.search(_text(said)):
        return _over_quota(code)
    if code < 500:
        return _put_off(code, what)
    return failure(Remedy.PAUSE, f"the mail relay refused {what} ({code})")


def email_refused(code: int, said: bytes | str, what: str, to: str) -> Handover:
    """At the recipient or the content. Many relays wait until then to object to the sender or the account."""
    words = _text(said)
    if _OVER_OUR_QUOTA.search(words):
        return _over_quota(code)
    if code < 500:
        return _put_off(code, what)

    enhanced = _ENHANCED_CODE.match(words)
    codes = f"{code} {enhanced[1]}" if enhanced else str(code)
    # An account on trial must have its recipients verified too, and is then told of them by name.
    sender_is_unverified = _NOT_VERIFIED.search(words) and to.casefold() not in words.casefold()
    if sender_is_unverified or _ABOUT_US.search(words):
        return failure(Remedy.PAUSE, f"the mail relay refused our account or sending address ({codes})")

    is_by_policy = code == _TRANSACTION_FAILED or words.startswith("5.7.")
    remedy = Remedy.REPORT if is_by_policy else Remedy.OTHER_CHANNEL
    return failure(remedy, f"the mail relay refused {what} ({codes})")


def _put_off(code: int, what: str) -> Handover:
    return failure(Remedy.RETRY, f"the mail relay put off {what} ({code})")


def _over_quota(code: int) -> Handover:
    return failure(Remedy.OVER_LIMIT, f"the mail account has reached its daily limit ({code})")


def _text(said: bytes | str) -> str:
    return said.decode(errors="replace") if isinstance(said, bytes) else said
