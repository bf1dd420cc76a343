"""The stated limits on input. Each lies above anything real."""

from datetime import timedelta

MAX_MESSAGE_BYTES = 64 * 1024  # one JSON message, and one stored rejection
MAX_ROW_CHARS = 64 * 1024
MAX_ROW_LINES = 100
MAX_NESTING = 16

MAX_PAYLOAD_BYTES = 8 * 1024 * 1024  # a carrier's reply or webhook, which may hold a photo
MAX_PAYLOAD_NESTING = 32
MAX_PAYLOAD_SCANS = 10_000  # in one webhook or message
MAX_DOCUMENT_CHARS = 64 * 1024 * 1024  # a file that is one JSON or X12 document

MAX_NOTE_CHARS = 4_000
MAX_TEXT_CHARS = 500  # a name, an address, opening hours
MAX_ID_CHARS = 128  # and any code, number or date
MAX_ATTEMPT = 99
MAX_NUMBER = 1_000_000
MAX_SERVED_ZIPS = 500
MAX_CLOSED_DATES = 300

YEARS = range(2000, 2100)
MAX_AHEAD = timedelta(days=1)

MAX_ROWS_TO_HEADER = 50
MAX_XLSX_BYTES = 256 * 1024 * 1024  # unpacked
MAX_XLSX_RATIO = 100  # unpacked size to packed size
MAX_XLSX_ROWS = 1_048_576  # Excel's own
MAX_SQLITE_VALUE_BYTES = 16 * 1024 * 1024
