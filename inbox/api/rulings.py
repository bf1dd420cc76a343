"""The body that decides a work order."""

from typing import Literal, Self

from pydantic import Field, model_validator

from inbox.api.instructions import Extras
from inbox.api.paging import NO_NULS
from playbook.vocabulary import Resolution
from rules.commands import RuleOnWorkOrder
from rules.instructions import Instruction
from rules.messages.compose import MAX_EMAIL_LENGTH
from rules.normalise.limits import MAX_ID_CHARS
from rules.policy.plan import HOLD, Disposition
from rules.terms import Verdict
from rules.work_orders.working import MAX_COMMENT_LENGTH


class Ruling(Extras):
    revision: int = Field(description="Of the work order, as you last read it.")
    verdict: Literal["approved", "overridden", "dismissed", "acknowledged"]
    resolution: Literal["RESCHEDULE", "REROUTE_TO_LOCKER", "REPLACE", "RETURN_TO_SENDER", "PROCEED"] | None = Field(
        default=None, description="For an override."
    )
    hold: bool = Field(default=False, description="With RESCHEDULE: keep the parcel at the depot.")
    locker_id: str | None = Field(
        default=None,
        max_length=MAX_ID_CHARS,
        pattern=NO_NULS,
        description="With REROUTE_TO_LOCKER. The first eligible one if left out.",
    )
    reason: str | None = Field(
        default=None, max_length=MAX_COMMENT_LENGTH, pattern=NO_NULS, description="An override needs one."
    )
    message: str | None = Field(
        default=None, max_length=MAX_EMAIL_LENGTH, pattern=NO_NULS, description="Sent in place of the drafted message."
    )

    @model_validator(mode="after")
    def _nothing_would_be_ignored(self) -> Self:
        if self.resolution and self.verdict != "overridden":
            raise ValueError("resolution goes only with the verdict overridden.")
        if self.hold and self.resolution != Resolution.RESCHEDULE:
            raise ValueError("hold goes only with the resolution RESCHEDULE.")
        if self.locker_id and self.resolution != Resolution.REROUTE_TO_LOCKER:
            raise ValueError("locker_id goes only with the resolution REROUTE_TO_LOCKER.")
        if self.message and self.verdict == "dismissed":
            raise ValueError("A dismissal sends no message.")
        return self

    def as_command(self, shipment_id: str, by: str, recommended: Resolution | None) -> RuleOnWorkOrder:
        verdict, reason = Verdict(self.verdict), self.reason or ""
        instruction = self._instruction(self.resolution or recommended)
        return RuleOnWorkOrder(
            shipment_id, by, self.revision, verdict, self._course(), reason, self.message, instruction
        )

    def _instruction(self, resolution: str | None) -> Instruction | None:
        instruction = Instruction.model_validate(self.model_dump(include=set(Extras.model_fields)))
        if not instruction.asks_for:
            return None
        # With a replacement, an address is where that goes, and no request to deliver the parcel itself.
        return instruction.but(replace=resolution == Resolution.REPLACE)

    def _course(self) -> Disposition | None:
        if self.resolution is None:
            return None
        return (
            HOLD if self.hold else Disposition(resolution=Resolution(self.resolution), locker_id=self.locker_id or None)
        )
