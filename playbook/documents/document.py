"""A playbook in prose, once it is split."""

from dataclasses import dataclass

from playbook.loader import PolicyError


class DocumentError(PolicyError):
    """A document that cannot be read. The message says what to do about it."""


@dataclass(frozen=True)
class Passage:
    """One clause: a paragraph, a list item or a table row."""

    id: str
    """The document's own number where it gives one, else ¶ and the clause's position."""
    heading: str
    page: int | None
    text: str
    lead: str = ""
    """The line that introduces its list, or its table's header."""


@dataclass(frozen=True)
class Document:
    source: str
    headings: tuple[str, ...]
    clauses: tuple[Passage, ...]
