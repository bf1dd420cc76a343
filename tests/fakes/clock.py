from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

CHICAGO = ZoneInfo("America/Chicago")


def local(text):
    """A time in the default policy's zone, as UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=CHICAGO).astimezone(UTC)


TUESDAY = local("2026-03-03 10:00")


class FakeClock:
    def __init__(self, now=TUESDAY):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)

    def set(self, text):
        self.now = local(text)
