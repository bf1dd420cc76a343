"""The feeds' webhooks, put together from their profiles, their secrets and the intake."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from inbox.feed_webhooks import Receipt
from ledger.core.intake import Intake
from ledger.core.metadata import Mode
from ledger.core.rejections import Origin
from parceldesk.settings.feeds import FeedSettings
from playbook.vocabulary import Outcome
from rules.normalise.columns import column_key
from streams.feeds.reader import Feed, FeedReader
from streams.feeds.signatures import Request, is_authentic

_MOST_NOTES = 20


class Webhook:
    def __init__(self, intake: Intake, feed: Feed, secret: str) -> None:
        assert feed.profile
        self._intake = intake
        self._profile = feed.profile
        self._secret = secret
        self._reader = FeedReader(intake.normaliser, replace(feed, takes_tests=intake.mode is not Mode.LIVE))

    def is_authentic(self, method: str, headers: Mapping[str, str], query: Mapping[str, str], body: bytes) -> bool:
        return is_authentic(Request(method, headers, query, body), self._profile, self._secret)

    def take(self, body: bytes) -> Receipt:
        # An envelope is not opened here: a sender may sign only part of its body, and the rest must not be read.
        received = self._reader.message(body, self._intake.ledger.clock(), unwrap=False)
        origin = Origin(f"webhook {self._profile.name}", "request")
        if details := received.details:
            self._intake.take_reference("shipments", [(origin, each) for each in details])
        scans = [(origin, self._intake.prepare(scan)) for scan in received.scans]
        taken = self._intake.take_scans(scans) if scans else []
        errors = [each.error for each in taken if each.error]
        return Receipt(
            accepted=len(taken) - len(errors),
            duplicates=sum(each.outcome is Outcome.DUPLICATE for each in taken),
            rejected=len(errors),
            notes=list(dict.fromkeys([*errors, *received.notes]))[:_MOST_NOTES],
            is_unreadable=bool(errors) and len(errors) == len(taken) and not received.shapes,
        )


def feed_webhooks(intake: Intake) -> Callable[[str], Webhook | None]:
    """By name, for each feed that has a secret."""
    settings = FeedSettings.load()
    secrets = settings.secrets()
    if secrets:
        settings.catalogue.check()
    webhooks = {name: Webhook(intake, settings.feed(name), secret) for name, secret in secrets.items()}
    return lambda name: webhooks.get(column_key(name))
