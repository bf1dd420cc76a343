"""Say what an unread scan or an unknown code means, have it remembered, and manage what has been taught."""

from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import Form, Response
from pydantic import BaseModel

from inbox.pages.routing import page_router
from inbox.rendering import shipment_url, url
from inbox.visits import Admin, Field, Operator, PageError, Text, Visit
from inbox.wording import counted
from ledger.core.rejections import stored_rejections
from ledger.lessons import teaching
from ledger.lessons.teaching import Effect, Unread
from playbook.carriers import Meaning
from playbook.documents.rendering import keys_yaml
from playbook.vocabulary import Status
from rules.commands import GiveReason, RefusedError, StaleError
from rules.lessons.keys import is_a_code
from rules.lessons.lesson import Lesson, fingerprint_of
from rules.lessons.stream import check_reason, teachable_reasons

router = page_router()


class TeachingForm(BaseModel):
    shipment: Text = ""
    rejection: Text = ""
    revision: int = 0
    reason: Text = ""
    status: Status = Status.EXCEPTION
    remember: Literal["code", "text", "no"] = "no"
    apply: bool = False
    previewed: Text = ""  # the fields whose reach was shown

    @property
    def fields(self) -> str:
        return f"{self.reason}|{self.status}|{self.remember}"

    def lesson(self, unread: Unread) -> Lesson | None:
        if self.remember == "code":
            return unread.by_code(Meaning(status=self.status, reason=self.reason))
        return unread.by_text(self.reason) if self.remember == "text" else None


@router.get("/lessons")
def lessons(visit: Operator) -> Response:
    return _show_list(visit)


@router.get("/lessons.yaml")
def export(visit: Operator) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="lessons.yaml"'}
    return Response(keys_yaml(teaching.as_policy(visit.site.ledger)), media_type="application/yaml", headers=headers)


@router.get("/lessons/teach")
def teaching_form(visit: Operator, shipment: Text = "", rejection: Text = "") -> Response:
    revision = visit.site.ledger.shipment(shipment).revision if shipment else 0
    form = TeachingForm(shipment=shipment, rejection=rejection, revision=revision, apply=True)
    unread = _unread(visit, form)
    form.remember = "text" if fingerprint_of(unread.note) else "code" if is_a_code(unread.code) else "no"
    return _show_form(visit, form, unread)


@router.post("/lessons/teach")
def teach(visit: Operator, form: Annotated[TeachingForm, Form()]) -> Response:
    """A lesson is saved only once its reach has been shown."""
    ledger, unread = visit.site.ledger, _unread(visit, form)
    try:
        check_reason(form.reason, ledger.policy)
        lesson = form.lesson(unread)
        if lesson and form.previewed != form.fields:
            rows = len(teaching.rejected_rows(visit.site.intake, lesson))
            return _show_form(visit, form, unread, reach=teaching.reach(ledger, lesson), rows=rows)
        if form.shipment:
            ledger.execute(GiveReason(form.shipment, visit.name, form.reason, revision=form.revision))
    except RefusedError as error:
        status = HTTPStatus.CONFLICT if isinstance(error, StaleError) else HTTPStatus.UNPROCESSABLE_ENTITY
        return _show_form(visit, form, unread, status, problem=f"{error} Nothing was changed.")
    news = _save(visit, lesson, form.apply) if lesson else "The case was decided by that reason."
    return visit.go_to(shipment_url(form.shipment) if form.shipment else "/rejected", news)


@router.post("/lessons/confirm")
def confirm(visit: Admin, id: Field, reason: Field, apply: Annotated[bool, Form()] = False) -> Response:
    try:
        effect = teaching.confirm(visit.site.intake, id, visit.name, apply, reason)
    except RefusedError as error:
        return _show_list(visit, HTTPStatus.CONFLICT, problem=str(error))
    return visit.go_to("/lessons", _stands(effect))


@router.post("/lessons/revoke")
def revoke(visit: Admin, id: Field) -> Response:
    try:
        teaching.revoke(visit.site.intake, id, visit.name)
    except RefusedError as error:
        return _show_list(visit, HTTPStatus.CONFLICT, problem=str(error))
    return visit.go_to("/lessons", "That lesson is gone. Decisions that cited it stay as they are.")


def _save(visit: Visit, lesson: Lesson, apply: bool) -> str:
    teaching.propose(visit.site.ledger, lesson, visit.name)
    if not (visit.user and visit.user.is_admin):
        return "The lesson waits for an admin to confirm it."
    return _stands(teaching.confirm(visit.site.intake, lesson.lesson_id, visit.name, apply))


def _stands(effect: Effect) -> str:
    news = ["The lesson stands."]
    if effect.cases:
        news.append(f"It settled {counted(effect.cases, 'waiting case')}.")
    if effect.rows:
        news.append(f"It let in {counted(effect.rows, 'rejected row')}.")
    return " ".join(news)


def _unread(visit: Visit, form: TeachingForm) -> Unread:
    unread = None
    if form.shipment:
        unread = teaching.unread_scan(visit.site.ledger, form.shipment)
    elif visit.user and visit.user.is_admin:  # as for the rejected page itself
        with visit.site.ledger.reading() as connection:
            stored = stored_rejections(connection, [form.rejection])
        unread = teaching.unread_row(visit.site.intake, stored[0]) if stored else None
    if unread is None:
        raise PageError(HTTPStatus.NOT_FOUND, "Nothing here waits for someone to say what it means.")
    return unread


def _show_form(visit: Visit, form: TeachingForm, unread: Unread, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    return visit.page(
        "lessons/teach.html",
        status,
        address=url("/lessons/teach", shipment=form.shipment, rejection=form.rejection),
        form=form,
        unread=unread,
        has_code=is_a_code(unread.code),
        has_text=fingerprint_of(unread.note) is not None,
        reasons=teachable_reasons(visit.site.ledger.policy),
        statuses=list(Status),
        **{"reach": None, "rows": 0} | notes,
    )


def _show_list(visit: Visit, status: int = HTTPStatus.OK, **notes: Any) -> Response:
    ledger = visit.site.ledger
    states = teaching.lessons(ledger).values()
    proposed = [state.proposed for state in states if state.proposed]
    standing = [state.standing for state in states if state.standing]
    examples = {taught.lesson.example for taught in (*proposed, *standing) if taught.lesson.example}
    dossiers = ledger.dossiers({shipment_id for shipment_id, _ in examples})
    return visit.page(
        "lessons/list.html",
        status,
        address="/lessons",
        proposed=[(taught, teaching.reach(ledger, taught.lesson)) for taught in proposed],
        standing=standing,
        notes={example: dossiers[example[0]].note_of(example[1]) for example in examples},
        **notes,
    )
