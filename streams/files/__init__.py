"""Tables in files: CSV, xlsx, JSON Lines and SQLite in, CSV out. Heavy libraries load only when a file needs them."""

from streams.files.reference import read_reference
from streams.files.rows import read_rows
from streams.files.scans import SortedScans, sorted_scans
from streams.files.table import FileError, Row

__all__ = ["FileError", "Row", "SortedScans", "read_reference", "read_rows", "sorted_scans"]
