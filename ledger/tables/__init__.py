"""Every table. Importing this package fills `SQLModel.metadata`, which the migrations are tested against."""

from ledger.tables import log, operations, personal, projections

__all__ = ["log", "operations", "personal", "projections"]
