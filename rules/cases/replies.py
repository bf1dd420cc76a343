"""A customer's answer."""

from playbook.vocabulary import Channel, Priority, Resolution, Tone
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import Voice, carry_out, redirecting_decision
from rules.cases.effects import move_message
from rules.cases.update import CaseUpdate
from rules.cases.work_orders import refer_to_person
from rules.commands import AskWhich, TakeReply
from rules.messages.script import Cause, Choice
from rules.policy.escalation import CUSTOMER_WROTE, NEW_ADDRESS, UNCLEAR_ANSWER
from rules.policy.plan import REDELIVER, Disposition, Referral
from rules.policy.vetoes import veto_referral
from rules.replies.reader import WANTS_DETAILS
from rules.terms import MessageStatus, ReplyKind

_DISPOSITIONS = {
    Choice.REDELIVER: REDELIVER,
    Choice.AS_IT_IS: REDELIVER,
    Choice.LOCKER: Disposition(resolution=Resolution.REROUTE_TO_LOCKER),
    Choice.REPLACEMENT: Disposition(resolution=Resolution.REPLACE),
}


def take_reply(update: CaseUpdate, reply: TakeReply) -> None:
    if reply.reply_id in update.state.replies or not update.state.version:
        return
    disposition, texts = _disposition_asked_for(update, reply), {"reply": reply.text}
    update.record(
        e.ReplyReceived(at=update.at, reply_id=reply.reply_id, kind=reply.kind, choice=reply.choice, texts=texts)
    )
    if disposition is None:
        if referral := _referral_for(update, reply):
            refer_to_person(update, referral)
        return
    decision = redirecting_decision(update, disposition, DecidedBy.CUSTOMER, trip_allowed=True)
    if decision.vetoes_overridden:
        refer_to_person(update, *(veto_referral(veto, update.policy) for veto in decision.vetoes_overridden))
    else:
        details = {"details": reply.text} if reply.kind is ReplyKind.DETAILS else None
        carry_out(update, decision, Voice(Cause.ANSWERED), details)


def ask_which(update: CaseUpdate, command: AskWhich) -> None:
    message_id = update.new_id("msg")
    update.record(
        e.MessageDrafted(
            at=update.at,
            message_id=message_id,
            decision_id=command.reply_id,
            priority=Priority.P2,
            channel=Channel.SMS,
            tone=Tone.CASUAL,
            aside=True,
            texts={"sms": command.question},
        )
    )
    move_message(update, update.state.messages[message_id], MessageStatus.QUEUED)


def _disposition_asked_for(update: CaseUpdate, reply: TakeReply) -> Disposition | None:
    """Only what was offered can be chosen, and only while nothing newer is being decided."""
    state = update.state
    if not state.open_case or not state.message or state.awaiting or state.blocked:
        return None
    if reply.choice in state.message.draft.choices:
        return _DISPOSITIONS[reply.choice]
    return REDELIVER if reply.kind is ReplyKind.DETAILS and state.message.draft.promise in WANTS_DETAILS else None


def _referral_for(update: CaseUpdate, reply: TakeReply) -> Referral | None:
    case = update.state.open_case
    if case and reply.kind is ReplyKind.NEW_ADDRESS:
        return NEW_ADDRESS
    # While we wait for an answer, a deadline must not send back the parcel of someone who gave one.
    if case and case.decision and case.decision.plan.asks:
        return UNCLEAR_ANSWER
    return None if reply.kind is ReplyKind.THANKS else CUSTOMER_WROTE
