"""The second reader of a reply. It checks the first, and reads wording that no phrase fits if it is sure of it all."""

from collections.abc import Mapping
from datetime import date

from playbook.calendar import add_business_days
from rules.instructions import Instruction
from rules.messages.script import Promise
from rules.notes import carries_instructions
from rules.replies.by_phrases import Reply
from rules.replies.clauses import DENIALS, OPTIONS, outside_denials
from rules.replies.days import DAY_ROLES, day_expected
from rules.replies.meaning import DRIVERS_TEXTS, Meaning, Reading, reading_of
from rules.replies.model import NEXT_IS_WANTED, WANTED, ReplyModels, shown, shown_about
from rules.replies.parts import Role, roles_in
from rules.trained.model import Labels

# Chosen on training replies that were held back, and on the development replies beside the tests.
SURE = 0.9
SURE_THAT_NOTHING_IS_ASKED = 0.97
LEAST_AGREEMENT = 0.5
SURE_OF_A_DAY = 0.7
RIVAL_DAY = 0.25

_FIXED_REQUESTS = {"locker": Role.LOCKER, "collect": Role.COLLECT, "hold": Role.HOLD, "replace": Role.REPLACE}
# The phrases that are a sign of each request. Details need none, since the driver reads any denial in them.
_SIGNS = {
    "day": DAY_ROLES,
    "safe_place": {Role.LEAVE, Role.PLACE},
    "neighbour": {Role.NEIGHBOUR, Role.WILL_TAKE_IT},
    "release": {Role.REDELIVER, Role.AS_IT_IS},
    **{name: {role} for name, role in _FIXED_REQUESTS.items()},
}
_CHANGE_NO_PLAN = frozenset({"thanks", "release"})


def read_by_training(models: ReplyModels, reply: Reply) -> Reading:
    by_phrases = reply.by_phrases
    if by_phrases.meaning not in (Meaning.INSTRUCTION, Meaning.UNCLEAR) or not reply.words:
        return by_phrases
    chances = models.requests.chances(shown(reply))
    if by_phrases.meaning is Meaning.INSTRUCTION:
        if _agreement(chances, reply) >= LEAST_AGREEMENT:
            return by_phrases
        by_phrases = by_phrases.for_a_person()._replace(doubted=True)
    return _own_reading(models, reply, chances) or by_phrases


def _agreement(chances: Mapping[Labels, float], reply: Reply) -> float:
    """The chance that the reply comes to what the phrases found. To ask for the day that we promised is to agree."""
    instruction = reply.by_phrases.instruction or Instruction()
    if instruction.send_back:
        return 1  # a person decides it anyway
    no_matter = _CHANGE_NO_PLAN | ({"day"} if instruction.day == day_expected(reply.offer) else set())
    found = set(instruction.asks_for) - no_matter
    return sum(chance for labels, chance in chances.items() if labels - no_matter == found)


def _own_reading(models: ReplyModels, reply: Reply, chances: Mapping[Labels, float]) -> Reading | None:
    asked = max(chances, key=chances.__getitem__)
    if chances[asked] < SURE or carries_instructions(reply.typed):
        return None
    if asked == {"not_received"}:
        return Reading(Meaning.NOT_RECEIVED)
    if reply.has_firm_doubt or (reply.names_another_street and not asked.isdisjoint(DRIVERS_TEXTS)):
        return None
    if asked <= _SIGNS.keys() | DRIVERS_TEXTS:
        return None if _may_be_denied(asked, reply) else _request(models, reply, asked)
    if chances[asked] < SURE_THAT_NOTHING_IS_ASKED:
        return None
    if asked == {"ignore"} and _may_be_automatic(reply):
        return Reading(Meaning.AUTOMATIC)
    return Reading(Meaning.THANKS) if asked == {"thanks"} and _may_be_only_thanks(reply) else None


def _may_be_automatic(reply: Reply) -> bool:
    """Nobody sees such a reply, so it must have no sign of a request."""
    refuses = not roles_in(reply.parts).isdisjoint(DENIALS | {Role.ABSENT})
    return not (refuses or reply.days or reply.by_phrases.instruction)


