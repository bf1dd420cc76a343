"""Every table. Importing this package fills `SQLModel.metadata`, which the migrations are tested against."""

from ledger.tables import accounts, log, operations, personal, projections

__all__ = ["accounts", "log", "operations", "personal", "projections"]
