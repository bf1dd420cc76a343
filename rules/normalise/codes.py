"""From a carrier's or an aggregator's codes to a status and a reason."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from playbook.carriers import Meaning, built_in_name, carrier_key, code_key, parent_name
from playbook.carriers.built_in import Entry, code_table
from playbook.schema import Policy
from playbook.vocabulary import EXCEPTION_STATUSES, Status
from rules.lessons.lesson import NO_LESSONS, Lessons
from rules.normalise import choices
from rules.normalise.columns import Columns
from rules.normalise.errors import UnreadableError, missing, unreadable
from rules.normalise.limits import MAX_ID_CHARS
from rules.normalise.phrases import placed_by_text
from rules.normalise.text import digits, line, note

# `status_source` names the table that `status_code` is from, where that is not the carrier's.
CODE_COLUMNS = ("status_code", "status_type", "status_detail", "status_source", "carrier_code")
PLACED_BY_TEXT = "it was placed by its text"
_MOST_DETAILS = 4
_TROUBLE = EXCEPTION_STATUSES | {Status.RETURNING}


class UnknownCodeError(UnreadableError):
    """A playbook can give it a meaning."""


class Coding(NamedTuple):
    """All that a row says in codes."""

    carrier: str | None
    code: str
    details: tuple[str, ...] = ()
    source: str | None = None
    carrier_code: str = ""  # beside an aggregator's own


class Placed(NamedTuple):
    meaning: Meaning
    code: str | None  # as a policy would name it
    warning: str | None = None


class Codes:
    """The policy's own codes come first, then the tables that ship, then lessons, and last the text."""

    def __init__(self, policy: Policy, lessons: Callable[[], Lessons] | None = None) -> None:
        self._policy = policy
        self._lessons = lessons or (lambda: NO_LESSONS)
        self._columns = Columns(CODE_COLUMNS)
        self._statuses = choices.statuses(policy)
        self._spellings = {carrier_key(name): name for name in policy.carriers}
        self._taught = lru_cache(maxsize=256)(self._taught_for)
        self._placed = lru_cache(maxsize=8192)(self._place)

    def carrier_name(self, written: str | None) -> str | None:
        if written is None:
            return None
        return built_in_name(written) or self._spellings.get(carrier_key(written), written)

    def plain_meaning(self, carrier: str | None, code: str | None) -> Meaning | None:
        """One of our statuses, or one under `status_codes`, that the carrier's entry gives no other meaning."""
        status = self._statuses.find(code or "")
        if status is None or code_key(code or "") in self._taught(carrier):
            return None
        return Meaning(status=status)

    def place(self, carrier: str | None, fields: Mapping[str, object], text: str) -> Placed:
        coding = self.coding(carrier, fields)
        try:
            placed = self._placed(coding, text)
        except UnknownCodeError:
            if taught := self._by_a_lesson(coding):
                return taught
            raise
        return (self._by_a_lesson(coding) or placed) if placed.warning else placed

    def _by_a_lesson(self, coding: Coding) -> Placed | None:
        meaning = self._lessons().meaning_of(coding.carrier, name_of(coding))
        return Placed(meaning, name_of(coding)) if meaning else None

    def coding(self, carrier: str | None, fields: Mapping[str, object]) -> Coding:
        code, kind, details, source, carrier_code = self._columns.values(fields)
        coding = Coding(
            carrier,
            _code("status_code", code),
            _details(details),
            line("status_source", source),
            _code("carrier_code", carrier_code),
        )
        # UPS's exports give the type of a scan in one column and its code in another.
        kind = _code("status_type", kind)
        if kind and kind != coding.code and _is_a_code_of(carrier, kind):
            return coding._replace(code=kind, details=tuple(filter(None, (coding.code, *coding.details))))
        return coding

    def _place(self, coding: Coding, text: str) -> Placed:
        name = name_of(coding)
        if meaning := self._in_the_policy(coding):
            return Placed(meaning, name)
        if coding.source is None and (meaning := self.plain_meaning(coding.carrier, coding.code)):
            return Placed(meaning, None)
        entries = list(_in_the_tables(coding))
        for entry in entries:
            if not entry.vague:
                return Placed(entry.meaning, name)
        if entries:
            coded = _most_telling(entries)
            return Placed(placed_by_text(text, coded) or coded, name)
        return self._by_text_alone(coding, text)

    def _in_the_policy(self, coding: Coding) -> Meaning | None:
        own = [*(f"{coding.code}/{detail}" for detail in coding.details), coding.code]
        for whose, codes in ((coding.carrier, [coding.carrier_code, *own]), (coding.source or coding.carrier, own)):
            taught = self._taught(whose)
            for code in map(code_key, codes):
                if code in taught:
                    return taught[code]
        return None

    def _taught_for(self, carrier: str | None) -> dict[str, Meaning]:
        codes = self._policy.carrier(carrier).codes if carrier else self._policy.known_codes
        return {code_key(code): meaning for code, meaning in codes.items()}

    def _by_text_alone(self, coding: Coding, text: str) -> Placed:
        code, whose = coding.code, coding.source or coding.carrier
        if meaning := self.plain_meaning(None, code):
            return Placed(meaning, None)
        if not parent_name(whose or ""):
            raise _unknown(coding)
        # Some exports have words where the code should be.
        meaning = placed_by_text(text, None) or placed_by_text(code, None)
        if meaning is None and not text:
            raise _unknown(coding)
        name = name_of(coding)
        if not name or " " in name:
            return Placed(meaning or Meaning(), None, f"status_code is not a code; {PLACED_BY_TEXT}.")
        warning = unreadable("status_code", name, f"is not in the table for {whose}; {PLACED_BY_TEXT}")
        return Placed(meaning or Meaning(), name, str(warning))


