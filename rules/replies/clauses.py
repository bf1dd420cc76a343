"""Group a reply's parts into clauses, and say what each clause asks for."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from rules.languages.phrases import Phrases
from rules.languages.words import joined
from rules.messages.script import Promise
from rules.replies.days import DAY_ROLES
from rules.replies.offer import Offer
from rules.replies.parts import Part, Role, roles_in


class Topic(Enum):
    NOTHING = auto()  # a day, a reason or a nod
    FIXED = auto()  # one of FIXED_REQUESTS
    ADDRESS = auto()
    DETAILS = auto()
    SAFE_PLACE = auto()
    NEIGHBOUR = auto()
    MORE = auto()  # it adds to a clause for the driver: "it's unlocked", "not the front step"
    UNCLEAR = auto()


class Clause(NamedTuple):
    topic: Topic
    parts: Sequence[Part]
    is_clear: bool


FOR_THE_DRIVER = frozenset({Topic.DETAILS, Topic.SAFE_PLACE, Topic.NEIGHBOUR})
OPTIONS = frozenset({Role.OPTION_ONE, Role.OPTION_TWO})
DENIALS = frozenset({Role.NEGATION, Role.DECLINED})
FIXED_REQUESTS = OPTIONS | {
    Role.LOCKER, Role.COLLECT, Role.HOLD, Role.SEND_BACK, Role.AS_IT_IS, Role.REPLACE, Role.REDELIVER,
}  # fmt: skip
SAYS_NOTHING = DAY_ROLES | {
    Role.LINK, Role.FILLER, Role.FINE, Role.POLITE, Role.QUESTION_MARK, Role.ASIDE, Role.ABSENT, Role.BUSY,
    Role.CORRECTION, Role.IF_OUT, Role.OWN_ADDRESS, Role.OWN_NAME,
}  # fmt: skip

_NOT_AT_THE_DOOR = FIXED_REQUESTS - OPTIONS - {Role.REDELIVER}
_DESCRIBES = frozenset({Role.SCENE, Role.PLACE, Role.WHERE, Role.NUMBER, Role.DECLINED, Role.WILL_TAKE_IT})
_BESIDE_AN_OPTION = FIXED_REQUESTS | {Role.FINE, Role.POLITE, Role.QUESTION_MARK, Role.OWN_NAME}
_IN_A_REMARK = (SAYS_NOTHING | {Role.UNKNOWN, Role.EVERYDAY, Role.SCENE, Role.WHERE}) - DAY_ROLES - {Role.QUESTION_MARK}
_MAY_ASK = DAY_ROLES | {Role.LINK, Role.FILLER, Role.FINE, Role.CORRECTION, Role.QUESTION_MARK}

# The driver is handed these clauses as they were typed, so a few names and nouns in them need not be known.
_MOST_UNKNOWN = 5
_MOST_UNKNOWN_IN_MORE = 3
_MOST_UNKNOWN_IN_A_REMARK = 2
_LEAST_SCENERY = 2  # words that make directions of a clause which no phrase fits

# What can be a whole answer to our question. A code is not a number to call, and a unit is not a zip code,
# or a 1 or 2 that guesses at a menu.
_BARE_ANSWERS = {
    Promise.ASK_ACCESS: re.compile(r"(?!911$)[#*]{0,2}(?=(\D*\d){3})\w{3,6}[#*]?"),
    Promise.ASK_ADDRESS: re.compile(r"(?![12]$)#?[a-z]{0,2}\d{1,4}[a-z]?"),
}


def clauses_of(parts: Sequence[Part], offer: Offer) -> list[Clause]:
    split = list(_split(parts))
    topics = [_topic(each, offer) for each in split]
    may_be_left = Topic.SAFE_PLACE in topics or Topic.NEIGHBOUR in topics
    clauses: list[Clause] = []
    for each, topic in zip(split, topics, strict=True):
        before = clauses[-1] if clauses else None
        if _only_says_leave_it(each) and may_be_left:
            topic = Topic.MORE
        elif _only_says_leave_it(each) and before and _names_a_place(before):
            topic = Topic.SAFE_PLACE  # "the shed is open, put it in there"
        elif topic is Topic.DETAILS and may_be_left and _is_about_the_place(each, before, offer):
            topic = Topic.MORE
        clauses.append(Clause(topic, each, _is_clear(each, topic)))
    return clauses


def is_a_remark(clause: Clause, vocabulary: Phrases) -> bool:
    """As in "I'm at a christening": a reason for a request, whose noun need not be known."""
    roles = roles_in(clause.parts)
    if clause.topic not in (Topic.NOTHING, Topic.MORE) or not roles <= _IN_A_REMARK:
        return False
    text = joined([word for part in clause.parts for word in part.words])
    is_about_them = vocabulary.pattern("speaker").match(text) and not vocabulary.pattern("not_a_remark").search(text)
    return bool(is_about_them) and _unknown_in(clause.parts) <= _MOST_UNKNOWN_IN_A_REMARK


def outside_denials(parts: Sequence[Part]) -> list[Part]:
    """The parts of those clauses that deny nothing."""
    return [part for clause in _split(parts) if roles_in(clause).isdisjoint(DENIALS) for part in clause]


def _only_says_leave_it(parts: Sequence[Part]) -> bool:
    roles = roles_in(parts)
    return Role.LEAVE in roles and roles <= SAYS_NOTHING | {Role.LEAVE}


def _names_a_place(clause: Clause) -> bool:
    roles = roles_in(clause.parts)
    return Role.PLACE in roles and Role.DECLINED not in roles


def _is_about_the_place(parts: Sequence[Part], before: Clause | None, offer: Offer) -> bool:
    """Details are remembered for later parcels. A neighbour's unit and "the gate is unlocked" should not be."""
    if before and before.topic is Topic.NEIGHBOUR and len(parts) == 1:
        return True
    has_a_number = any(letter.isdigit() for part in parts for word in part.words for letter in word.text)
    return not has_a_number and not offer.asks_for_details


