"""What a file of scans holds, and how it would be read. Nothing is stored."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from playbook.carriers import Meaning
from rules.inputs import SCAN_COLUMNS, Rejection, Scan
from rules.normalise import Normaliser, UnreadableError, parse_object
from rules.normalise.codes import CODE_COLUMNS, PLACED_BY_TEXT, UnknownCodeError, name_of
from rules.normalise.columns import UNREAD, Columns, column_key
from rules.normalise.phrases import placed_by_text
from streams.feeds.catalogue import SPREADSHEET
from streams.feeds.reader import Feed, Received
from streams.feeds.suggesting import UnknownCode, playbook_for, profile_for_json, profile_for_table
from streams.files.feed_file import FeedFile
from streams.files.table import FileError

_CARRIER_AND_TEXT = Columns(("carrier", "status_description"))


class CodeSeen(NamedTuple):
    carrier: str
    code: str
    reading: str


@dataclass
class Inspection:
    profiles: list[str] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # for each field, its column or path
    codes: Counter[CodeSeen] = field(default_factory=Counter)
    scans: int = 0
    rejections: list[tuple[int, str]] = field(default_factory=list)  # line and cause
    notes: list[str] = field(default_factory=list)
    profile_to_paste: str = ""
    playbook_to_paste: str = ""


def inspect(path: Path, normaliser: Normaliser, feed: Feed, now: datetime) -> Inspection:
    file = FeedFile(path, normaliser, feed, now)
    tally = _Tally(normaliser)
    try:
        for line, part in file.parts():
            for row in part.scans if isinstance(part, Received) else [part]:
                tally.add(line, row)
    except FileError as error:
        if not (error.headings or file.first_row):
            raise
        return Inspection(notes=[str(error)], profile_to_paste=_profile_for(file, error))
    found = tally.found
    found.profiles, found.sources = _how_it_is_read(file)
    found.notes = list(file.notes)
    if unread := _unread_columns(file):
        found.notes.append(f"Columns that are not read: {', '.join(unread)}.")
    found.playbook_to_paste = playbook_for(tally.unknown.values())
    return found


class _Tally:
    def __init__(self, normaliser: Normaliser) -> None:
        self.found = Inspection()
        self.unknown: dict[tuple[str | None, str], UnknownCode] = {}
        self._normaliser = normaliser

    def add(self, line: int, row: Scan | Rejection) -> None:
        if isinstance(row, Rejection):
            self.found.rejections.append((line, row.cause))
            with suppress(UnreadableError):
                self._add_if_its_code_is_unknown(row)
            return
        self.found.scans += 1
        reading = str(Meaning(status=row.status, reason=row.reason))
        if row.code and any(PLACED_BY_TEXT in warning for warning in row.warnings):
            self.unknown.setdefault((row.carrier, row.code), UnknownCode(row.carrier, row.code, reading))
            reading += ", by its text"
        self.found.codes[CodeSeen(row.carrier or "", row.code or row.status, reading)] += 1

    def _add_if_its_code_is_unknown(self, row: Rejection) -> None:
        fields, codes = parse_object(row.content), self._normaliser.codes
        written, said = _CARRIER_AND_TEXT.values(fields)
        carrier, text = codes.carrier_name(str(written or "").strip() or None), str(said or "")
        try:
            codes.place(carrier, fields, text)
        except UnknownCodeError:
            coding = codes.coding(carrier, fields)
            code = (carrier and name_of(coding)) or coding.code
            guess = placed_by_text(text or code, None) or Meaning()
            self.unknown.setdefault((carrier, code), UnknownCode(carrier, code, str(guess)))
            self.found.codes[CodeSeen(carrier or "", code, "not known")] += 1


def _how_it_is_read(file: FeedFile) -> tuple[list[str], dict[str, str]]:
    if file.shapes:
        shape = next(iter(file.shapes.values()))
        return list(file.shapes), shape.parcel | shape.scan
    chosen = file.reader.feed.profile
    headings = tuple(file.first_row)
    if file.reader.takes_as_it_is(headings):
        ours = Columns(SCAN_COLUMNS).candidates(headings)
        return ["Parceldesk's own columns"], {column: names[0] for column, names in ours}
    sources = file.reader.headings.likeliest(headings)
    if moment := [sources.pop(part) for part in ("date", "time") if part in sources]:
        sources["timestamp"] = " and ".join(moment)
    return [chosen.name if chosen else SPREADSHEET], sources


def _unread_columns(file: FeedFile) -> list[str]:
    headings = tuple(heading for heading in file.first_row if heading != UNREAD)
    if file.reader.takes_as_it_is(headings):
        read = [names[0] for _, names in Columns((*SCAN_COLUMNS, *CODE_COLUMNS)).candidates(headings)]
    else:
        read = list(file.reader.headings.likeliest(headings).values())
    ours = {column_key(column) for column in SCAN_COLUMNS}
    return [heading for heading in headings if heading not in read and column_key(heading) not in ours]


def _profile_for(file: FeedFile, error: FileError) -> str:
    if error.headings:
        return profile_for_table(error.headings, file.reader.headings)
    return profile_for_json(file.first_row, file.reader.headings)
