"""Show a customer their choices, and take their answer. Opening the page changes nothing: mail scanners open links."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inbox.choice.links import PATH, Invitation, Links
from ledger.core.store import Ledger
from rules.cases.state import Shipment
from rules.commands import TakeReply
from rules.events import Decided, MessageDrafted
from rules.messages.templates import CHOICES
from rules.replies.reader import WANTS_DETAILS, Answer, offer_in, read_reply
from rules.replies.words import MAX_REPLY_LENGTH
from rules.terms import ReplyKind

MOST_ANSWERS = 5  # through one link

_HERE = Path(__file__).parent
_templates = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def choice_router(ledger: Ledger) -> APIRouter:
    router, counter = APIRouter(prefix=PATH, include_in_schema=False), _Counter(ledger)

    @router.get("/page.css")
    def stylesheet() -> FileResponse:
        return FileResponse(_HERE / "page.css", media_type="text/css")

    @router.get("/{token}/")
    def show(token: str) -> HTMLResponse:
        return counter.show(token)

    @router.post("/{token}/")
    def answer(token: str, choice: Annotated[str, Form()] = "", text: Annotated[str, Form()] = "") -> HTMLResponse:
        return counter.take(token, choice, text.replace("\0", "").replace("\r\n", "\n").strip())

    return router


class _Counter:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._links = ledger, Links(ledger)

    def show(self, token: str) -> HTMLResponse:
        invitation = self._links.read(token, self._ledger.clock())
        return self._form(invitation) if invitation else self._page("expired", 404)

    def take(self, token: str, choice: str, text: str) -> HTMLResponse:
        if not (invitation := self._links.read(token, self._ledger.clock())):
            return self._page("expired", 404)
        shipment_id, message_id = invitation
        dossier = self._ledger.dossiers([shipment_id])[shipment_id]
        state, reply_id = dossier.state, f"{message_id}:{self._ledger.digest(choice or text)}"
        if reply_id in state.replies:
            return self._page("heard", parcel=shipment_id)
        if state.erased or sum(each.startswith(message_id) for each in state.replies) >= MOST_ANSWERS:
            return self._page("expired", 404)
        offer = offer_in(_if_still_open(state, message_id), dossier.all_texts("address"), dossier.context.customer)
        if chosen := next((each for each in offer.choices if each == choice), None):
            return self._reply(shipment_id, reply_id, CHOICES[chosen], Answer(ReplyKind.CHOICE, chosen))
        if choice:
            return self._form(invitation, 409, "That choice is no longer open.")
        if not 0 < len(text) <= MAX_REPLY_LENGTH:
            return self._form(invitation, 422, f"Write between 1 and {MAX_REPLY_LENGTH:,} characters.", text)
        return self._reply(shipment_id, reply_id, text, read_reply(text, offer))

    def _reply(self, shipment_id: str, reply_id: str, text: str, answer: Answer) -> HTMLResponse:
        applied = self._ledger.execute(TakeReply(shipment_id, reply_id, answer.kind, text, answer.choice))
        acted = any(isinstance(event, Decided) for event in applied.events)
        return self._page("arranging" if acted else "heard", parcel=shipment_id)

    def _form(self, invitation: Invitation, status: int = 200, fault: str = "", text: str = "") -> HTMLResponse:
        draft = _if_still_open(self._ledger.shipment(invitation.shipment_id), invitation.message_id)
        return self._page(
            "form",
            status,
            parcel=invitation.shipment_id,
            is_open=draft is not None,
            choices={choice: CHOICES[choice] for choice in draft.choices} if draft else {},
            wanted=draft.promise if draft and draft.promise in WANTS_DETAILS else None,
            fault=fault,
            text=text,
            longest=MAX_REPLY_LENGTH,
        )

    def _page(self, view: str, status: int = 200, **values: object) -> HTMLResponse:
        page = _templates.get_template("page.html").render(view=view, company=self._ledger.policy.company, **values)
        return HTMLResponse(page, status, {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"})


def _if_still_open(state: Shipment, message_id: str) -> MessageDrafted | None:
    current = state.message_id == message_id and not state.blocked and not state.awaiting
    return state.messages[message_id].draft if current else None