def _may_be_only_thanks(reply: Reply) -> bool:
    offer = reply.offer
    names_another_day = any(mention.day != day_expected(offer) for mention in reply.days)
    return not (offer.asks or len(offer.choices) > 1 or reply.doubts or names_another_day)


def _may_be_denied(asked: Labels, reply: Reply) -> bool:
    """One small word turns a request round, and training gives it too little weight."""
    is_a_choice = "release" in asked or not asked.isdisjoint(_FIXED_REQUESTS)
    if is_a_choice and reply.opens_with_a_denial():
        return True
    if roles_in(reply.parts).isdisjoint(DENIALS):
        return False
    undenied = {reply.as_offered(part) for part in outside_denials(reply.parts)}
    return any(undenied.isdisjoint(_SIGNS[kind]) for kind in asked & _SIGNS.keys())


def _request(models: ReplyModels, reply: Reply, asked: Labels) -> Reading | None:
    days = _likely_days(models, reply)
    day = None
    if "day" in asked:
        day = _the_one_day(days, reply)
        if day is None:
            return None
    elif days.keys() - {day_expected(reply.offer)} and asked.isdisjoint(_FIXED_REQUESTS):
        return None  # it seems to want a day too

    requests = _fixed_requests(asked, reply)
    texts = _texts_for_the_driver(asked, reply)
    if texts is None or not _fits_its_digit(requests, reply):
        return None
    reading = reading_of(requests, Instruction.model_validate({"day": day, **texts}), reply.offer)
    return reading if reading.meaning is Meaning.INSTRUCTION else None


def _likely_days(models: ReplyModels, reply: Reply) -> dict[date | None, float]:
    """A mention that has no date, as two readers could take it differently, is under None."""
    days: dict[date | None, float] = {}
    for mention in reply.days:
        chances = models.days.chances(shown_about(mention, reply))
        next_day = mention.day and add_business_days(reply.offer.calendar, mention.day, 1)
        for day, label in ((mention.day, WANTED), (next_day, NEXT_IS_WANTED)):
            days[day] = max(days.get(day, 0), chances.get(frozenset({label}), 0))
    return {day: chance for day, chance in days.items() if chance > RIVAL_DAY}


def _the_one_day(days: Mapping[date | None, float], reply: Reply) -> date | None:
    if len(days) != 1:
        return None
    ((day, chance),) = days.items()
    return day if day and day > reply.offer.today and chance >= SURE_OF_A_DAY else None


def _fixed_requests(asked: Labels, reply: Reply) -> set[Role]:
    requests = {role for name, role in _FIXED_REQUESTS.items() if name in asked}
    if "release" in asked:
        requests.add(Role.AS_IT_IS if reply.offer.promise is Promise.ASK_DAMAGE else Role.REDELIVER)
    return requests


def _texts_for_the_driver(asked: Labels, reply: Reply) -> dict[str, str] | None:
    """A text outlasts its day, and details outlast their parcel, so beside another request each needs a clause."""
    whole = reply.typed.strip()
    fields = asked & DRIVERS_TEXTS
    if len(asked - {"release"}) <= 1 or asked.isdisjoint({"day", "details"}):
        return dict.fromkeys(fields, whole)
    found = (reply.by_phrases.instruction or Instruction()).model_dump(include=set(fields), exclude_none=True)
    days = [reply.typed[mention.start : mention.end] for mention in reply.days]
    if found.keys() != fields or any(text == whole or any(day in text for day in days) for text in found.values()):
        return None
    return found


def _fits_its_digit(requests: set[Role], reply: Reply) -> bool:
    """A reply with a 1 or a 2 in it is not taken for the other choice, nor for one that we did not offer."""
    if not requests or roles_in(reply.parts).isdisjoint(OPTIONS):
        return True
    return not requests.isdisjoint(map(reply.as_offered, reply.parts))
