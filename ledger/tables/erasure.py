"""What is remembered of an erasure, so that it lasts."""

from sqlmodel import Field, SQLModel

from ledger.tables.columns import table_of


class ErasedInputRow(SQLModel, table=True):
    """Rejected input that was erased. It may name no customer, so it is known again by its keyed digest."""

    __tablename__ = "erased_inputs"

    digest: str = Field(primary_key=True)


erased_inputs = table_of(ErasedInputRow)
