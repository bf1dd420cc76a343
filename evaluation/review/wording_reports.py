"""The policy's messages as a report, and the check that each fits a text."""

from collections.abc import Iterator

from evaluation.reports.report import Badge, Cell, Figure, Report, Table
from evaluation.review.findings import Value
from playbook.loader import PolicyError
from playbook.schema import Policy
from playbook.vocabulary import Tone
from playbook.wording.phrasebook import languages
from rules.messages.samples import Sample, samples

_MOST_FAULTS_NAMED = 5


class PreviewedMessage(Value):
    language: str
    tone: Tone
    name: str
    sms: str
    segments: int
    fits: bool
    has_link: bool
    email: str


class MessagePreview(Value):
    company: str
    max_segments: int
    messages: list[PreviewedMessage]


def check_lengths(policy: Policy) -> None:
    faults = list(dict.fromkeys(_over_the_limit(policy)))
    if not faults:
        return
    named = "; ".join(faults[:_MOST_FAULTS_NAMED])
    if len(faults) > _MOST_FAULTS_NAMED:
        named += f"; and {len(faults) - _MOST_FAULTS_NAMED} more"
    raise PolicyError(f"{named}. Shorten the wording, or raise messages.max_segments. `playbook messages` shows each.")


def preview_messages(policy: Policy, merchant_id: str | None, language: str | None) -> MessagePreview:
    if merchant_id is not None and merchant_id not in policy.merchants:
        raise PolicyError(f"The policy has no merchant {merchant_id!r}.")
    policy = policy.for_merchant(merchant_id)
    known = languages(policy)
    if language is not None and language not in known:
        raise PolicyError(f"There is no wording in {language!r}. Use one of {', '.join(known)}.")
    wanted = [language] if language else known
    messages = [_previewed(sample) for each in wanted for sample in samples(policy, each)]
    return MessagePreview(company=policy.company, max_segments=policy.messages.max_segments, messages=messages)


def preview_report(preview: MessagePreview) -> Report:
    """Where both tones give the same text, it is shown once."""
    by_language: dict[str, dict[str, PreviewedMessage]] = {}
    for message in preview.messages:
        by_language.setdefault(message.language, {}).setdefault(message.sms, message)
    columns = ["Message", "Tone", "Segments", "Text"]
    tables = [
        Table(f"Language: {language}", columns, [_row(message) for message in messages.values()])
        for language, messages in by_language.items()
    ]
    too_long = sum(not message.fits for message in preview.messages)
    figures = [
        Figure("Most segments", str(preview.max_segments)),
        Figure("Too long", str(too_long), mood="bad" if too_long else "good"),
    ]
    return Report(f"Messages from {preview.company}", "Filled with sample values.", figures, tables)


def _over_the_limit(policy: Policy) -> Iterator[str]:
    for merchant_id in (None, *policy.merchants):
        theirs = policy.for_merchant(merchant_id)
        if not theirs.messages.enabled:
            continue
        owner = f"merchants.{merchant_id}." if merchant_id else ""
        limit = theirs.messages.max_segments
        for language in languages(theirs):
            for sample in samples(theirs, language):
                if not sample.fits:
                    yield f"{owner}wording.{language}: {sample.name} takes {sample.segments} SMS segments, over {limit}"


def _previewed(sample: Sample) -> PreviewedMessage:
    return PreviewedMessage(**sample._asdict())


def _row(message: PreviewedMessage) -> list[Cell]:
    segments = message.segments if message.fits else Badge(str(message.segments), "bad")
    return [message.name, message.tone.lower(), segments, message.sms]
