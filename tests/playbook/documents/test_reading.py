import codecs

import pytest
from fpdf import FPDF
from PIL import Image

from playbook.documents.document import DocumentError
from playbook.documents.reading import MAX_CHARACTERS, MAX_DOCUMENT_BYTES, MAX_PAGES, parse_document, read_document

MARKDOWN = """\
# Handbook

## 4. Damage

Check the **driver’s** note, and see section
4.2. Then decide:

1. Deliver a scuffed box.
2. Replace a leaking one.
   (a) Tell a supervisor.

| Tier | Credit |
|---|---|
| VIP | £5 |
"""


def pdf_of(*pages, password=None):
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    for page in pages:
        pdf.add_page()
        if callable(page):
            page(pdf)
        else:
            pdf.multi_cell(0, 6, page)
    return bytes(pdf.output())


def a_scan(pdf):
    pdf.image(Image.new("L", (40, 40)), w=180)


def test_paragraphs_items_and_rows_are_clauses_under_their_heading():
    clauses = parse_document("handbook.md", MARKDOWN.encode()).clauses
    assert [(clause.id, clause.text) for clause in clauses] == [
        ("¶1", "Check the driver’s note, and see section 4.2. Then decide:"),
        ("4.1", "Deliver a scuffed box."),
        ("4.2", "Replace a leaking one."),
        ("4.2(a)", "Tell a supervisor."),
        ("¶5", "VIP | £5"),
    ]
    assert {(clause.heading, clause.page) for clause in clauses} == {("4. Damage", None)}
    assert clauses[1].lead.endswith("Then decide:")
    assert clauses[4].lead.endswith("Tier | Credit")


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + MARKDOWN.encode(),
        MARKDOWN.replace("\n", "\r\n").encode(),
        MARKDOWN.replace("\n", "  \n").encode(),
        MARKDOWN.encode("utf-16"),
        MARKDOWN.encode("cp1252"),
    ],
    ids=["bom", "crlf", "trailing spaces", "utf-16", "windows"],
)
def test_however_it_was_saved_it_reads_the_same(content):
    assert parse_document("a.md", content) == parse_document("a.md", MARKDOWN.encode())


@pytest.mark.parametrize("heading", ["LOST PARCELS", "Lost parcels\n------------", "Article 2 - Lost parcels"])
def test_plain_text_has_headings_too(heading):
    (clause,) = parse_document("a.txt", f"{heading}\n\nTrace it and\nreplace it.".encode()).clauses
    assert (clause.heading, clause.text) == (heading.splitlines()[0], "Trace it and replace it.")


def test_a_number_used_twice_still_gives_distinct_ids():
    assert [clause.id for clause in parse_document("a.md", b"1. Hold it.\n1. Ask.").clauses] == ["1", "1#2"]


def test_a_pdf_clause_knows_its_page_and_may_run_over_it():
    content = pdf_of(
        "Acme playbook\n\n1. Refusals\n\n1.1 Return the parcel to\n\nPage 1 of 2",
        "Acme playbook\n\nthe sender.\n1.2 Tell the customer.\n\nPage 2 of 2",
    )
    assert [(clause.id, clause.page, clause.text) for clause in parse_document("a.pdf", content).clauses] == [
        ("1.1", 1, "Return the parcel to the sender."),
        ("1.2", 2, "Tell the customer."),
    ]


def test_a_pdf_table_keeps_each_wrapped_cell_whole():
    action = "Hold the parcel at the depot and ask whether the customer wants it as it is or a replacement"

    def table(pdf):
        with pdf.table([["Damage", "Action"], ["Moderate", action], ["Severe", "Replace"]], text_align="LEFT"):
            pass

    clauses = parse_document("a.pdf", pdf_of(table)).clauses
    assert [clause.text for clause in clauses] == [f"Moderate | {action}", "Severe | Replace"]


def test_a_pdf_that_only_restricts_editing_is_read():
    assert parse_document("a.pdf", pdf_of("Hold it.", password="")).clauses[0].text == "Hold it."


def test_a_picture_on_the_cover_is_no_scan():
    assert parse_document("a.pdf", pdf_of(a_scan, "Hold it.")).clauses[0].page == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", lambda: pdf_of(a_scan), "probably a scan"),
        ("a.pdf", lambda: pdf_of("Hold it.", a_scan), "page 2 has no text"),
        ("a.pdf", lambda: pdf_of("Hold it.", password="secret"), "encrypted"),
        ("a.pdf", lambda: pdf_of("Hold it.")[:200], "damaged"),
        ("a.pdf", lambda: pdf_of(*["Hold it."] * (MAX_PAGES + 1)), "at most 100 pages"),
        ("a.docx", lambda: b"PK\x03\x04\x00\x00\x08\x00\x81\xff\x00", "not PDF, Markdown or text"),
        ("a.md", lambda: b"- Hold it.\n" * 5_001, "at most 5,000 clauses"),
        ("a.md", lambda: b"", "no clauses"),
        ("a.md", lambda: b"a" * (MAX_CHARACTERS + 1), "at most 250,000 characters"),
        ("a.md", lambda: b" " * (MAX_DOCUMENT_BYTES + 1), "at most 10 MiB"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(DocumentError, match=f"{name}: .*{message}"):
        read_document(tmp_path / name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DocumentError, match=r"Cannot read the document .*nowhere\.pdf"):
        read_document(tmp_path / "nowhere.pdf")
