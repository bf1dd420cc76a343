"""The second reader of a reply, for wording that no phrase fits. It answers only when it is sure of all of it."""

from datetime import date

from rules.instructions import Instruction
from rules.notes import carries_instructions
from rules.replies.by_phrases import Reply
from rules.replies.days import working_day_after
from rules.replies.meaning import Meaning, Reading, reading_of
from rules.replies.model import NEXT_IS_WANTED, WANTED, Models, shown, shown_about
from rules.replies.parts import Role

SURE = 0.9
SURE_OF_A_DAY = 0.9
_RIVAL_DAY = 0.3

_FOR_THE_DRIVER = frozenset({"details", "safe_place", "neighbour"})
_FIXED_REQUESTS = {"locker": Role.LOCKER, "collect": Role.COLLECT, "hold": Role.HOLD, "replace": Role.REPLACE}
_ACTED_ON = _FOR_THE_DRIVER | _FIXED_REQUESTS.keys() | {"day", "release"}


def read_by_training(models: Models, reply: Reply) -> Reading | None:
    if reply.is_long or not reply.words or carries_instructions(reply.typed):
        return None
    chances = models.requests.chances(shown(reply))
    asked = max(chances, key=chances.__getitem__)
    if chances[asked] < SURE:
        return None
    if asked == {"not_received"}:
        return Reading(Meaning.NOT_RECEIVED)
    if not asked <= _ACTED_ON:
        return None

    days = _chances_of_days(models, reply)
    likely = [day for day, chance in days.items() if chance > _RIVAL_DAY]
    day = None
    if "day" in asked:
        if len(likely) != 1 or days[likely[0]] < SURE_OF_A_DAY:
            return None
        day = likely[0]
        if day is None or day <= reply.offer.today:
            return None
    elif likely and asked <= _FOR_THE_DRIVER | {"release"}:
        return None

    requests = {role for name, role in _FIXED_REQUESTS.items() if name in asked}
    if "release" in asked:
        requests = {Role.AS_IT_IS if reply.offer.promise and reply.offer.promise.name == "ASK_DAMAGE" else Role.REDELIVER}
    texts = dict.fromkeys(asked & _FOR_THE_DRIVER, reply.typed.strip())
    reading = reading_of(requests, Instruction.model_validate({"day": day, **texts}), reply.offer)
    return reading if reading.meaning is Meaning.INSTRUCTION else None


def _chances_of_days(models: Models, reply: Reply) -> dict[date | None, float]:
    days: dict[date | None, float] = {}
    for mention in reply.days:
        chances = models.days.chances(shown_about(mention, reply))
        next_day = mention.day and working_day_after(mention.day, reply.offer)
        for day, label in ((mention.day, WANTED), (next_day, NEXT_IS_WANTED)):
            days[day] = max(days.get(day, 0), chances.get(frozenset({label}), 0))
    return days
