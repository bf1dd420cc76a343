"""A customer's answer."""

from playbook.vocabulary import Channel, Priority, Resolution, Tone
from rules import events as e
from rules.advice import DecidedBy
from rules.commands import AskWhich, TakeReply
from rules.deciding.course import Voice, carry_out, change_of_course
from rules.deciding.effects import move_message
from rules.deciding.orders import call_a_person
from rules.deciding.turn import Turn
from rules.escalation import CUSTOMER_WROTE, NEW_ADDRESS, UNCLEAR_ANSWER
from rules.messages.script import Cause, Choice
from rules.plan import REDELIVER, Call, Course
from rules.replies.reader import WANTS_DETAILS
from rules.terms import MessageStatus, ReplyKind
from rules.vetoes import veto_call

_COURSES = {
    Choice.REDELIVER: REDELIVER,
    Choice.AS_IT_IS: REDELIVER,
    Choice.LOCKER: Course(resolution=Resolution.REROUTE_TO_LOCKER),
    Choice.REPLACEMENT: Course(resolution=Resolution.REPLACE),
}


def take_reply(turn: Turn, reply: TakeReply) -> None:
    if reply.reply_id in turn.state.replies or not turn.state.version:
        return
    course, texts = _course_asked_for(turn, reply), {"reply": reply.text}
    turn.record(e.ReplyReceived(at=turn.at, reply_id=reply.reply_id, kind=reply.kind, choice=reply.choice, texts=texts))
    if course is None:
        if call := _call_for(turn, reply):
            call_a_person(turn, call)
        return
    decision = change_of_course(turn, course, DecidedBy.CUSTOMER, trip_allowed=True)
    if decision.vetoes_overridden:
        call_a_person(turn, *(veto_call(veto, turn.policy) for veto in decision.vetoes_overridden))
    else:
        details = {"details": reply.text} if reply.kind is ReplyKind.DETAILS else None
        carry_out(turn, decision, Voice(Cause.ANSWERED), details)


def ask_which(turn: Turn, command: AskWhich) -> None:
    message_id = turn.new_id("msg")
    turn.record(
        e.MessageDrafted(
            at=turn.at,
            message_id=message_id,
            decision_id=command.reply_id,
            priority=Priority.P2,
            channel=Channel.SMS,
            tone=Tone.CASUAL,
            aside=True,
            texts={"sms": command.question},
        )
    )
    move_message(turn, turn.state.messages[message_id], MessageStatus.QUEUED)


def _course_asked_for(turn: Turn, reply: TakeReply) -> Course | None:
    """Only what was offered can be chosen, and only while nothing newer is being decided."""
    state = turn.state
    if not state.open_case or not state.message or state.awaiting or state.blocked:
        return None
    if reply.choice in state.message.draft.choices:
        return _COURSES[reply.choice]
    return REDELIVER if reply.kind is ReplyKind.DETAILS and state.message.draft.promise in WANTS_DETAILS else None


def _call_for(turn: Turn, reply: TakeReply) -> Call | None:
    case = turn.state.open_case
    if case and reply.kind is ReplyKind.NEW_ADDRESS:
        return NEW_ADDRESS
    # While we wait for an answer, a deadline must not send back the parcel of someone who gave one.
    if case and case.decision and case.decision.plan.asks:
        return UNCLEAR_ANSWER
    return None if reply.kind is ReplyKind.THANKS else CUSTOMER_WROTE
