"""The shape of a feed profile. docs/feeds.md explains each key."""

from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, field_validator, model_validator

from playbook.carriers import built_in_name
from playbook.rows import Part
from rules.inputs import SCAN_COLUMNS
from rules.normalise.codes import CODE_COLUMNS
from streams.feeds.paths import check_path

# The last four are joined into `timestamp` and `status_description`.
SCAN_FIELDS = tuple(dict.fromkeys((*SCAN_COLUMNS, *CODE_COLUMNS, "date", "time", "timezone", "remark")))
LATEST_FIELDS = ("estimated_delivery", "pickup_point", "pickup_by")
PARCEL_FIELDS = (
    *("shipment_id", "carrier", "customer_id", "delivery_address", "zip_code", "package_type", "package_size"),
    *("merchant_id", "order_id", "depot_id", "value", "signature_required", "amount_due", "promised_by"),
    *("recipient_name", "recipient_phone", "recipient_email", "recipient_language", "sms_consent"),
    *LATEST_FIELDS,
)


def _among(fields: tuple[str, ...]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in fields:
            raise ValueError(f"no such field; use one of {', '.join(fields)}")
        return name

    return AfterValidator(check)


Path = Annotated[str, AfterValidator(check_path)]
ScanField = Annotated[str, _among(SCAN_FIELDS)]
ParcelField = Annotated[str, _among(PARCEL_FIELDS)]


class Payload(Part):
    """One shape of JSON that a feed sends."""

    recognise: Path
    ignore: Path | None = None  # true of an event that is not about tracking
    test: Path | None = None  # on the whole payload, or on a parcel
    parcels: Path = "@"
    error: Path | None = None  # on a parcel: what the sender says in place of scans
    parcel: dict[ParcelField, Path] = Field(default_factory=dict)
    scans: Path = "@"
    scan: dict[ScanField, Path] = Field(default_factory=dict)
    numbers_are_reused: bool = False  # of several parcels with one number, only the latest is read


class Proof(Part):
    """One way in which a sender shows that a request is its own."""

    header: str | None = None
    query: str | None = None
    basic_password: bool = False
    prefix: str = ""  # what comes before the secret or the signature
    part: str | None = None  # where the header is a list such as `t=1,v1=abc`, the name of the signature
    hmac_sha256: Literal["hex", "base64"] | None = None  # with none, the secret itself is sent
    signs: tuple[str, ...] = ("body",)
    secret_form: Literal["NFKD"] | None = None

    @model_validator(mode="after")
    def _is_in_one_place(self) -> Self:
        if [bool(self.header), bool(self.query), self.basic_password].count(True) != 1:
            raise ValueError("give one of header, query and basic_password")
        return self

    @field_validator("signs")
    @classmethod
    def _are_known(cls, signs: tuple[str, ...]) -> tuple[str, ...]:
        kinds = [each.partition(":")[0] for each in signs]
        if not set(kinds) <= {"body", "method", "header", "part", "json", "text"} or not {"body", "json"} & set(kinds):
            raise ValueError("list body or json:KEY, and any of method, header:NAME, part:NAME and text:TEXT")
        return signs


SHARED_SECRET = (Proof(header="Authorization", prefix="Bearer "), Proof(basic_password=True), Proof(query="token"))


class Profile(Part):
    name: str = ""  # that of its file
    title: str = Field(default="", max_length=100)
    carrier: str | None = None  # for scans that name none
    statuses: str | None = None  # the table that `status_code` is from; by default the carrier's
    timezone: ZoneInfo | None = None
    # For each field, its headings from best to worst. Those in an inner list are equally good.
    columns: dict[ScanField, list[list[str]]] = Field(default_factory=dict)
    payloads: tuple[Payload, ...] = ()
    webhook: tuple[Proof, ...] = Field(default=SHARED_SECRET, min_length=1)

    @field_validator("columns", mode="before")
    @classmethod
    def _ranked(cls, columns: object) -> object:
        if not isinstance(columns, dict):
            return columns
        return {name: [_listed(rank) for rank in _listed(ranks)] for name, ranks in columns.items()}

    @field_validator("statuses")
    @classmethod
    def _has_a_table(cls, name: str | None) -> str | None:
        if name and not built_in_name(name):
            raise ValueError("no table of that name ships; put the codes under carriers in the playbook")
        return name


def _listed(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
