"""X12 214 shipment statuses. Paths cannot split segments, so this turns them into a document that paths can read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rules.normalise import UnreadableError

_START = re.compile(r"[\s\ufeff]*(?=ISA([^\w\s])[0-9]{2}\1)")
_TRAILER = re.compile(r"[\s\x1a]*(?:$|IEA|GE|SE)")
_ISA_ELEMENTS = 16
_ESTIMATES = frozenset({"AG", "X2"})
_OTHER_FORECASTS = frozenset({"AA", "B6", "C1"})
_RECIPIENTS = frozenset({"CN", "ST"})
_ZONES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AT": "America/Anchorage",
    "HT": "Pacific/Honolulu",
    "TT": "America/Halifax",
    "NT": "America/St_Johns",
    "ES": "EST",
    "ED": "EDT",
    "CS": "CST",
    "CD": "CDT",
    "MS": "MST",
    "MD": "MDT",
    "PS": "PST",
    "PD": "PDT",
    "AS": "AKST",
    "AD": "AKDT",
    "HS": "HST",
    "TS": "AST",
    "TD": "ADT",
    "NS": "NST",
    "ND": "NDT",
    "UT": "UTC",
    "GM": "UTC",
    "LT": "",
    **{f"{hours:02}": f"+{hours}" for hours in range(1, 13)},
    **{f"{25 - hours}": f"-{hours}" for hours in range(1, 13)},
}


class Segment(list[str]):
    def at(self, place: int) -> str:
        """An element by its number in the standard. Trailing ones may be left out."""
        return self[place] if place < len(self) else ""


@dataclass
class _Shipment:
    """One transaction set, from ST to SE."""

    is_test: bool
    number: str = ""
    carrier: str = ""
    estimate: str = ""
    references: dict[str, str] = field(default_factory=dict)
    recipient: dict[str, Any] = field(default_factory=dict)
    scans: list[dict[str, str]] = field(default_factory=list)
    _party: str = ""
    _loop_start: int = 0

    def take(self, segment: Segment) -> None:
        match segment[0]:
            case "B10":
                self.number = segment.at(1) or segment.at(2)
                self.carrier = segment.at(3)
            case "LX":
                self._loop_start = len(self.scans)
                self._party = ""
            case "AT7":
                self._take_status(segment)
            case "L11":
                self._take_reference(segment.at(2), segment.at(1))
            case "K1" | "NTE":
                self._note_on_the_loop("remark", " ".join(segment[1 if segment[0] == "K1" else 2 :]))
            case "N1" | "N3" | "N4":
                self._take_party(segment)

    def _take_status(self, segment: Segment) -> None:
        status = segment.at(1)
        if status in _ESTIMATES:
            self.estimate = segment.at(5)
        elif status and status not in _OTHER_FORECASTS:  # with no status, it is an appointment
            zone = _ZONES.get(segment.at(7), segment.at(7))
            time = segment.at(6)[:6]  # it may go on to hundredths of a second
            # Canada Post gives its own code once, above the one status in the set.
            carrier_code = "" if self.scans else self.references.get("86", "")
            scan = {"status": status, "reason": segment.at(2), "carrier_code": carrier_code}
            self.scans.append(scan | {"date": segment.at(5), "time": time, "zone": zone})

    def _take_reference(self, qualifier: str, value: str) -> None:
        self.references.setdefault(qualifier, value)
        if qualifier == "86":
            self._note_on_the_loop("carrier_code", value)

    def _note_on_the_loop(self, key: str, value: str) -> None:
        for scan in self.scans[self._loop_start :][-1:]:
            scan[key] = value

    def _take_party(self, segment: Segment) -> None:
        if segment[0] == "N1":
            self._party = segment.at(1)
        if self._party not in _RECIPIENTS:
            return
        if segment[0] == "N1":
            self.recipient = {"name": segment.at(2)}
        elif segment[0] == "N3":
            self.recipient.setdefault("street", []).extend(segment[1:])
        else:
            self.recipient |= {"city": segment.at(1), "state": segment.at(2), "postcode": segment.at(3)}


def is_x12(text: str) -> bool:
    return _START.match(text) is not None


def parse_x12(text: str) -> dict[str, Any]:
    shipments: list[_Shipment] = []
    current: _Shipment | None = None
    is_test = False
    for segment in _segments(text):
        if segment[0] == "ISA":
            is_test = segment.at(15) == "T"
        elif segment[0] == "ST":
            current = _Shipment(is_test) if segment.at(1) == "214" else None
            shipments += [current] if current else []
        elif current:
            current.take(segment)
    if not shipments:
        raise UnreadableError("The message is X12, but has no 214 shipment status in it; send a 214.")
    return {"x12_214": [vars(shipment) for shipment in shipments]}


def _segments(text: str) -> Iterator[Segment]:
    """The ISA segment declares the separators. It is counted by elements, since its padding is often trimmed."""
    text = text.lstrip("\ufeff \t\r\n")
    separator = text[3]
    last = text.split(separator, _ISA_ELEMENTS)[_ISA_ELEMENTS:]
    if not last or len(last[0]) < 2:
        raise UnreadableError("The message is X12, but ends within its ISA segment; send it again.")
    terminator = last[0][1]
    if terminator not in "\r\n":
        text = re.sub("[\r\n]", "", text)  # some systems wrap their lines at 80 characters
    *segments, rest = text.split(terminator)
    if not _TRAILER.match(rest):
        raise UnreadableError("The message is X12, but ends in the middle of a segment; send it again.")
    for segment in segments:
        if segment.strip():
            yield Segment(element.strip() for element in segment.split(separator))
