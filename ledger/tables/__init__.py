"""Every table. Importing this package fills `SQLModel.metadata`, which the migrations are tested against."""

from ledger.tables import accounts, erasure, log, messaging, operations, personal, projections, tokens

__all__ = ["accounts", "erasure", "log", "messaging", "operations", "personal", "projections", "tokens"]
