"""Take in customers' texts, and give each to the parcel that it is about."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from ledger.core.jobs import Claim
from ledger.core.store import Dossier, Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import inbound
from ledger.messaging.inbound import InboundText
from ledger.messaging.switches import record_opt_out, set_switch
from ledger.queries.reference import opt_out_switch
from parceldesk.jobs.lanes import Done, Lane, Later, Result
from rules.cases.react import JobKind
from rules.cases.state import Message
from rules.commands import AskWhich, Command, ReferToPerson, ReportMessage
from rules.messages.last_look import question_lapses_at
from rules.policy.escalation import CUSTOMER_WROTE
from rules.replies.consent import Consent, read_consent
from rules.replies.reader import offer_in, read_reply
from rules.replies.routing import Candidate, Match, for_a_person, match_reply, parcels_meant, which_parcel
from rules.replies.words import words_of
from rules.terms import MessageStatus

_NEEDLESS = "the question no longer needed asking"


def take_text(
    ledger: Ledger, reply_id: str, phone: str, text: str, stated: Consent | None = None, asks_for_help: bool = False
) -> None:
    """A STOP takes effect here, before the provider is answered. Anything else is stored for a worker."""
    consent, switch = stated or read_consent(text), opt_out_switch(phone, ledger.digest)
    is_yes = words_of(text) == ["yes"]
    with ledger.transaction() as transaction:
        if not inbound.note_arrival(transaction, reply_id, phone):
            return
        if asks_for_help:  # it is no answer to a question, so no parcel is held and no deadline stopped
            transaction.execute(
                _for_the_desk(InboundText(reply_id, ledger.digest(phone), transaction.now, phone, text, []))
            )
            return
        if consent in (Consent.STOP, Consent.STOP_AND_MORE):
            record_opt_out(transaction, switch)
        elif consent is Consent.START or is_yes:
            lifted = set_switch(transaction, switch, False, "the customer asked us to start again")
            # Networks take YES as START. From someone who never stopped, it is an answer.
            consent = None if is_yes and not lifted else Consent.START
        if consent in (None, Consent.STOP_AND_MORE):
            inbound.keep_to_read(transaction, reply_id, phone, text)


def reading_lane(ledger: Ledger) -> Lane:
    return Lane(JobKind.READ_TEXT, partial(_read_each, ledger), give_up=partial(_give_up, ledger))


def _read_each(ledger: Ledger, claims: Sequence[Claim]) -> list[Result]:
    results: list[Result] = []
    for claim in claims:
        text = _unread(ledger, claim)
        again_at = text and _Reading(ledger, text).act()
        results.append(Later(claim, again_at) if again_at else Done(claim))
    return results


def _unread(ledger: Ledger, claim: Claim) -> InboundText | None:
    with ledger.reading() as connection:
        return inbound.unread_text(connection, claim.subject)


def _give_up(ledger: Ledger, claim: Claim) -> list[Command]:
    text = _unread(ledger, claim)
    return [_for_the_desk(text)] if text else []


def _for_the_desk(text: InboundText) -> ReferToPerson:
    return ReferToPerson(inbound.stranger_stream(text.phone_digest), CUSTOMER_WROTE, f"From {text.phone}: {text.text}")


class _Reading:
    def __init__(self, ledger: Ledger, text: InboundText) -> None:
        self._ledger, self._text = ledger, text
        with ledger.reading() as connection:
            self._parcels = inbound.parcels_of(connection, text.phone_digest)
            self._earlier = inbound.awaiting_which(connection, text.phone_digest)
        asked = [*text.asked_which, *(self._earlier.asked_which if self._earlier else ())]
        self._dossiers = ledger.dossiers([*self._parcels, *asked])

    def act(self) -> datetime | None:
        """Returns when to look at this text again, if it waits on a question."""
        text, earlier = self._text, self._earlier
        if text.asked_which:
            return self._lapse()
        if earlier and (meant := parcels_meant(text.text, earlier.asked_which)):
            self._commit(_commands(earlier, self._as_answers(earlier, meant)), text, earlier)
        elif not self._parcels:
            self._commit([_for_the_desk(text)], text)
        else:
            return self._match()
        return None

    def _match(self) -> datetime | None:
        text, earlier = self._text, self._earlier
        matches, ambiguous = match_reply(text.text, self._candidates(text, self._parcels))
        ids = sorted(match.shipment_id for match in matches)
        if ambiguous and not earlier and (question := which_parcel(ids, self._ledger.policy)):
            return self._ask(question, ids)
        if ambiguous:  # one question at a time
            self._commit(_commands(text, for_a_person(ids)), text)
        elif earlier and set(ids) <= set(earlier.asked_which) and set(matches) == set(self._as_answers(earlier, ids)):
            self._commit(_commands(text, matches), text, earlier)  # the same again, with the parcel named
        else:
            self._commit(_commands(text, matches), text)
        return None

    def _ask(self, question: str, ids: list[str]) -> datetime:
        with self._ledger.transaction() as transaction:
            inbound.note_question(transaction.connection, self._text.reply_id, ids)
            _apply(transaction, [AskWhich(ids[0], self._text.reply_id, question)])
        return self._lapses_at(ids[0], transaction.now)

    def _lapse(self) -> datetime | None:
        """A question that goes unanswered leaves the choice to a person."""
        text, question = self._text, self._question_about(self._text)
        asked_at = question.draft.at if question else text.recorded_at
        if self._ledger.clock() < (lapses_at := self._lapses_at(text.asked_which[0], asked_at)):
            return lapses_at
        self._commit(_commands(text, for_a_person(text.asked_which)), text)
        return None

    def _lapses_at(self, shipment_id: str, asked_at: datetime) -> datetime:
        return question_lapses_at(asked_at, self._dossiers[shipment_id].context.customer, self._ledger.policy)

    def _as_answers(self, text: InboundText, ids: Sequence[str]) -> list[Match]:
        return [Match(each.shipment_id, read_reply(text.text, each.offer)) for each in self._candidates(text, ids)]

    def _candidates(self, text: InboundText, ids: Sequence[str]) -> list[Candidate]:
        with self._ledger.reading() as connection:
            had = inbound.messages_before(connection, text)
        return [_candidate(self._dossiers[shipment_id], had) for shipment_id in ids]

    def _commit(self, commands: Sequence[Command], *read: InboundText) -> None:
        with self._ledger.transaction() as transaction:
            if not inbound.mark_read(transaction.connection, [text.reply_id for text in read]):
                raise RuntimeError("another worker read this text first")  # undoes the rest, and the job looks again
            _apply(transaction, [*commands, *self._needless_questions(read)])

    def _needless_questions(self, read: Sequence[InboundText]) -> list[Command]:
        """One that waited for the morning is not asked once its text has been dealt with."""
        questions = ((text.asked_which[0], self._question_about(text)) for text in read if text.asked_which)
        return [
            ReportMessage(shipment_id, each.draft.message_id, MessageStatus.DROPPED, each.attempt, None, _NEEDLESS)
            for shipment_id, each in questions
            if each and each.unsent
        ]

    def _question_about(self, text: InboundText) -> Message | None:
        messages = self._dossiers[text.asked_which[0]].state.messages.values()
        return next((message for message in messages if message.draft.decision_id == text.reply_id), None)


def _candidate(dossier: Dossier, had: set[str]) -> Candidate:
    """A digit means what it meant in the last message that the customer had, whatever has been drafted since."""
    state, case = dossier.state, dossier.state.open_case
    drafts = [message.draft for key, message in state.messages.items() if key in had and not message.draft.aside]
    offer = offer_in(drafts[-1] if drafts and case else None, dossier.all_texts("address"), dossier.context.customer)
    return Candidate(state.shipment_id, offer, bool(case and case.decision and case.decision.plan.asks))


def _commands(text: InboundText, matches: Sequence[Match]) -> list[Command]:
    return [match.command(text.reply_id, text.text) for match in matches]


def _apply(transaction: Transaction, commands: Sequence[Command]) -> None:
    for applied in transaction.apply(commands):
        if applied.error:
            raise applied.error
