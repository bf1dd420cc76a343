"""What a sentence says is to be done, set beside what the policy says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evaluation.review.quantities import Quantity
from evaluation.review.sentences import NEGATION, Sentence
from evaluation.review.thresholds import SMS
from playbook.clauses import PRIORITY_CLAUSE
from playbook.documents.matching import DAMAGE, DELIVERED, PERISHABLE, situations_in
from playbook.documents.wording import words
from playbook.schema import Policy
from playbook.vocabulary import Channel, Package, Resolution, Situation, Tier, Tone

ACTIONS = {
    Resolution.REPLACE: words("replac*|reship*|resend|(?:new|fresh) (?:one|parcel|order|item)|writ* (?:it )?off"),
    Resolution.RETURN_TO_SENDER: words(
        r"(?:back|return*|go|goes|sent) (?:\w+ ){0,3}to (?:the |its |their )?"
        r"(?:sender|shipper|merchant|retailer|seller|origin)",
        r"rts|(?:is|are|be) returned(?! to)|return it(?! to)",
        r"(?:send it|send|sent|goes|(?<!we )(?<!you )(?<!to )(?<!drivers )go) (?:straight )?back(?! to| out| on)",
    ),
    Resolution.REROUTE_TO_LOCKER: words(
        r"(?:rerout*|divert*|redirect*|goes|go|send|sent|put|move*) (?:\w+ ){0,6}locker"
    ),
    Resolution.RESCHEDULE: words(
        r"reschedul*|redispatch*|rebook*|redeliver*|reattempt*|retr(?:y|ied)",
        r"(?:tr(?:y|ied)|attempt*|go|goes|out|deliver*) (?:\w+ ){0,2}again",
        "(?:another|second|further|fresh|new) (?:delivery )?(?:attempt|try|date)|back (?:out|on the (?:van|truck))",
        "once more|one more (?:time|try|go)|second chance",
    ),
    Resolution.PROCEED: words(
        r"proceed*|carr(?:y|ies) on|(?<!to )deliver(?! (?:\w+ )?again)|complete the delivery",
        r"sen[dt] (?:it |them )?(?:on|out)(?! again| a )|released?|forwarded|out for delivery",
        r"(?:can|may|still) go out|keeps? (?:going|moving)",
        r"(?:be|is|are|still|and) delivered",
        r"(?:continues?|goes out|go out|goes ahead) (?:as|for|to|on|with)|hand* (?:it )?over",
    ),
}
HOLD = words("hold*|held(?! up)|keep|kept|quarantin*|shelv(?:e|ed)|stays? (?:at|in)|park*|set aside|pull*")
IN_PASSING = words(
    r"p[1-4]|priorit*|comes? first|next (?:are|come)|queue|urgency|fraud ~ third|before a (?:\w+ )?delivery|overlap*",
    r"precedence|first of|(?:this|that|following) order|more than one|stale|routine|duplicates?",
    r"not (?:an? )?attempts?|not count*|(?:without|unless|only|save|except) ~ refus*|closes|a case|plain reading",
    r"face value|perishable* ~ safety|safety ~ perishable*|safety (?:concern )?(?:or|and) fraud",
)
EXCEPTS = words("unless|without|until|except*|only|otherwise|before|more than|beyond|twice|overrid*")
_CHOICES: dict[str, Mapping[str, re.Pattern[str]]] = {
    "channel": {Channel.SMS: SMS, Channel.EMAIL: words("email*")},
    "tone": {Tone.FORMAL: words("formal*"), Tone.CASUAL: words("casual*|informal*|chatty|friendly|relaxed")},
}
_NOT_THE_DEFAULT = words("fail*|reach*|bounce*|consent*|stop|segments?|day|ask*|if they prefer|who prefer")
_ANY_DAMAGE = words("(?:any|all|every) (?:visible |visibly )?damaged?|damage* ~ however (?:slight|small|minor)")
_CUSTOMER_CHOOSES = words("as (?:it )?is|accept*|want*|cho*se|choice|ask*|agree*|happy|if")
_PRIORITY = re.compile(r"\b(?:p|priority )([1-4])\b")
_SAME_FAMILY = {
    Situation.LAST_ATTEMPT: (Situation.LAST_ATTEMPT_NO_LOCKER, Situation.LAST_ATTEMPT_PERISHABLE),
}
_OUTRANKS = {
    Situation.PERISHABLE_LONG_DELAY: Situation.DELAY,
    Situation.PERISHABLE_UNKNOWN_DELAY: Situation.DELAY,
    Situation.MODERATE_DAMAGE_PERISHABLE: Situation.MODERATE_DAMAGE,
}
_FRAGILE_AS_ANY = words(
    r"fragile ~ (?:same (?:as|way|scale|grade)|no different*|(?:like|as) (?:any|all|every|other)|at face value|"
    r"as (?:it|they) (?:reads?|appears?|looks?)|(?:not|never) (?:\w+ ){0,3}(?:up|worse|higher|raised|upgraded)"
    r"|no (?:uplift|special)|(?:one|a) (?:level|grade|step) (?:better|lower|less|milder))"
)
_FRAGILE_WORSE = words(r"fragile ~ (?:worse|up|higher|more (?:serious|severe)|add one)|raise fragile")


@dataclass(frozen=True)
class StatedRule:
    sentence: Sentence
    subject: str
    says: str
    policy_says: str
    clause: str
    agrees: bool


def rulings_in(sentence: Sentence, quantities: Sequence[Quantity], policy: Policy) -> Iterator[StatedRule]:
    yield from _on_tiers(sentence, policy)
    yield from _on_fragile(sentence, policy)
    yield from _on_priority(sentence, policy)
    if not IN_PASSING.search(sentence.plain) and (situations := _situations(sentence, quantities, policy)):
        yield from _on_resolution(sentence, situations, policy)
        yield from _on_refusing_to(sentence, situations, policy)


def _situations(sentence: Sentence, quantities: Sequence[Quantity], policy: Policy) -> list[Situation]:
    """Its own, or those of the label just before it, as in "Refusals. These go back."."""
    label = sentence.previous if sentence.previous and len(sentence.previous.text.split()) <= 3 else None
    named = situations_in(f"{label.plain} {sentence.plain}") if label else set(sentence.situations)
    if _ANY_DAMAGE.search(sentence.plain) and not named and not PERISHABLE.search(sentence.plain):
        named.add(Situation.MINOR_DAMAGE)
    if not any(quantity.size >= policy.triage.perishable_delay_hours * 60 for quantity in quantities):
        named.discard(Situation.PERISHABLE_LONG_DELAY)
    if not any(quantity.side in ("under", "up to") for quantity in quantities) and len(sentence.statements) == 1:
        named -= {_OUTRANKS[situation] for situation in named & _OUTRANKS.keys()}
    return [situation for situation in Situation if situation in named]


def _on_resolution(sentence: Sentence, situations: list[Situation], policy: Policy) -> Iterator[StatedRule]:
    actions = [action for action, cue in ACTIONS.items() if cue.search(sentence.affirmed)]
    if situations == [Situation.MINOR_DAMAGE] and HOLD.search(sentence.affirmed):
        actions.append(Resolution.RESCHEDULE)
    if not actions or DELIVERED.search(sentence.plain):
        return
    row = policy.situations[situations[0]]
    agrees = not _allowed(sentence, situations, policy).isdisjoint(actions)
    yield StatedRule(sentence, name_of(situations[0]), actions[0], row.resolution, row.clause, agrees)


def _on_refusing_to(sentence: Sentence, situations: list[Situation], policy: Policy) -> Iterator[StatedRule]:
    """As in "A lost parcel is never replaced"."""
    row = policy.situations[situations[0]]
    if len(situations) == 1 and not row.steps[1:] and not EXCEPTS.search(sentence.plain):
        denied = re.compile(rf"\b(?:not|never) (?:be )?{ACTIONS[row.resolution].pattern}")
        if any(map(denied.search, sentence.statements)):
            yield StatedRule(
                sentence, name_of(situations[0]), f"not {row.resolution}", row.resolution, row.clause, False
            )


def _allowed(sentence: Sentence, situations: list[Situation], policy: Policy) -> set[Resolution | None]:
    family = [*situations, *(kin for situation in situations for kin in _SAME_FAMILY.get(situation, ()))]
    rows = [policy.situations[situation] for situation in family]
    courses = [row.as_it_applies(tier, package) for row in rows for tier in Tier for package in Package]
    allowed = {course.resolution for course in courses} | {course.silence.then for course in courses if course.silence}
    is_special = PERISHABLE.search(" ".join(sentence.surroundings[:2])) or "fragile" in sentence.plain
    if is_special or (DAMAGE.search(sentence.plain) and Situation.MINOR_DAMAGE not in situations):
        allowed.add(Resolution.REPLACE)
    is_accepted = Situation.MODERATE_DAMAGE in situations and _CUSTOMER_CHOOSES.search(sentence.plain)
    if is_accepted or Situation.DELAY in situations:  # it does arrive in the end
        allowed.add(Resolution.PROCEED)
    if Situation.LAST_ATTEMPT in situations:
        allowed.add(Resolution.RETURN_TO_SENDER)  # once the hold runs out; without one, compliance objects
    if Situation.SAFETY in situations:
        allowed |= set(Resolution)
    return allowed


def _on_tiers(sentence: Sentence, policy: Policy) -> Iterator[StatedRule]:
    defaults: dict[str, Mapping[Tier, str]] = {"channel": policy.messages.channels, "tone": policy.messages.tones}
    for part in sentence.plain.split(";"):
        part = re.split(", not |, never | rather than | instead of ", part)[0]
        if NEGATION.search(part.replace("no preference", "")) or _NOT_THE_DEFAULT.search(part):
            continue
        for topic, choices in _CHOICES.items():
            for tier, choice in _pairs(part, choices):
                default = defaults[topic][tier]
                yield StatedRule(sentence, f"{topic} for {tier} customers", choice, default, "M1", choice == default)


def _pairs(text: str, choices: Mapping[str, re.Pattern[str]]) -> Iterator[tuple[Tier, str]]:
    """Tiers and choices come in runs, whichever is named first: "email for premium and VIP, SMS for standard"."""
    tiers = [(match.start(), tier) for tier in Tier for match in re.finditer(rf"\b{tier.lower()}s?\b", text)]
    chosen = sorted((match.start(), choice) for choice, cue in choices.items() for match in cue.finditer(text))
    if not tiers or not chosen or len(chosen) > len(tiers):
        return
    choice_first = chosen[0][0] < min(tiers)[0]
    for at, tier in tiers:
        beside = [choice for start, choice in chosen if (start < at) == choice_first]
        if beside:
            yield tier, beside[-1] if choice_first else beside[0]


def _on_fragile(sentence: Sentence, policy: Policy) -> Iterator[StatedRule]:
    as_any = bool(_FRAGILE_AS_ANY.search(sentence.plain))
    if as_any or _FRAGILE_WORSE.search(sentence.affirmed):
        wording = {True: "one level worse", False: "no worse than it reads"}
        is_worse = policy.triage.fragile_damage_is_worse
        yield StatedRule(
            sentence, "damage to a fragile parcel", wording[not as_any], wording[is_worse], "T5", as_any != is_worse
        )


def _on_priority(sentence: Sentence, policy: Policy) -> Iterator[StatedRule]:
    for part in sentence.plain.split(";"):
        levels = set(_PRIORITY.findall(part))
        named = {
            who: priority
            for priority, rule in policy.priorities.items()
            for who in (*rule.tiers, *rule.packages, *rule.concerns)
            if who.lower() in part
        }
        if len(levels) == 1 and named and not NEGATION.search(part) and "minutes" not in part:
            says, (who, priority) = f"P{levels.pop()}", next(iter(named.items()))
            yield StatedRule(
                sentence, f"the priority of {who}", says, priority, PRIORITY_CLAUSE, says in named.values()
            )


def name_of(situation: Situation) -> str:
    return f'"{situation.replace("_", " ")}"'
