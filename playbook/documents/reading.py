"""Read a PDF, Markdown or text file into a document."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from playbook.documents.document import Document, DocumentError
from playbook.documents.splitting import split

MAX_DOCUMENT_BYTES = 10 * 1024 * 1024
MAX_PAGES = 100
MAX_CHARACTERS = 250_000
MAX_CLAUSES = 5_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_PAGE_NUMBER = re.compile(r"\W{0,3}(page )?0( ?(of|/) ?0)?\W{0,3}")


def read_document(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return parse_document(path.name, file.read(MAX_DOCUMENT_BYTES + 1))
    except OSError as error:
        raise DocumentError(f"Cannot read the document {path}: {error.strerror}.") from None
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}.") from None


def parse_document(source: str, content: bytes) -> Document:
    if len(content) > MAX_DOCUMENT_BYTES:
        raise DocumentError(f"a document may be at most {MAX_DOCUMENT_BYTES // 1024**2} MiB")
    is_pdf = content.lstrip().startswith(b"%PDF-") or source.lower().endswith(".pdf")
    pages = _without_margins(_pdf_pages(content) if is_pdf else _text_pages(content))
    document = split(source, pages, numbered=is_pdf or len(pages) > 1)
    if not document.clauses:
        raise DocumentError("there are no clauses in it")
    if len(document.clauses) > MAX_CLAUSES:
        raise DocumentError(f"a document may hold at most {MAX_CLAUSES:,} clauses")
    return document


def _text_pages(content: bytes) -> list[str]:
    import chardet  # slow to import

    encoding = chardet.detect(content, max_bytes=MAX_DOCUMENT_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := content.decode(encoding, errors="replace")):
        raise DocumentError("not PDF, Markdown or text; save it as one of these")
    return list(_within_length(text.split("\f")))


def _pdf_pages(content: bytes) -> list[str]:
    try:
        pages = list(_within_length(_extract(content)))
    except DocumentError:
        raise
    except Exception:  # pypdf meets a broken file with almost any built-in error
        raise DocumentError("this PDF is damaged, or is not a PDF; export it again") from None
    if not any(pages):
        raise DocumentError("this PDF has no text, so it is probably a scan; run OCR on it or export the original")
    if scanned := [str(number) for number, page in enumerate(pages, 1) if number > 1 and page == ""]:
        raise DocumentError(f"page {', '.join(scanned)} has no text, so it is probably a scan; run OCR on it")
    return pages


def _extract(content: bytes) -> Iterator[str]:
    """The text of each page; "" for a picture with next to no words, as a scanner makes."""
    from pypdf import PdfReader  # slow to import

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it works around
    reader = PdfReader(BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise DocumentError("this PDF is encrypted; save a copy without the password")
    if len(reader.pages) > MAX_PAGES:
        raise DocumentError(f"a PDF may have at most {MAX_PAGES} pages")
    for page in reader.pages:
        text = page.extract_text(extraction_mode="layout") if "/Contents" in page else ""
        yield "" if len(text.split()) < 5 and len(page.images) else text + "\n"


def _within_length(pages: Iterable[str]) -> Iterator[str]:
    length = 0
    for page in pages:
        length += len(" ".join(page.split()))
        if length > MAX_CHARACTERS:
            raise DocumentError(f"a document may hold at most {MAX_CHARACTERS:,} characters of text")
        yield page


def _without_margins(pages: list[str]) -> list[str]:
    """Drop page numbers, and any first or last line that most pages repeat."""
    lines = [page.strip("\r\n").rstrip().splitlines() for page in pages]
    edges = Counter(shape for page in lines for shape in {_shape(line) for line in page[:1] + page[-1:]})
    running = {
        shape for shape, times in edges.items() if times > max(1, len(pages) / 2) or _PAGE_NUMBER.fullmatch(shape)
    }
    return [
        "\n".join(line for at, line in enumerate(page) if 0 < at < len(page) - 1 or _shape(line) not in running)
        for page in lines
    ]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.lower().split()))
