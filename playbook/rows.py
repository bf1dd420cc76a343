"""A row of the resolution table, and the small types that every part of a policy shares."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from playbook.vocabulary import Oversight, Package, Resolution, Step, Tier


def _an_action(resolution: Resolution) -> Resolution:
    if resolution is Resolution.NOT_APPLICABLE:
        raise ValueError("an exception cannot resolve to N/A")
    return resolution


Action = Annotated[Resolution, AfterValidator(_an_action)]
Span = Annotated[float, Field(gt=0, le=10_000)]
Count = Annotated[int, Field(gt=0, le=1_000)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Silence(Part):
    hours: Span
    then: Action | None = None


class RowChange(Part):
    resolution: Action | None = None
    steps: tuple[Step, ...] | None = None
    person: Oversight | None = None
    silence: Silence | None = None


class Row(Part):
    clause: str
    when: str
    resolution: Action
    steps: tuple[Step, ...] = ()
    person: Oversight = Oversight.NOBODY
    silence: Silence | None = None
    tiers: dict[Tier, RowChange] = {}
    packages: dict[Package, RowChange] = {}

    def as_it_applies(self, tier: Tier, package: Package) -> Self:
        return self.changed_by(self.packages.get(package)).changed_by(self.tiers.get(tier))

    def changed_by(self, change: RowChange | None) -> Self:
        if change is None:
            return self
        return self.model_copy(update={key: value for key, value in change if value is not None})
