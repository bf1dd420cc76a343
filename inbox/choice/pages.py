"""The customer's page, and the few others that they can meet."""

from collections.abc import Sequence
from pathlib import Path

from babel import negotiate_locale
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from inbox.choice.answers import Answer, still_to_come, update_of
from inbox.choice.links import PATH
from inbox.choice.view import plan_in_force, what_was_chosen, where_it_stands
from ledger.core.store import Dossier
from playbook.schema import Policy
from playbook.vocabulary import Status
from playbook.wording.phrasebook import Phrasebook, languages, phrasebook_for
from rules.cases.instruction_checks import Offers, offers
from rules.cases.phases import Phase
from rules.instructions import MAX_TEXT_LENGTH
from rules.languages.words import LONGEST_TEXT
from rules.messages.script import Promise

HEADERS = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}

_RETRY_AFTER = "5"  # seconds
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def choices(
    parcels: Sequence[Dossier], policy: Policy, answer: Answer, saved: bool = False, fault: str = "", status: int = 200
) -> HTMLResponse:
    book = _book_for(parcels[0], policy)
    to_come = still_to_come(parcels)
    state, plan = to_come[0].state, plan_in_force(to_come[0])
    is_asked = state.phase is Phase.AWAITING_ANSWER and state.message is not None
    asked = state.message.draft.promise if state.message and is_asked else None
    on_offer = _offered_for_all([offers(update_of(each, policy)) for each in to_come])
    return _page(
        "choices.html",
        book,
        status,
        parcel=_names(parcels, book),
        standings=_standings(parcels, book),
        chosen=what_was_chosen(to_come[0], book),
        saved=saved,
        fault=book.say(f"page.{fault}", longest=book.number(answer.overlong or 0)) if fault else "",
        offers=on_offer,
        asked=asked if asked in (Promise.ASK_ACCESS, Promise.ASK_ADDRESS) else None,
        chosen_day=plan.by if plan and plan.redelivers else None,
        chosen_locker=state.slot,
        depot=to_come[0].context.depot,
        can_be_disputed=[each.state.shipment_id for each in parcels if _can_be_disputed(each)],
        is_an_order=len(parcels) > 1,
        answer=answer,
        longest=MAX_TEXT_LENGTH,
        longest_note=LONGEST_TEXT,
    )


def confirm_return(parcels: Sequence[Dossier], policy: Policy, answer: Answer) -> HTMLResponse:
    book = _book_for(parcels[0], policy)
    return _page("confirm_return.html", book, 200, parcel=_names(still_to_come(parcels), book), answer=answer)


def expired(policy: Policy, accepted_languages: str) -> HTMLResponse:
    return _page("expired.html", _book_by_browser(policy, accepted_languages), 404)


def busy(policy: Policy, accepted_languages: str, answer: Answer | None) -> HTMLResponse:
    """With a button that sends the same answer again."""
    book = _book_by_browser(policy, answer.language if answer and answer.language else accepted_languages)
    page = _page("busy.html", book, 503, answer=answer)
    page.headers["Retry-After"] = _RETRY_AFTER
    return page


def _page(template: str, book: Phrasebook, status: int, **values: object) -> HTMLResponse:
    page = _templates.get_template(template).render(book=book, say=book.say, path=PATH, **values)
    return HTMLResponse(page, status, HEADERS)


def _book_for(dossier: Dossier, policy: Policy) -> Phrasebook:
    customer = dossier.context.customer
    return phrasebook_for(update_of(dossier, policy).policy, customer.language if customer else None)


def _book_by_browser(policy: Policy, accepted_languages: str) -> Phrasebook:
    preferred = [each.partition(";")[0].strip() for each in accepted_languages.split(",")]
    language = negotiate_locale(preferred, languages(policy), sep="-", aliases={})
    return phrasebook_for(policy, language.lower() if language else None)


def _names(parcels: Sequence[Dossier], book: Phrasebook) -> str:
    first, *others = (each.state.shipment_id for each in parcels)
    return book.say("frame.several", parcel=first, others=", ".join(others)) if others else first


def _standings(parcels: Sequence[Dossier], book: Phrasebook) -> list[str]:
    """Once for all the parcels, while they keep together."""
    each_one = {each.state.shipment_id: " ".join(where_it_stands(each, book)) for each in parcels}
    if len(set(each_one.values())) == 1:
        return [next(iter(each_one.values()))]
    return [f"{shipment_id}: {standing}" for shipment_id, standing in each_one.items()]


def _offered_for_all(each: Sequence[Offers]) -> Offers:
    lockers = [{locker.locker_id for locker in one.lockers} for one in each]
    return Offers(
        days=tuple(day for day in each[0].days if all(day in one.days for one in each)),
        may_be_left=all(one.may_be_left for one in each),
        lockers=tuple(locker for locker in each[0].lockers if all(locker.locker_id in ids for ids in lockers)),
        collect=all(one.collect for one in each),
        details=all(one.details for one in each),
        send_back=all(one.send_back for one in each),
        replace=all(one.replace for one in each),
    )


def _can_be_disputed(dossier: Dossier) -> bool:
    progress = dossier.state.tracking.progress
    return progress.ended and progress.status is not Status.RETURNED and not dossier.state.blocked
