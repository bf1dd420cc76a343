"""Turn a row or a message, as people and carriers write it, into a scan or a piece of reference data."""

from rules.normalise.errors import UnreadableError
from rules.normalise.messages import parse_object, rejection
from rules.normalise.normaliser import Normaliser
from rules.normalise.reference import Parsed
from rules.normalise.times import DateOrder

__all__ = ["DateOrder", "Normaliser", "Parsed", "UnreadableError", "parse_object", "rejection"]
