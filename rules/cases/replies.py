"""A customer's text."""

from playbook.reasons import NOT_RECEIVED
from playbook.vocabulary import Channel, Priority, Tone
from rules import events as e
from rules.advice import DecidedBy
from rules.cases.carrying_out import carry_out
from rules.cases.deciding import decision_on
from rules.cases.effects import move_message
from rules.cases.instructions import give_instruction, leave_to_a_person
from rules.cases.lifecycle import open_case
from rules.cases.phases import Phase
from rules.cases.telling import Voice, answer_at_once
from rules.cases.update import CaseUpdate
from rules.commands import AskWhich, GiveInstruction, InstructionError, TakeReply
from rules.facts import Facts
from rules.instructions import Instruction, Source
from rules.messages.script import Cause, Choice
from rules.policy.escalation import CUSTOMER_ASKED, CUSTOMER_WROTE, NEW_ADDRESS, UNCLEAR_ANSWER
from rules.policy.plan import Referral
from rules.policy.table import plan_for
from rules.terms import MessageStatus, ReplyKind

_CHOSEN = {
    Choice.REDELIVER: Instruction(release=True),
    Choice.AS_IT_IS: Instruction(release=True),
    Choice.LOCKER: Instruction(locker=True),
    Choice.REPLACEMENT: Instruction(replace=True),
}
# The customer is told why not, and nobody else need be.
_EXPLAINED = frozenset({"no_locker", "no_locker_near", "no_collection"})


def take_reply(update: CaseUpdate, reply: TakeReply) -> None:
    if reply.reply_id in update.state.replies or not update.state.version:
        return
    instruction = _instruction_in(update, reply)
    texts = {"reply": reply.text}
    update.record(
        e.ReplyReceived(at=update.at, reply_id=reply.reply_id, kind=reply.kind, choice=reply.choice, texts=texts)
    )
    if reply.kind is ReplyKind.NOT_RECEIVED and update.state.tracking.progress.ended:
        _dispute_delivery(update)
    elif instruction:
        _follow(update, instruction)
    elif referral := _referral_for(update, reply):
        leave_to_a_person(update, Source.REPLY, reply.instruction, referral, acknowledge=reply.acknowledge)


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
            answers=True,
            texts={"sms": command.question},
        )
    )
    move_message(update, update.state.messages[message_id], MessageStatus.QUEUED)


def _instruction_in(update: CaseUpdate, reply: TakeReply) -> Instruction | None:
    """None unless all of it was understood. A digit counts only while what it stood for is still on offer."""
    message = update.state.message
    if reply.choice:
        is_on_offer = update.state.open_case and message and reply.choice in message.draft.choices
        return (reply.instruction or _CHOSEN[reply.choice]) if is_on_offer else None
    if reply.kind is ReplyKind.DETAILS:
        return reply.instruction or Instruction(details=reply.text)
    if reply.kind is not ReplyKind.INSTRUCTION or reply.instruction is None:
        return None
    earlier, details = update.context.directions.details, reply.instruction.details
    if reply.adds_to_details and earlier and details:
        return reply.instruction.but(details=f"{earlier}; {details}")
    return reply.instruction


def _follow(update: CaseUpdate, instruction: Instruction) -> None:
    try:
        give_instruction(update, GiveInstruction(update.state.shipment_id, Source.REPLY, instruction))
    except InstructionError as error:  # it is raised before anything is recorded
        if error.fault in _EXPLAINED:
            answer_at_once(update, Voice(Cause.ANSWERED, answers=True, also=(f"extras.{error.fault}",)))
            return
        is_over = update.state.tracking.progress.ended
        leave_to_a_person(update, Source.REPLY, instruction, CUSTOMER_WROTE if is_over else CUSTOMER_ASKED)


def _referral_for(update: CaseUpdate, reply: TakeReply) -> Referral | None:
    if reply.kind is ReplyKind.AUTOMATIC:
        return None
    if reply.kind is ReplyKind.NEW_ADDRESS and not update.state.tracking.progress.ended:
        return NEW_ADDRESS
    case = update.state.open_case
    is_asked = update.state.phase is Phase.AWAITING_ANSWER or (case and case.decision and case.decision.plan.asks)
    # While we wait for an answer, a deadline must not send back the parcel of someone who gave one.
    if is_asked:
        return UNCLEAR_ANSWER
    return None if reply.kind is ReplyKind.THANKS else CUSTOMER_WROTE


def _dispute_delivery(update: CaseUpdate) -> None:
    case = update.state.open_case
    if case and NOT_RECEIVED in case.facts.reasons:
        return
    open_case(update, NOT_RECEIVED)
    facts, parcel = Facts(reasons=(NOT_RECEIVED,)), update.snapshot()
    plan = plan_for(facts, parcel, update.policy)
    carry_out(update, decision_on(update, plan, facts, parcel, DecidedBy.RULES), Voice(answers=True))
