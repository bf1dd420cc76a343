"""The shape of a policy file."""

from datetime import date, time
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, field_validator, model_validator

from playbook.carriers import ANY_CARRIER, Carrier, Meaning, carrier_key, parent_name
from playbook.merging import merged
from playbook.reasons import Reason, ReasonName
from playbook.rows import Amount, Count, Part, Row, Span
from playbook.vocabulary import (
    Capacity,
    Channel,
    Concern,
    Oversight,
    Package,
    Priority,
    Situation,
    Size,
    Status,
    Tier,
    Tone,
    Veto,
)

MAX_CITATION_CHARACTERS = 1_000

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Family = Literal["injection", "lost", "refusal", "damage", "address", "attempt", "delay"]


def _quoted(value: object) -> object:
    # YAML reads an unquoted 20:00 as the base-60 number 1200.
    if isinstance(value, int):
        raise ValueError('put a time in quotes, as in "09:00"')
    return value


TimeOfDay = Annotated[time, BeforeValidator(_quoted)]
Language = Annotated[str, Field(pattern="^[a-z]{2,3}$")]
Entry = str | dict[str, str]  # one text, or one for each tone
Sections = dict[str, dict[str, Entry]]


def status_key(code: str) -> str:
    """Spell a carrier's code the one way that it is looked up."""
    return "_".join(code.upper().replace("-", " ").replace("_", " ").split())


class Section(Part):
    clauses: dict[str, str]


class Calendar(Part):
    timezone: ZoneInfo
    holidays: str | None
    closed_dates: tuple[date, ...]
    working_days: tuple[Weekday, ...] = Field(min_length=1)
    opens: TimeOfDay
    closes: TimeOfDay

    @model_validator(mode="after")
    def _opens_first(self) -> Self:
        if self.opens >= self.closes:
            raise ValueError("opens must come before closes")
        return self


class Triage(Section):
    duplicate_minutes: Span
    flagged_duplicate_hours: Span
    attempt_gap_minutes: Span
    max_attempts: Count
    history_days: Count
    perishable_delay_hours: Span
    perishable_wait_hours: Span
    fragile_damage_is_worse: bool
    replace_up_to_value: Amount
    precedence: tuple[Family, ...]

    @field_validator("precedence")
    @classmethod
    def _each_once(cls, families: tuple[Family, ...]) -> tuple[Family, ...]:
        if sorted(families) != sorted(get_args(Family)):
            raise ValueError("list every kind of situation once")
        return families


class PriorityRule(Part):
    """Matches when any one of its conditions does."""

    tiers: tuple[Tier, ...] = ()
    packages: tuple[Package, ...] = ()
    concerns: tuple[Concern, ...] = ()
    from_attempt: Count | None = None


class Trigger(Part):
    """Fires when all of its conditions hold."""

    clause: str
    enabled: bool = True
    person: Oversight = Oversight.TOLD
    tiers: tuple[Tier, ...] = ()
    packages: tuple[Package, ...] = ()
    concern: Concern | None = None
    attempt: Count | None = None
    history_from: Annotated[int, Field(ge=0)] | None = None
    delay_hours_above: Amount | None = None


class Deadlines(Section):
    blocking_minutes: Span
    urgent_minutes: Span
    notice_hours: Span
    return_business_days: Count
    replace_business_days: Count
    depot_hold_business_days: Count
    locker_pickup_business_days: Count
    stalled_business_days: Count
    silent_feed_working_hours: Span
    abandon_days: Count


class Instructions(Section):
    days_ahead: Count
    leave_up_to_value: Amount


class Patterns(Section):
    incident_delays: Count
    incident_minutes: Span
    driver_attempts: Count
    driver_minutes: Span
    driver_zips: Count


class Lockers(Section):
    takes: dict[Capacity, tuple[Size, ...]]
    refrigerate: tuple[Package, ...]


class VetoRule(Part):
    clause: str
    text: str
    overridable: bool = False


class Credits(Section):
    minor_damage: dict[Tier, Amount]
    worse_damage: dict[Tier, Amount]
    replaced_perishable: dict[Tier, Amount]

    @property
    def largest(self) -> float:
        return max((*self.minor_damage.values(), *self.worse_damage.values(), *self.replaced_perishable.values(), 0))


