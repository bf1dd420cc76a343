"""Gather lines into headings, paragraphs, list items and table rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

_MARKED_HEADING = re.compile(r"#{1,6} (.+)|\*\*([^*]{1,160}[^*.:])\*\*")
_RULE = re.compile(r"[-=_*|:+─━═ ]{3,}")
_BULLET = re.compile(r"(?:[-*+•◦▪●·–☐□\x7f\uf0b7] +(?:\[[ xX]\] +)?|\[[ xX]\] +)")
_LABEL = re.compile(
    r"(?:(?i:rule|clause|article|section|part|chapter) |§ ?)(\d{1,3}(?:\.\d{1,3}){0,4})(?:[.:)]| ?[-–—])? +(?![a-z])"
    r"|((?:[A-Z]{1,3}-?)?\d{1,3}(?:\.\d{1,3}){1,4})[.:)]? +(?![a-z])"
    r"|(?!P[1-4]\b)([A-Z]{1,3}[-.]?\d{1,3})[.:)]? +(?![a-z])"
    r"|\(?(\d{1,3}|[a-zA-Z]|[ivxIVX]{2,4})[.)] +"
)
_EMPHASIS = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|`|(?<!\w)_{1,2}|_{1,2}(?!\w)|^(?:> ?){1,9}")
_CELL = re.compile(r"\S+(?: {1,2}\S+)*")
_RUNS_ON = re.compile(r"\b(?:section|clause|rule|see|in|of|to|at|than|the|an?)$", re.IGNORECASE)


@dataclass
class Block:
    kind: Literal["heading", "paragraph", "item", "row"]
    page: int
    cells: list[list[str]]
    """The lines of each cell. Only a row has more than one cell."""
    label: str = ""
    columns: list[int] = field(default_factory=list)
    """Where each cell starts, in a table laid out with spaces."""

    @property
    def text(self) -> str:
        return " | ".join(" ".join(" ".join(cell).split()) for cell in self.cells if any(cell))

    @property
    def last_line(self) -> str:
        return self.cells[-1][-1]


def blocks(pages: Sequence[str]) -> Iterator[Block]:
    lines = [(number, line) for number, page in enumerate(pages, 1) for line in page.strip("\n").splitlines()]
    guess_headings = not any(line.startswith("#") for _, line in lines)
    block: Block | None = None
    after_gap = False
    for (page, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
        line = line.expandtabs().replace("\xa0", " ").rstrip()
        if not line or _RULE.fullmatch(line):
            after_gap = True
            continue
        start = _start(page, line, following.strip(), guess_headings)
        if block and _continues(block, start, line, after_gap):
            _extend(block, line)
        else:
            yield from [block] if block else []
            block = _centred_row(page, line, block) or start
        after_gap = False
    yield from [block] if block else []


def label_of(text: str) -> tuple[str, str]:
    """A leading number such as 4.2, R7 or (b), and the rest."""
    match = _LABEL.match(text)
    return (match[match.lastindex or 0], text[match.end() :]) if match else ("", text)


def _start(page: int, line: str, following: str, guess_headings: bool) -> Block:
    """The block that this line would begin, if it began one."""
    if marked := _MARKED_HEADING.fullmatch(line.strip()):
        return Block("heading", page, [[_unmarked(marked[1] or marked[2]).rstrip("# ")]])
    text = _unmarked(line)
    if text.startswith("|") or text.count(" | ") > 1:
        return Block("row", page, [[cell.strip()] for cell in text.strip("|").split("|")])
    bullet = _BULLET.match(text)
    label, rest = label_of(text[bullet.end() :] if bullet else text)
    if not bullet and not label and len(cells := list(_CELL.finditer(line))) > 1:
        return Block("row", page, [[cell[0]] for cell in cells], columns=[cell.start() for cell in cells])
    if not bullet and (guess_headings or _RULE.fullmatch(following)) and _looks_like_heading(label, rest, following):
        return Block("heading", page, [[text]])
    return Block("item" if bullet or label else "paragraph", page, [[rest]], label)


def _centred_row(page: int, line: str, above: Block | None) -> Block | None:
    """Where cells are centred, a row begins with the first line of its tallest cell, in whichever column that is."""
    indent = len(line) - len(line.lstrip())
    if not above or not any(abs(column - indent) <= 3 for column in above.columns[1:]):
        return None
    row = Block("row", page, [[] for _ in above.columns], columns=above.columns)
    _extend(row, line)
    return row


def _looks_like_heading(label: str, text: str, following: str) -> bool:
    next_label = label_of(following)[0]
    in_a_list = label and next_label and next_label.count(".") == label.count(".")
    is_short = (
        len(text.split()) <= (20 if text.endswith("?") else 8)
        and text[-1:] not in ".,;:!"
        and not _RUNS_ON.search(text)
    )
    return is_short and text[0].isupper() and not in_a_list and not following[:1].islower()


def _continues(block: Block, start: Block, line: str, after_gap: bool) -> bool:
    opening = line.lstrip()
    if block.columns:
        indented = len(line) - len(opening) > block.columns[0] + 3
        return ((indented or not block.cells[0]) and not after_gap) or opening[0].islower()
    if block.kind in ("heading", "row") or opening.startswith(("#", "|")) or _BULLET.match(opening):
        return False
    unfinished = not block.last_line.endswith((".", "!", "?", ":"))
    if after_gap or start.page != block.page:  # wide line spacing and page breaks both interrupt a sentence
        return unfinished and start.kind == "paragraph" and (opening[0].islower() or opening[0].isdigit())
    if start.kind == "item":
        repeats_a_number = block.last_line[-1:].isalpha() and re.match(r"\(\d+\) [a-z]", opening)  # thirty (30) days
        return bool(repeats_a_number or _RUNS_ON.search(block.last_line))
    return start.kind == "paragraph" or (unfinished and block.kind == "paragraph")


def _extend(block: Block, line: str) -> None:
    if not block.columns:
        block.cells[0].append(_unmarked(line))
        return
    for cell in _CELL.finditer(line):
        distances = [abs(column - cell.start()) for column in block.columns]
        block.cells[distances.index(min(distances))].append(cell[0])


def _unmarked(line: str) -> str:
    return _EMPHASIS.sub("", line.strip()).strip()