def _split(parts: Sequence[Part]) -> Iterator[list[Part]]:
    clause: list[Part] = []
    for place, part in enumerate(parts):
        # People leave out the comma in "code 4471 leave it in the lobby".
        starts_anew = part.role is Role.LEAVE and Role.DETAILS in roles_in(clause) and _goes_on(parts, place)
        if clause and (part.role is Role.BREAK or starts_anew):
            yield clause
            clause = []
        if part.role is not Role.BREAK:
            clause.append(part)
        if part.role is Role.QUESTION_MARK:
            yield clause
            clause = []
    if clause:
        yield clause


def _goes_on(parts: Sequence[Part], place: int) -> bool:
    """A German verb ends its clause."""
    return place + 1 < len(parts) and parts[place + 1].role is not Role.BREAK


def _topic(parts: Sequence[Part], offer: Offer) -> Topic:
    roles = roles_in(parts)
    if roles & {Role.STREET_ADDRESS, Role.ELSEWHERE}:
        return Topic.ADDRESS
    if Role.NEIGHBOUR in roles:
        return Topic.NEIGHBOUR if _offers_a_neighbour(parts) else Topic.UNCLEAR
    if Role.WILL_TAKE_IT in roles and roles & {Role.DETAILS, Role.NUMBER}:
        return Topic.NEIGHBOUR  # "apt 5 can take it"
    if Role.OWN_STREET in roles:
        return Topic.ADDRESS
    if roles & _NOT_AT_THE_DOOR:
        return Topic.FIXED
    if Role.LEAVE in roles:
        return Topic.SAFE_PLACE if _says_where(parts) else Topic.UNCLEAR
    if Role.DETAILS in roles or _is_a_bare_answer(parts, offer):
        return Topic.DETAILS
    if _is_a_bare_place(parts):
        is_the_way_in = offer.promise is Promise.ASK_ACCESS and Role.UNKNOWN in roles
        return Topic.DETAILS if is_the_way_in or offer.promise is Promise.ASK_ADDRESS else Topic.SAFE_PLACE
    if offer.asks_for_details and _describes_the_way(parts):
        return Topic.DETAILS
    if _approves_of_a_spot(parts):
        return Topic.SAFE_PLACE
    if roles & _DESCRIBES:
        return Topic.MORE
    if roles & FIXED_REQUESTS:
        return Topic.FIXED
    return Topic.NOTHING


def _offers_a_neighbour(parts: Sequence[Part]) -> bool:
    """Not so "my neighbour has it"."""
    roles = roles_in(parts)
    if roles & {Role.LEAVE, Role.WILL_TAKE_IT}:
        return True
    if roles & {Role.FILLER, Role.ABSENT, Role.EVERYDAY}:
        return False
    return Role.UNKNOWN not in roles or Role.FINE in roles or _starts_with_a_link(parts)


