"""A label file's rows, and the scan row that each belongs to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from playbook.vocabulary import Oversight, Resolution, Tone
from rules.normalise import UnreadableError, choices
from rules.normalise.columns import Columns
from rules.normalise.errors import missing
from rules.normalise.text import identifier, word

REQUIRED = ("shipment_id", "is_exception", "expected_resolution", "expected_tone", "should_escalate")
OPTIONAL = ("expected_person", "expected_locker")

_PROBLEMS_SHOWN = 5
_COLUMNS = Columns(REQUIRED + OPTIONAL)
_ACTIONS = {action.value: action for action in Resolution if action is not Resolution.NOT_APPLICABLE}
_resolution = choices.Choice(_ACTIONS, f"use {', '.join(_ACTIONS)} or N/A, with | between any that are equally right")
_person = choices.Choice(
    {"NOBODY": Oversight.NOBODY, "TOLD": Oversight.TOLD, "DECIDES": Oversight.DECIDES},
    "use told or decides, or leave it blank",
)
_PEOPLE = {
    True: (Oversight.TOLD, Oversight.DECIDES),
    False: (Oversight.NOBODY,),
    None: (),
}


class LabelError(Exception):
    """Labels that cannot be used. The message follows the file's name."""


class Label(NamedTuple):
    """An empty tuple or None is something that the label does not say."""

    line: int
    shipment_id: str
    is_exception: bool | None  # None where the row only keeps its scan's place
    resolutions: tuple[Resolution, ...] = ()  # any one of them is right
    tone: Tone | None = None
    people: tuple[Oversight, ...] = ()  # likewise
    locker_id: str | None = None


class Labels(NamedTuple):
    rows: list[Label]
    knows_proceed: bool


def read_labels(rows: Iterable[tuple[int, Mapping[str, object], str | None]]) -> Labels:
    """Each row is its line, its fields and any fault in reading it. One bad row refuses the file."""
    labels, problems, names_people = [], [], False
    for line, fields, fault in rows:
        try:
            if fault:
                raise UnreadableError(fault)
            labels.append(_label(line, fields))
            names_people = names_people or "expected_person" in _COLUMNS.present(fields)
        except UnreadableError as error:
            problems.append(f"line {line}: {error}")
    _refuse(problems)
    if all(label.is_exception is None for label in labels):
        raise LabelError("labels no scan; give is_exception on at least one row.")
    # A file with our own optional column was written with our vocabulary in mind.
    knows_proceed = names_people or any(Resolution.PROCEED in label.resolutions for label in labels)
    return Labels(labels if knows_proceed else list(map(_allowing_proceed, labels)), knows_proceed)


def by_scan_line(labels: Iterable[Label], scans: Iterable[tuple[int, str | None]]) -> dict[int, Label]:
    """A shipment's label rows match its scan rows in file order. A shipment with no label row is left unscored."""
    lines: defaultdict[str | None, list[int]] = defaultdict(list)
    theirs: defaultdict[str, list[Label]] = defaultdict(list)
    for line, shipment_id in scans:
        lines[shipment_id].append(line)
    for label in labels:
        theirs[label.shipment_id].append(label)
    _refuse([_mismatch(rows, lines[key]) for key, rows in theirs.items() if len(rows) != len(lines[key])])
    pairs = (pair for key, rows in theirs.items() for pair in zip(sorted(lines[key]), rows, strict=True))
    return {line: label for line, label in pairs if label.is_exception is not None}


def _label(line: int, fields: Mapping[str, object]) -> Label:
    shipment, *values, locker = _COLUMNS.values(fields)
    exception, resolutions, tone, escalate, person = map(_said, (*REQUIRED[1:], OPTIONAL[0]), values)
    if not (shipment_id := identifier("shipment_id", shipment)):
        raise missing("shipment_id")
    actions = (_resolution("expected_resolution", _said("expected_resolution", one)) for one in resolutions.split("|"))
    label = Label(
        line,
        shipment_id,
        choices.yes_or_no("is_exception", exception),
        tuple(filter(None, actions)),
        choices.tone("expected_tone", tone),
        _people(choices.yes_or_no("should_escalate", escalate), _person("expected_person", person)),
        identifier("expected_locker", locker),
    )
    if label.resolutions and not label.is_exception:
        raise UnreadableError("only an exception has an expected_resolution; write N/A, or YES under is_exception.")
    return label


def _said(column: str, value: object) -> str:
    text = word(column, value)
    return "" if text.upper() in ("N/A", "NA", "NONE") else text


def _people(escalate: bool | None, person: Oversight | None) -> tuple[Oversight, ...]:
    if person and escalate is not None and person not in _PEOPLE[escalate]:
        raise UnreadableError(f"expected_person is {person} and should_escalate is {'YES' if escalate else 'NO'}.")
    return (person,) if person else _PEOPLE[escalate]


def _allowing_proceed(label: Label) -> Label:
    also = (Resolution.PROCEED,) if Resolution.RESCHEDULE in label.resolutions else ()
    return label._replace(resolutions=label.resolutions + also)


def _mismatch(labels: list[Label], lines: list[int]) -> str:
    start = f"line {labels[0].line}: shipment {labels[0].shipment_id}"
    if not lines:
        return f"{start} has no scan; remove its labels or correct the id."
    counts = f"{_rows(len(labels), 'label')} and {_rows(len(lines), 'scan')}, the first on line {min(lines)}"
    return f"{start} has {counts}; give each scan one label row, with is_exception blank if it is not to be scored."


def _rows(number: int, kind: str) -> str:
    return f"{number:,} {kind} row{'s' * (number != 1)}"


def _refuse(problems: list[str]) -> None:
    if problems:
        more = [f"... and {len(problems) - _PROBLEMS_SHOWN:,} more."] * (len(problems) > _PROBLEMS_SHOWN)
        raise LabelError("\n".join([*problems[:_PROBLEMS_SHOWN], *more]))
