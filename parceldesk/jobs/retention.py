"""Apply the retention settings, every hour."""

import logging
from datetime import timedelta
from functools import partial

from ledger.core.store import Ledger
from ledger.privacy.retention import expire_contacts, expire_rejections, expire_texts, forget_expired
from parceldesk.jobs.lanes import Chore
from parceldesk.settings.retention import RetentionSettings

log = logging.getLogger(__name__)


def retention_chore(ledger: Ledger) -> Chore:
    return Chore(timedelta(hours=1), partial(expire, ledger, RetentionSettings.load()))


def expire(ledger: Ledger, settings: RetentionSettings) -> None:
    now, days = ledger.clock(), settings.retention_days
    removed = sum(expire_rejections(ledger, now - timedelta(days=settings.days_for_rejections)))
    if days:
        before = now - timedelta(days=days)
        removed += sum(expire_texts(ledger, before)) + sum(expire_contacts(ledger, before))
    if removed:
        log.info("retention removed %d rows", removed)
        forget_expired(ledger)