def name_of(coding: Coding) -> str | None:
    """The carrier's own code where the row has it, else the aggregator's."""
    if coding.carrier_code and " " not in coding.carrier_code:
        return coding.carrier_code[:MAX_ID_CHARS]
    return "/".join([coding.code, *coding.details[:1]])[:MAX_ID_CHARS] or None


def _in_the_tables(coding: Coding) -> Iterator[Entry]:
    """Most exact first."""
    if coding.carrier_code:
        yield from _in_table(coding.carrier, coding.carrier_code, ())
    yield from _in_table(coding.source or coding.carrier, coding.code, coding.details)


def _in_table(whose: str | None, code: str, details: tuple[str, ...]) -> list[Entry]:
    name = parent_name(whose or "")
    if name is None:
        return []
    table = code_table(name)
    key, _, written_with_it = table.key(code).partition("/")
    pairs = [f"{key}/{code_key(detail)}" for detail in (written_with_it, *details)]
    found = [table.entries[each] for each in (*pairs, key) if each in table.entries]
    if not found and key in table.details:
        return [table.details[key]]
    return found


def _most_telling(entries: list[Entry]) -> Meaning:
    """The first, unless it says no more than "exception" and a later one names the trouble."""
    telling = [entry.meaning for entry in entries if entry.meaning != Meaning()]
    first = entries[0].meaning
    if first == Meaning() and telling and telling[0].status in _TROUBLE:
        return telling[0]
    return first


def _is_a_code_of(carrier: str | None, code: str) -> bool:
    name = parent_name(carrier or "")
    return name is not None and code_key(code) in code_table(name).entries


def _code(column: str, value: object) -> str:
    text = note(column, value)
    return digits(column, value) if len(text) <= MAX_ID_CHARS else text


def _details(value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else [value]
    return tuple(filter(None, (_code("status_detail", part) for part in parts[:_MOST_DETAILS])))


def _unknown(coding: Coding) -> UnreadableError:
    if not coding.code:
        return missing("status_code")
    otherwise = "under its carrier's codes" if coding.carrier else "name its carrier with --carrier"
    fix = f"is not known; map it to a status under status_codes in the playbook, or {otherwise}"
    return UnknownCodeError(str(unreadable("status_code", coding.code, fix)))
