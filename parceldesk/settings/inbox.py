"""How long a login lasts, and whether its cookie may travel in the clear."""

from pydantic import Field

from parceldesk.settings import FromEnvironment


class InboxSettings(FromEnvironment):
    session_hours: float = Field(default=12, gt=0, le=24 * 30)
    # Behind a proxy that ends TLS, this is how we know that the browser is on HTTPS.
    public_url: str | None = None
