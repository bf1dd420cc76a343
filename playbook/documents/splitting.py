"""Give each clause its id, heading, page and lead."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from playbook.documents.blocks import Block, blocks, label_of
from playbook.documents.document import Document, Passage


def split(source: str, pages: Sequence[str], numbered: bool) -> Document:
    headings: list[str] = []
    clauses: list[Passage] = []
    uses: Counter[str] = Counter()
    lead = ""
    for kind, group in groupby((block for block in blocks(pages) if block.text), key=lambda block: block.kind):
        run = list(group)
        if kind == "heading":
            headings += [block.text for block in run]
            lead = ""
            continue
        if kind == "row" and _is_header(run[0]) and len(run) > 1:
            header = run[0].text
            lead, run = f"{lead} {header}".strip(), [row for row in run if row.text != header]  # pages repeat it
        heading = headings[-1] if headings else ""
        for block in run:
            if kind == "paragraph" or "." in block.label:
                lead = ""
            name = _name(block.label, heading, clauses) or f"¶{len(clauses) + 1}"
            uses[name] += 1
            unique = name if uses[name] == 1 else f"{name}#{uses[name]}"
            clauses.append(Passage(unique, heading, block.page if numbered else None, block.text, lead))
            if block.text.endswith(":"):
                lead = block.text
    return Document(source, tuple(headings), tuple(clauses))


def _is_header(row: Block) -> bool:
    return not any(character.isdigit() or character == "." for character in row.text)


def _name(label: str, heading: str, earlier: Sequence[Passage]) -> str:
    """Item 2 under heading 4 is 4.2, and item (b) after clause 4.2 is 4.2(b)."""
    section = label_of(heading)[0]
    if label.isdigit() and section:
        return f"{section}.{label}"
    if label.isalpha() and label.islower():
        follows_one = earlier and earlier[-1].heading == heading and not earlier[-1].id.startswith("¶")
        return f"{earlier[-1].id.partition('(')[0] if follows_one else section}({label})"
    return label
