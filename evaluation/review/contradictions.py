"""Two sentences that cannot both be followed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from evaluation.review.findings import Finding, Grade, Kind
from evaluation.review.parsing import Parsed
from evaluation.review.quantities import Quantity
from evaluation.review.rulings import EXCEPTS, IN_PASSING, name_of
from evaluation.review.sentences import NEGATION, Sentence
from evaluation.review.wordstems import stems, stems_in_order
from playbook.documents.matching import situations_in
from playbook.documents.wording import words

_NARROWS = words("vip|premium|standard|perishable|fragile|p[1-4]|locker|depot|email|first|second|third|fourth")
_CONDITION = words("if|when|where|once|after")
_SAYS_LITTLE = stems("driver customer staff need require attempt delivery delivered")
_ONLY_DEFINES = words("(?:it|that|this) is no")  # "it is no attempt" forbids nothing
_MOST_COMPARED = 400


def contradictions(parsed: Parsed) -> Iterator[Finding]:
    found = (
        *_two_values(parsed),
        *_two_rulings(parsed),
        *_two_unlisted_values(parsed),
        *_yes_and_no(parsed),
        *_in_own_terms(parsed),
    )
    for subject, one, other, how in found:
        places = " and ".join(dict.fromkeys([one.clause.id, other.clause.id]))
        yield Finding(
            grade=Grade.HIGH,
            kind=Kind.CONTRADICTION,
            subject=subject,
            explanation=f"These disagree on {subject}: {how}.",
            recommendation=f"Settle {subject} one way in {places}.",
            quotations=(one.quotation, other.quotation),
        )


def _two_values(parsed: Parsed) -> Iterator[tuple[str, Sentence, Sentence, str]]:
    agreeing = {stated.threshold: quantity for quantity, stated in parsed.stated.items() if stated.agrees}
    for quantity, stated in parsed.stated.items():
        other = agreeing.setdefault(stated.threshold, quantity)
        is_one_scale = other.sentence is quantity.sentence or (other.side == "under") != (quantity.side == "under")
        is_sure = parsed.stated[other].agrees or (stated.fits and parsed.stated[other].fits)
        if parsed.stated[other].size != stated.size and is_sure and not is_one_scale:
            how = f"{quantity} in one, {other} in the other; the policy says {stated.threshold}"
            yield f"the {stated.threshold.name}", quantity.sentence, other.sentence, how


def _two_rulings(parsed: Parsed) -> Iterator[tuple[str, Sentence, Sentence, str]]:
    agreeing = {ruling.subject: ruling for ruling in reversed(parsed.rulings) if ruling.agrees}
    for ruling in parsed.rulings:
        if not ruling.agrees and (other := agreeing.get(ruling.subject)) and other.says != ruling.says:
            yield ruling.subject, ruling.sentence, other.sentence, f"{ruling.says} in one, {other.says} in the other"


def _two_unlisted_values(parsed: Parsed) -> Iterator[tuple[str, Sentence, Sentence, str]]:
    """Numbers of the operator's own, in sentences that otherwise say much the same."""
    earlier: defaultdict[str, list[Quantity]] = defaultdict(list)
    for quantity in parsed.quantities:
        if quantity.unit and quantity not in parsed.stated:
            rivals = (other for other in earlier[quantity.dimension][-_MOST_COMPARED:] if _are_rivals(quantity, other))
            if other := next(rivals, None):
                yield "one number", quantity.sentence, other.sentence, f"{quantity} in one, {other} in the other"
            earlier[quantity.dimension].append(quantity)


def _are_rivals(one: Quantity, other: Quantity) -> bool:
    if one.sentence.clause is other.sentence.clause or one.size == other.size:
        return False
    if len({quantity.side in ("over", "from") for quantity in (one, other)}) > 1:
        return False
    ours, theirs = _stems(one.sentence.plain), _stems(other.sentence.plain)
    is_alike = len(ours & theirs) >= max(4, 0.55 * min(len(ours), len(theirs)))
    return is_alike and _scope(one.sentence) == _scope(other.sentence)


def _yes_and_no(parsed: Parsed) -> Iterator[tuple[str, Sentence, Sentence, str]]:
    """One sentence forbids outright what another allows."""
    allowing: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in parsed.sentences:
        for stem in _stems(sentence.affirmed):
            allowing[stem].append(sentence)
    for ban in parsed.sentences:
        for act, forbidden in _bans(ban):
            if other := next((one for one in allowing[act][:_MOST_COMPARED] if _allows(one, ban, forbidden)), None):
                yield "what is allowed", other, ban, "one allows what the other forbids"


def _in_own_terms(parsed: Parsed) -> Iterator[tuple[str, Sentence, Sentence, str]]:
    """ "A lost parcel never gets the red button" against "Lost: press red" needs no knowledge of what red means."""
    rules = [one for one in parsed.sentences if len(one.situations) == 1 and not IN_PASSING.search(one.plain)]
    for ban in rules[:_MOST_COMPARED]:
        if (denied := _denied(ban)) and not _CONDITION.search(ban.plain):
            same = (one for one in rules if one.situations == ban.situations and one.clause is not ban.clause)
            for other in same:
                if _scope(ban) == _scope(other) and 2 * len(denied & _stems(other.affirmed)) >= len(denied):
                    yield name_of(*ban.situations), ban, other, "one lays down what the other rules out"
                    break


def _denied(sentence: Sentence) -> set[str]:
    """The few words after the "not", where the situation is named before it."""
    for statement in [] if EXCEPTS.search(sentence.plain) else sentence.statements:
        if (negation := NEGATION.search(statement)) and situations_in(statement[: negation.start()]):
            denied = stems(statement[negation.end() :]) - stems(statement[: negation.start()]) - _SAYS_LITTLE
            return denied if len(denied) <= 3 else set()
    return set()


def _bans(sentence: Sentence) -> Iterator[tuple[str, set[str]]]:
    """The verb and all the words of each statement that forbids something with no way out."""
    if EXCEPTS.search(sentence.plain):
        return
    for statement in sentence.statements:
        if _ONLY_DEFINES.search(statement):
            continue
        if (negation := NEGATION.search(statement)) and (act := stems_in_order(statement[negation.end() :])):
            yield act[0], stems(statement) - {"driver", "custom", "staff"}


def _allows(sentence: Sentence, ban: Sentence, forbidden: set[str]) -> bool:
    if sentence.clause is ban.clause or len(forbidden) < 2:
        return False
    shared = forbidden & _stems(sentence.affirmed)
    is_same_act = shared == forbidden or len(shared) >= max(3, 0.6 * len(forbidden))
    if not is_same_act or IN_PASSING.search(ban.plain):
        return False
    if len(shared) == 2 and not _scope(ban):  # little to go on, so neither may be about a special case
        return not _scope(sentence) and not _CONDITION.search(ban.plain) and not ban.previous
    return _scope(ban) <= _scope(sentence) and (bool(_scope(ban)) or not _CONDITION.search(ban.plain))


def _scope(sentence: Sentence) -> set[str]:
    return {*_NARROWS.findall(sentence.plain.replace("s ", " ")), *sentence.situations}


@lru_cache(maxsize=8_192)
def _stems(text: str) -> set[str]:
    return stems(text)