def _starts_with_a_link(parts: Sequence[Part]) -> bool:
    """As in "with my neighbour Ray"."""
    return parts[0].role in (Role.LINK, Role.POLITE) and len(parts) > 1 and _unknown_in(parts) <= 1


def _says_where(parts: Sequence[Part]) -> bool:
    if Role.PLACE in roles_in(parts):
        return True
    roles = [part.role for part in parts]
    if Role.WHERE not in roles:
        return False
    named = roles[roles.index(Role.WHERE) :]
    return any(role in named for role in (Role.UNKNOWN, Role.SCENE, Role.DETAILS, Role.EVERYDAY))


def _is_a_bare_place(parts: Sequence[Part]) -> bool:
    """As in "back porch please", and not "it's on the porch" or "porch flooded"."""
    roles = roles_in(parts)
    if Role.PLACE not in roles or roles & {Role.FILLER, Role.DECLINED, Role.ABSENT, Role.EVERYDAY}:
        return False
    if parts[-1].role is Role.UNKNOWN:
        return False
    described = [other.role for one, other in pairwise(parts) if one.role is Role.UNKNOWN]
    return all(role in (Role.PLACE, Role.SCENE) for role in described)


def _approves_of_a_spot(parts: Sequence[Part]) -> bool:
    """As in "under the wheelbarrow is fine"."""
    return parts[0].role is Role.WHERE and parts[-1].role is Role.FINE and _says_where(parts)


def _is_a_bare_answer(parts: Sequence[Part], offer: Offer) -> bool:
    pattern = _BARE_ANSWERS.get(offer.promise) if offer.promise else None
    numbers = "".join(word.text for part in parts if part.role is Role.NUMBER for word in part.words)
    numbers = numbers.replace("-", "")
    others = sum(part.role in (Role.UNKNOWN, Role.EVERYDAY) for part in parts)
    return bool(pattern and pattern.fullmatch(numbers)) and others < max(_scenery_in(parts), 1)


def _describes_the_way(parts: Sequence[Part]) -> bool:
    return _scenery_in(parts) >= max(_LEAST_SCENERY, _unknown_in(parts) - 1) and Role.DECLINED not in roles_in(parts)


def _scenery_in(parts: Sequence[Part]) -> int:
    return sum(part.role in (Role.SCENE, Role.PLACE, Role.WHERE) for part in parts)


def _is_clear(parts: Sequence[Part], topic: Topic) -> bool:
    roles = roles_in(parts)
    if topic is Topic.UNCLEAR or Role.NEGATION in roles:
        return False
    if Role.QUESTION_MARK in roles and not _is_a_request(roles):
        return False
    if topic is Topic.DETAILS and parts[-1].role is Role.DAY and Role.SCENE in roles:
        return False  # "the entrance is on 5th"
    if topic in FOR_THE_DRIVER:
        return _unknown_in(parts) <= _MOST_UNKNOWN and not roles & _NOT_AT_THE_DOOR
    if topic is Topic.MORE:
        return _unknown_in(parts) <= _MOST_UNKNOWN_IN_MORE and not roles & DAY_ROLES
    if topic is Topic.FIXED and {Role.ABSENT, Role.REDELIVER} <= roles:
        return False  # "not home delivery"
    if roles & OPTIONS:
        return roles <= _BESIDE_AN_OPTION
    if topic is Topic.FIXED:
        return roles <= SAYS_NOTHING | FIXED_REQUESTS | {Role.LEAVE, Role.WHERE, Role.EVERYDAY}
    if Role.DAY in roles:
        return roles <= SAYS_NOTHING  # not so "Friday is my birthday"
    return roles <= SAYS_NOTHING | {Role.EVERYDAY}


def _is_a_request(roles: set[Role]) -> bool:
    """As in "can you leave it next door?" and "Friday?"."""
    return Role.POLITE in roles or (roles <= _MAY_ASK and bool(roles & {Role.DAY, Role.DAY_WANTED, Role.DAY_AFTER}))


def _unknown_in(parts: Sequence[Part]) -> int:
    return sum(part.role is Role.UNKNOWN for part in parts)
