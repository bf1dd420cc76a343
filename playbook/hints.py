"""Help with a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Words to put after the name, or none if nothing is like it."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(typed.lower(), by_lower_case, n=1)
    return f" (did you mean {by_lower_case[nearest[0]]}?)" if nearest else ""
