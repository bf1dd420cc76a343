"""Show a customer their page, and take their answer. Opening the page changes nothing: mail scanners open links."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Header
from fastapi.responses import FileResponse, RedirectResponse, Response

from inbox.choice import pages
from inbox.choice.answers import GO_BACK, SEND_BACK, Answer, commands_for, parcels_meant_by, still_to_come
from inbox.choice.links import PATH, Links
from ledger.core.database import StoreError
from ledger.core.store import Dossier, Ledger
from rules.cases.instruction_checks import tidied
from rules.commands import Command, GiveInstruction, InstructionError, RefusedError, StaleError
from rules.events import InstructionGiven, ReplyReceived
from rules.instructions import Instruction, Source

MOST_ANSWERS = 20  # about one parcel, in a day

_SECOND_TAP = timedelta(minutes=2)
_PAGE_REPLY = "page:"
_BAD_INPUT = frozenset({"empty", "contradiction"})

Languages = Annotated[str, Header(alias="Accept-Language")]


def choice_router(ledger: Ledger) -> APIRouter:
    router = APIRouter(prefix=PATH, include_in_schema=False)
    page = _CustomersPage(ledger)

    @router.get("/page.css")
    def stylesheet() -> FileResponse:
        return FileResponse(Path(__file__).with_name("page.css"), media_type="text/css")

    @router.get("/{token}")
    @router.get("/{token}/")
    def show(token: str, saved: str | None = None, languages: Languages = "") -> Response:
        try:
            return page.show(token, saved is not None, languages)
        except StoreError:
            return pages.busy(ledger.policy, languages, None)

    @router.post("/{token}")
    @router.post("/{token}/")
    def take(token: str, answer: Annotated[Answer, Form()], languages: Languages = "") -> Response:
        try:
            with suppress(StaleError):  # two taps at once: the second looks again, and finds the first
                return page.take(token, answer, languages)
            return page.take(token, answer, languages)
        except (StoreError, StaleError):
            return pages.busy(ledger.policy, languages, answer)

    return router


class _CustomersPage:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._links = Links(ledger)

    def show(self, token: str, saved: bool, languages: str) -> Response:
        parcels = self._links.parcels_behind(token)
        if not parcels:
            return pages.expired(self._ledger.policy, languages)
        return pages.choices(parcels, self._ledger.policy, Answer(), saved=saved)

    def take(self, token: str, answer: Answer, languages: str) -> Response:
        policy = self._ledger.policy
        parcels = self._links.parcels_behind(token)
        if not parcels:
            return pages.expired(policy, languages)
        if answer.overlong:
            return pages.choices(parcels, policy, answer, fault="too_long", status=422)
        if answer.choice == SEND_BACK:
            return pages.confirm_return(parcels, policy, answer)
        if answer.choice == GO_BACK:
            return pages.choices(parcels, policy, answer)
        if self._answers_today(still_to_come(parcels)[0]) >= MOST_ANSWERS:
            return pages.choices(parcels, policy, answer, fault="too_many", status=429)
        try:
            self._carry_out(answer, parcels)
        except StaleError:
            raise
        except RefusedError as error:
            fault = error.fault if isinstance(error, InstructionError) else ""
            if fault in _BAD_INPUT:
                return pages.choices(parcels, policy, answer, fault=fault, status=422)
            return pages.choices(parcels, policy, answer, fault="choice_closed", status=409)
        return RedirectResponse("?saved", 303, pages.HEADERS)

    def _carry_out(self, answer: Answer, parcels: Sequence[Dossier]) -> None:
        """For all the parcels of the order, or for none."""
        today = parcels[0].context.now.date()
        reply_id = _PAGE_REPLY + self._ledger.digest(f"{today} {answer.choice} {answer.text}")
        commands: list[Command] = []
        for dossier in parcels_meant_by(answer, parcels):
            commands += commands_for(answer, dossier, self._ledger.policy, reply_id)
        if not commands:
            raise InstructionError("empty", "Nothing was chosen or typed.")
        by_id = {dossier.state.shipment_id: dossier for dossier in parcels}
        new = [command for command in commands if not self._was_just_given(command, by_id[command.shipment_id])]
        with self._ledger.transaction() as transaction:
            for applied in transaction.apply(new):
                if applied.error:
                    raise applied.error

    def _was_just_given(self, command: Command, dossier: Dossier) -> bool:
        """A second tap is not a second instruction."""
        state = dossier.state
        version = max(state.instructed_at or 0, state.requested_at or 0)
        written = dossier.texts.get(version, {}).get("instruction")
        if not isinstance(command, GiveInstruction) or written is None:
            return False
        if Instruction.model_validate_json(written) != tidied(command.instruction):
            return False
        given_at = next(entry.event.at for entry in self._ledger.history(state.shipment_id) if entry.version == version)
        return dossier.context.now - given_at < _SECOND_TAP

    def _answers_today(self, dossier: Dossier) -> int:
        since = dossier.context.now - timedelta(days=1)
        events = [entry.event for entry in self._ledger.history(dossier.state.shipment_id) if entry.event.at > since]
        given = sum(isinstance(event, InstructionGiven) and event.source is Source.PAGE for event in events)
        written = sum(isinstance(event, ReplyReceived) and event.reply_id.startswith(_PAGE_REPLY) for event in events)
        return given + written
