"""Two independent readers turn a status and its note into facts, and say where they are unsure."""

from rules.notes.reader import carries_instructions, read_note

__all__ = ["carries_instructions", "read_note"]
