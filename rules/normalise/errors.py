"""Why a value cannot be used."""

import re

MAX_QUOTED_CHARS = 48
UNDECODED = "Some characters could not be decoded and were replaced; save the file as UTF-8."


class UnreadableError(ValueError):
    """One sentence with the field, the cause and the fix. It never quotes a note or contact details."""


def unreadable(column: str, word: str, cause_and_fix: str) -> UnreadableError:
    """For codes, numbers and dates. Anything longer, or an email address, has slipped in from another column."""
    quotable = len(word) <= MAX_QUOTED_CHARS and "@" not in word
    return UnreadableError(f'{column} "{word}" {cause_and_fix}.' if quotable else f"{column} {cause_and_fix}.")


def unquoted(warning: str) -> str:
    """For the log, which cannot be erased: the value may be a name or a number in the wrong column."""
    return re.sub(r'^(\w+) ".*"', r"\1", warning, flags=re.DOTALL)


def missing(column: str) -> UnreadableError:
    return UnreadableError(f"{column} is missing; every row needs one.")
