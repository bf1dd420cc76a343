"""Local readers find the reasons that a note gives, and say where they are unsure."""

from rules.notes.answers import Answer
from rules.notes.reader import carries_instructions, likely_reasons

__all__ = ["Answer", "carries_instructions", "likely_reasons"]
