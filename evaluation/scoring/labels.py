"""A label file's rows, and the scan row that each belongs to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evaluation.handled import Handled
from playbook.reasons import Handling
from playbook.schema import Policy
from playbook.vocabulary import Oversight, Resolution, Tone
from rules.normalise import UnreadableError, choices
from rules.normalise.columns import Columns, column_name
from rules.normalise.errors import missing
from rules.normalise.text import identifier, word

REQUIRED = ("shipment_id",)
LABEL_COLUMNS = (
    "is_exception",
    "expected_reason",
    "expected_resolution",
    "expected_tone",
    "should_escalate",
    "expected_person",
    "expected_locker",
)

_PROBLEMS_SHOWN = 5
_COLUMNS = Columns(REQUIRED + LABEL_COLUMNS)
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
    is_exception: bool | None
    resolutions: tuple[Resolution, ...] = ()  # any one of them is right
    tone: Tone | None = None
    people: tuple[Oversight, ...] = ()  # likewise
    locker_id: str | None = None
    reasons: tuple[str, ...] = ()  # any one of them is right
    is_scored: bool = True  # false where the row only keeps its scan's place
    checks_triage: bool = True

    def settled_by(self, row: Handled) -> "Label":
        """A label that does not say whether its scan is an exception takes the desk's word for that."""
        if self.is_exception is not None:
            return self
        return self._replace(is_exception=row.decision is not None, checks_triage=False)


class Labels(NamedTuple):
    rows: list[Label]
    knows_proceed: bool


def read_labels(rows: Iterable[tuple[int, Mapping[str, object], str | None]], policy: Policy) -> Labels:
    """Each row is its line, its fields and any fault in reading it. One bad row refuses the file."""
    labels, problems, names_people = [], [], False
    for line, fields, fault in rows:
        try:
            if fault:
                raise UnreadableError(fault)
            labels.append(_label(line, fields, policy))
            names_people = names_people or "expected_person" in _COLUMNS.present(fields)
        except UnreadableError as error:
            problems.append(f"line {line}: {error}")
    _refuse(problems)
    if not any(label.is_scored for label in labels):
        raise LabelError(f"labels no scan; on at least one row, give one of {', '.join(LABEL_COLUMNS)}.")
    if not any(label.resolutions for label in labels):
        return Labels(labels, knows_proceed=True)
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
    return {line: label for line, label in pairs if label.is_scored}


def _label(line: int, fields: Mapping[str, object], policy: Policy) -> Label:
    given = _COLUMNS.present(fields)
    shipment_id = identifier("shipment_id", given.get("shipment_id"))
    if not shipment_id:
        raise missing("shipment_id")
    said = {column: _said(column, given.get(column)) for column in LABEL_COLUMNS}
    escalates = choices.yes_or_no("should_escalate", said["should_escalate"])
    label = Label(
        line,
        shipment_id,
        is_exception=choices.yes_or_no("is_exception", said["is_exception"]),
        resolutions=_resolutions(said["expected_resolution"]),
        tone=choices.tone("expected_tone", said["expected_tone"]),
        people=_people(escalates, _person("expected_person", said["expected_person"])),
        locker_id=identifier("expected_locker", given.get("expected_locker")),
        reasons=_reasons(said["expected_reason"], policy),
    )
    if "is_exception" in given:
        label = label._replace(is_scored=label.is_exception is not None)
    else:
        label = _with_triage_implied(label, given, policy)
    if label.resolutions and not label.is_exception:
        raise UnreadableError("only an exception has an expected_resolution; write N/A, or YES under is_exception.")
    return label


def _resolutions(text: str) -> tuple[Resolution, ...]:
    each = (_resolution("expected_resolution", _said("expected_resolution", one)) for one in text.split("|"))
    return tuple(filter(None, each))


def _reasons(text: str, policy: Policy) -> tuple[str, ...]:
    names = tuple(column_name(one) for one in text.split("|") if one.strip())
    if not set(names) <= policy.reasons.keys():
        raise UnreadableError(f"expected_reason is no reason of the policy; use one of {', '.join(policy.reasons)}.")
    return names


def _with_triage_implied(label: Label, given: Mapping[str, object], policy: Policy) -> Label:
    """With no is_exception column, the other columns say what they can."""
    if label.resolutions or label.locker_id:
        return label._replace(is_exception=True)
    harmless = {policy.reasons[name].handling is Handling.INFORMATIONAL for name in label.reasons}
    if len(harmless) == 1:
        return label._replace(is_exception=not harmless.pop())
    says_no_resolution = bool(str(given.get("expected_resolution") or "").strip())  # it is N/A
    if says_no_resolution:
        return label._replace(is_exception=False)
    return label._replace(is_scored=bool(label.reasons or label.tone or label.people))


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
