"""A model's reading of a reply that the code could not make out.

It only says which kinds of request the reply makes. The words for the driver stay the customer's own.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal

from pydantic import BaseModel

from agents.calls import Task
from agents.case_calls import BudgetSpentError, CaseCalls, Models, NoAnswerError
from agents.masking import MASK, masked
from agents.prompting import as_data, prompt
from rules.advice import Spend
from rules.instructions import Instruction
from rules.notes import carries_instructions
from rules.replies.meaning import DRIVERS_TEXTS, Meaning, Reading, reading_of
from rules.replies.offer import Offer
from rules.replies.parts import Role
from rules.replies.reading import read_reply
from rules.trajectory import AgentVerdict

_DAYS_LISTED = 14
_MOST_TOKENS = 120
_DOOR_CODE = re.compile(r"\d(?:[ -]?\d){2,}")
_FIXED_REQUESTS = {"locker": Role.LOCKER, "collect": Role.COLLECT}


class ReplyRead(BaseModel):
    requests: list[Literal["day", "details", "safe_place", "neighbour", "locker", "collect", "other"]]
    day: str | None


def read_with_model(models: Models, private: Sequence[str], text: str, offer: Offer) -> Reading:
    """The code's own reading stands, unless it failed only for want of words and the model makes out all of it."""
    by_code = read_reply(text, offer)
    if by_code.meaning is not Meaning.UNCLEAR or by_code.doubted:
        return by_code
    if carries_instructions(text) or models.daily.is_spent:
        return by_code

    days = [offer.today + timedelta(days=count + 1) for count in range(_DAYS_LISTED)]
    answer = _ask(models, _DOOR_CODE.sub(MASK, masked(text, private)), offer, days)
    if answer is None or "other" in answer.requests:
        return by_code
    day = next((each for each in days if each.isoformat() == answer.day), None)
    if (day is None) == ("day" in answer.requests):
        return by_code
    if by_code.instruction and by_code.instruction.day not in (None, day):
        return by_code

    texts = {name: text for name in DRIVERS_TEXTS if name in answer.requests}
    requests = {role for name, role in _FIXED_REQUESTS.items() if name in answer.requests}
    by_model = reading_of(requests, Instruction.model_validate({"day": day, **texts}), offer)
    return by_model if by_model.meaning is Meaning.INSTRUCTION else by_code


def _ask(models: Models, reply: str, offer: Offer, days: Sequence[date]) -> ReplyRead | None:
    data = as_data(
        our_last_message=offer.promise,
        today=f"{offer.today:%A %Y-%m-%d}",
        days=[f"{day:%A %Y-%m-%d}" for day in days],
        text=reply,
    )
    task = Task("reply", prompt("reply"), data, ReplyRead, _MOST_TOKENS)
    try:
        return CaseCalls(models, Spend()).ask(task, lambda _: (AgentVerdict.RECORDED, {}, ""))
    except (BudgetSpentError, NoAnswerError):
        return None
