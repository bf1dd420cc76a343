"""Where the desk is told of urgent work orders. Nowhere, until it is configured."""

from pydantic import Field

from notifications.settings import SigningKey, WebUrl
from parceldesk.settings import FromEnvironment


class AlertSettings(FromEnvironment):
    alert_url: WebUrl | None = None
    alert_secret: SigningKey | None = None
    alert_email: str | None = Field(default=None, pattern=r"^[^@\s,;<>]+@[^@\s,;<>]+$")
    alert_gap_seconds: int = Field(default=120, ge=0, le=86_400)