class Messages(Section):
    enabled: bool
    desk_contact: Annotated[str, Field(max_length=100)] | None
    order_wait_seconds: Annotated[int, Field(ge=0, le=3_600)]
    channels: dict[Tier, Channel]
    tones: dict[Tier, Tone]
    consent_collected_upstream: bool
    max_segments: Annotated[int, Field(ge=2, le=10)]
    sms_from: TimeOfDay
    sms_until: TimeOfDay
    sms_per_day: Count
    max_age_hours: Span

    @model_validator(mode="after")
    def _window_is_open(self) -> Self:
        if self.sms_from >= self.sms_until:
            raise ValueError("sms_from must come before sms_until")
        return self


class Citation(Part):
    """A passage of the operator's own playbook. It is quoted, and changes no decision."""

    source: str = Field(min_length=1, max_length=255)
    page: Annotated[int, Field(gt=0)] | None = None
    text: str = Field(min_length=1, max_length=MAX_CITATION_CHARACTERS)


class Policy(Part):
    version: str
    company: str = Field(min_length=1, max_length=30)
    currency_symbol: str = Field(max_length=4)
    phone_region: str = Field(pattern="^[A-Z]{2}$")
    calendar: Calendar
    status_codes: dict[str, Status]
    package_codes: dict[str, Package]
    tier_codes: dict[str, Tier]
    triage: Triage
    priorities: dict[Priority, PriorityRule]
    situations: dict[Situation, Row]
    reasons: dict[ReasonName, Reason]
    triggers: dict[str, Trigger]
    deadlines: Deadlines
    instructions: Instructions
    patterns: Patterns
    lockers: Lockers
    vetoes: dict[Veto, VetoRule]
    credits: Credits
    messages: Messages
    language: Language = "en"
    wording: dict[Language, Sections] = Field(default_factory=dict)
    citations: dict[Situation, tuple[Citation, ...]] = Field(default_factory=dict)
    carriers: dict[str, Carrier] = Field(default_factory=dict)
    known_codes: dict[str, Meaning] = Field(default_factory=dict)  # of scans that name no carrier
    known_texts: dict[str, ReasonName] = Field(default_factory=dict)
    merchants: dict[str, dict[str, Any]] = Field(default_factory=dict)

    def __hash__(self) -> int:
        """So that what is worked out from a policy can be cached."""
        return hash(self.fingerprint)

    def carrier(self, name: str | None) -> Carrier:
        """However its name is spelt. A service such as `FedEx Ground` falls back on its carrier's entry."""
        if not name or not self.carriers:
            return ANY_CARRIER
        own = self._carriers_by_key.get(carrier_key(name))
        return own or self._carriers_by_key.get(carrier_key(parent_name(name) or name), ANY_CARRIER)

    @cached_property
    def _carriers_by_key(self) -> dict[str, Carrier]:
        """Where two spellings name one carrier, as a merchant's and the shared one may, the later is laid over it."""
        entries: dict[str, Any] = {}
        for name, carrier in self.carriers.items():
            key = carrier_key(name)
            entries[key] = merged(entries.get(key), carrier.model_dump(exclude_unset=True))
        return {key: Carrier.model_validate(entry) for key, entry in entries.items()}

    def for_merchant(self, merchant_id: str | None) -> "Policy":
        """An unknown merchant gets this policy as it is."""
        if merchant_id is None or merchant_id not in self.merchants:
            return self
        if merchant_id not in self._by_merchant:
            keys = merged(self.model_dump(exclude={"merchants"}), self.merchants[merchant_id])
            self._by_merchant[merchant_id] = Policy.model_validate(keys)
        return self._by_merchant[merchant_id]

    @cached_property
    def _by_merchant(self) -> dict[str, "Policy"]:
        return {}

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """Every code that a scan may carry, by its `status_key`."""
        own = {status.value: status for status in Status}
        return own | {status_key(code): status for code, status in self.status_codes.items()}

    @cached_property
    def fingerprint(self) -> str:
        """The version, and a hash that tells apart two files that give the same one."""
        return f"{self.version}+{sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:8]}"

    @property
    def sections(self) -> tuple[Section, ...]:
        return (
            self.triage,
            self.deadlines,
            self.lockers,
            self.credits,
            self.messages,
            self.instructions,
            self.patterns,
        )
