"""Give a customer's text to the parcels that it is about, asking which if it could settle any of several."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from agents.case_calls import Models
from agents.replies import read_with_model
from ledger.core.store import Dossier, Ledger
from ledger.core.transaction import Transaction
from ledger.messaging import inbound
from ledger.messaging.inbound import InboundText
from playbook.schema import Policy
from playbook.wording.phrasebook import phrasebook_for
from rules.cases.state import Message
from rules.cases.update import CaseUpdate
from rules.commands import AskWhich, Command, ReferToPerson, ReportMessage
from rules.messages.last_look import question_lapses_at
from rules.messages.layout import fits
from rules.messages.questions import LETTERS, which_parcel
from rules.policy.escalation import CUSTOMER_WROTE
from rules.replies.automatic import is_automatic
from rules.replies.meaning import Meaning
from rules.replies.offer import offer_for
from rules.replies.reading import read_reply
from rules.replies.routing import (
    Candidate,
    Match,
    Reader,
    match_reply,
    named_in,
    one_of_each_group,
    parcels_meant,
    with_their_groups,
)
from rules.terms import MessageStatus

_NEEDLESS = "the question no longer needed asking"


def for_the_desk(text: InboundText) -> ReferToPerson:
    return ReferToPerson(inbound.stranger_stream(text.phone_digest), CUSTOMER_WROTE, f"From {text.phone}: {text.text}")


class TextRouting:
    def __init__(self, ledger: Ledger, text: InboundText, models: Models | None) -> None:
        self._ledger = ledger
        self._text = text
        with ledger.reading() as connection:
            self._parcels = inbound.parcels_of(connection, text.phone_digest, text.merchants)
            self._earlier = inbound.awaiting_which(connection, text.phone_digest, text.merchants)
        asked = [*text.asked_which, *(self._earlier.asked_which if self._earlier else ())]
        self._dossiers = ledger.dossiers([*self._parcels, *asked])
        private = [each for dossier in self._dossiers.values() for each in dossier.private]
        self._read: Reader = partial(read_with_model, models, private) if models else read_reply

    def act(self) -> datetime | None:
        """Returns when to look at this text again, if it waits on a question."""
        text, earlier = self._text, self._earlier
        if text.asked_which:
            return self._lapse()
        if earlier and (meant := parcels_meant(text.text, earlier.asked_which)):
            self._commit(_commands(earlier, self._as_answers(earlier, meant)), text, earlier)
        elif self._parcels:
            return self._match()
        elif is_automatic(text.text):
            self._commit([], text)
        else:
            self._commit([for_the_desk(text)], text)
        return None

    def _match(self) -> datetime | None:
        text = self._text
        candidates = self._candidates(text)
        matches, ambiguous = match_reply(text.text, candidates, self._read)
        if matches[0].reading.meaning is Meaning.NOT_RECEIVED:
            self._commit(_commands(text, self._disputed(matches)), text)
        elif ambiguous:
            return self._ask_which(matches, candidates)
        elif self._earlier and self._says_it_again(self._earlier, matches):
            self._commit(_commands(text, matches), text, self._earlier)
        else:
            self._commit(_commands(text, matches), text)
        return None

    def _disputed(self, matches: list[Match]) -> list[Match]:
        """The delivered parcel that it names, or else the last delivered."""
        with self._ledger.reading() as connection:
            delivered = inbound.delivered_to(connection, self._text.phone_digest, self._text.merchants)
        named = named_in(self._text.text, [*delivered, *self._parcels])
        meant = list(dict.fromkeys(named)) or delivered[:1]
        return [Match(shipment_id, matches[0].reading) for shipment_id in meant] or matches

    def _says_it_again(self, earlier: InboundText, matches: list[Match]) -> bool:
        """In place of a letter, they sent the same again with the parcel named."""
        ids = [match.shipment_id for match in matches]
        asked = with_their_groups(earlier.asked_which, self._candidates(earlier))
        if not set(ids) <= {each.shipment_id for each in asked}:
            return False
        before = {match.shipment_id: match.reading.instruction for match in self._as_answers(earlier, ids)}
        return all(match.reading.instruction == before[match.shipment_id] for match in matches)

    def _ask_which(self, matches: list[Match], candidates: list[Candidate]) -> datetime | None:
        """One question at a time, and only one that fits a text. Otherwise a person gets the reply."""
        matched = {match.shipment_id for match in matches}
        ids = one_of_each_group([each for each in candidates if each.shipment_id in matched])
        policy, customer = self._policy_of(ids[0]), self._dossiers[ids[0]].context.customer
        question = which_parcel(ids, phrasebook_for(policy, customer.language if customer else None))
        if self._earlier or len(ids) > len(LETTERS) or not fits(question, policy) or not policy.messages.enabled:
            self._commit(_commands(self._text, [match.for_a_person() for match in matches]), self._text)
            return None
        with self._ledger.transaction() as transaction:
            inbound.note_question(transaction.connection, self._text.reply_id, ids)
            _apply(transaction, [AskWhich(ids[0], self._text.reply_id, question)])
        return self._lapses_at(ids[0], transaction.now)

    def _lapse(self) -> datetime | None:
        """A question that goes unanswered leaves the choice to a person."""
        text, question = self._text, self._question_about(self._text)
        asked_at = question.draft.at if question else text.recorded_at
        lapses_at = self._lapses_at(text.asked_which[0], asked_at)
        if self._ledger.clock() < lapses_at:
            return lapses_at
        matches = [match.for_a_person() for match in self._as_answers(text, text.asked_which)]
        self._commit(_commands(text, matches), text)
        return None

    def _lapses_at(self, shipment_id: str, asked_at: datetime) -> datetime:
        customer = self._dossiers[shipment_id].context.customer
        return question_lapses_at(asked_at, customer, self._policy_of(shipment_id))

    def _as_answers(self, text: InboundText, ids: Sequence[str]) -> list[Match]:
        meant = with_their_groups(ids, self._candidates(text, also=ids))
        return [Match(each.shipment_id, self._read(text.text, each.offer)) for each in meant]

    def _candidates(self, text: InboundText, also: Sequence[str] = ()) -> list[Candidate]:
        with self._ledger.reading() as connection:
            had = inbound.messages_before(connection, text)
        return [self._candidate(self._dossiers[each], had, text) for each in dict.fromkeys([*self._parcels, *also])]

    def _candidate(self, dossier: Dossier, had: set[str], text: InboundText) -> Candidate:
        """A digit means what it meant in the last message that the customer had, whatever has been drafted since."""
        state, case = dossier.state, dossier.state.open_case
        drafts = [message.draft for key, message in state.messages.items() if key in had and not message.draft.aside]
        draft = drafts[-1] if drafts else None
        addresses = dossier.all_texts("address") or [""]
        offer = offer_for(self._update_of(state.shipment_id), draft, addresses[-1], text.recorded_at)
        awaits_answer = bool(case and case.decision and case.decision.plan.asks)
        return Candidate(state.shipment_id, offer, awaits_answer, draft.group if draft else _order_of(dossier))

    def _update_of(self, shipment_id: str) -> CaseUpdate:
        state, context, _ = self._dossiers[shipment_id]
        return CaseUpdate(state, context, self._ledger.policy, context.now)

    def _policy_of(self, shipment_id: str) -> Policy:
        return self._update_of(shipment_id).policy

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


def _order_of(dossier: Dossier) -> str | None:
    """Parcels of one order that we have not written about go together too."""
    parcel = dossier.state.parcel
    return f"{parcel.merchant_id} {parcel.order_id}" if parcel.order_id else None


def _commands(text: InboundText, matches: Sequence[Match]) -> list[Command]:
    """However many parcels a person gets it for, the customer hears so once."""
    return [match.command(text.reply_id, text.text, acknowledge=place == 0) for place, match in enumerate(matches)]


def _apply(transaction: Transaction, commands: Sequence[Command]) -> None:
    for applied in transaction.apply(commands):
        if applied.error:
            raise applied.error
