"""How long personal data is kept."""

from pydantic import Field

from parceldesk.settings import FromEnvironment

_CENTURY = 36_500


class RetentionSettings(FromEnvironment):
    retention_days: int | None = Field(default=None, ge=1, le=_CENTURY)
    rejection_days: int = Field(default=30, ge=1, le=_CENTURY)

    @property
    def days_for_rejections(self) -> int:
        return min(self.rejection_days, self.retention_days or _CENTURY)
