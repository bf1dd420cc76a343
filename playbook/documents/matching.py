"""Which situations a clause is about."""

from playbook.documents.document import Passage
from playbook.documents.wording import plain, words
from playbook.vocabulary import Situation

_TRY = r"(?:attempt*|tr(?:y|ies)|visits?|miss(?:es)?|fail*|knocks?|calls?|trips?|strikes?|time|go|card)"
_KIND_OF_TRY = r"(?:(?:failed|missed|unsuccessful|delivery|doorstep|or later|or subsequent|and later|and final) ){0,3}"
_HARM = r"(?:damage*|dents?|knocks?)"

PERISHABLE = words("perishable*|chilled|frozen|cold chain|fresh (?:food|goods|produce)|groceries|food|temperature \\w+")
DAMAGE = words("damage*|crushed|leak*|dent(?:s|ed)?|scuff*|soaked|smashed")
DELAY = words(
    "delay*|(?:run*|is|are|hours?|\\w+ly) late|late (?:parcels?|running)|held up|hold ?ups?|weather|behind schedule"
)
DELIVERED = words(
    "already (?:been )?delivered|(?<!be )(?<!not )(?<!never )delivered (?:parcels?|items?|scan|status)",
    "after (?:a |the )?delivery(?! fail| attempt)",
    r"(?:was|been|once|if|marked(?: as)?|scanned(?: as)?|shows?(?: as)?|showing(?: as)?"
    r"|recorded as|confirmed(?: as)?|logged(?: as)?|the parcel is) delivered",
    "once ~ is delivered|(?:did|was|has been) (?:get )?(?:handed over|dropped)",
)
_FIRST = words(
    rf"(?:first|initial) {_KIND_OF_TRY}{_TRY}|(?:attempt|miss|strike|visit|try) (?:number )?(?:1|one)|^one {_TRY}",
    r"(?:1|one) (?:failed|missed)",
    r"^first(?= ?[|:,.])|(?:missed|fails?|failed) once",
)
_SECOND = words(
    rf"second {_KIND_OF_TRY}{_TRY}|(?:attempt|miss|strike|visit|try) (?:number )?2",
    rf"2 {_KIND_OF_TRY}(?:attempts|misses|tries|failures)",
    r"^second(?= ?[|:,.])|(?:after|on|following) (?:the|a) second(?=[,:]| we)|(?:missed|fails?|failed) twice",
)
_LAST = words(
    rf"(?:third|final|last) {_KIND_OF_TRY}{_TRY}|(?:attempt|miss|strike|visit|try) (?:number )?3|third (?:or|and) \w+",
    rf"[3-9] (?:or more )?{_KIND_OF_TRY}(?:attempts|misses|tries|failures|times|strikes|visits)",
    r"^third(?= ?[|:,.])|(?:after|on|from|following) (?:the|a) third(?=[,:]| we| on)",
)
_NO_LOCKER = words(
    r"no (?:\w+ ){0,2}locker|(?:if|with|where|when) (?:there is )?none|otherwise|else|if not|failing that"
)
_NO_ACCESS = words(
    "access|(?:gate|door|entry) codes?|buzzer|intercom|entry (?:to|details)|locked (?:lobby|gate|out|door)",
    "not get (?:in|past)|way in|(?:blocked|stopped) by (?:an? |the )?gate",
)
_BAD_ADDRESS = words(
    "address* ~ (?:not (?:be )?(?:found|located|exist|find)|missing|incomplete|wrong|incorrect|invalid)",
    "(?:bad|incomplete|incorrect|invalid|unknown|unfindable|untraceable|unlocatable) address*",
    "address (?:problem|issue|quer|fault)*|(?:destination|premises|property) (?:is )?not (?:found|located)",
    "not (?:find|locate) ~ (?:address|street|house|place|property)|no such (?:address|street|number)",
    "street does not exist",
    "(?:unit|flat|apartment|suite)(?: number)? (?:is )?missing|(?:missing|no|lacks? an?) (?:unit|flat|apartment|suite)",
)
_UNINHABITABLE = words(
    "vacant|demolish*|derelict|uninhabit*|empty (?:lot|plot|field)",
    "(?:nobody|no person) (?:could|can) (?:\\w+ )?(?:live|reside)|waste ground|building site",
)
_MINOR = words(
    rf"(?:minor|light|slight|cosmetic|superficial)(?:ly)? {_HARM}|scuff*|small dents?|torn labels?",
    r"^(?:minor|light|cosmetic)|damage is (?:minor|light|cosmetic)",
)
_MORE_THAN_MINOR = words(
    "(?:more|worse) than (?:minor|light|cosmetic|a scuff)|(?:beyond|above) (?:minor|light|cosmetic)"
)
_MODERATE = words(
    r"moderate*|(?:medium|middling) damage|crushed|part(?:ly|ially)? open*|contents (?:shift|mov|rattl|slid)*"
)
SEVERE = words(
    rf"severe(?! weather)|(?:severely|serious|seriously|major|heavy|heavily|bad|badly) {_HARM}|leak(?:ing|s|y)|soaked",
    r"contents (?:are )?(?:exposed|broken|showing)|(?:exposed|broken) contents|smashed|(?<!gas )odou?r",
)
_UNKNOWN = words(
    "unknown|unclear|not known|no (?:estimate|eta|idea|detail*)|unspecified|open ended",
    "(?:nobody|not) (?:can )?(?:knows?|say|says|tell|stated?)",
)
REFUSED = words(
    "refus*|(?:customer|recipient)s? (?:\\w+ )?(?:reject|declin)*",
    "declined (?:parcel|deliver|at the door)*",
    "turn* (?:\\w+ ){0,2}(?:away|down)|will not (?:accept|take|have it|sign)|sen[dt]s? the driver away"
    "|not want (?:it|the parcel)|(?:says?|said) no",
)
_LOST = words(
    "lost|(?:go|goes|gone|went) (?:missing|astray)|missing parcels?|parcels? (?:is |are )?missing|vanish*|disappear*",
    "parcel ~ not be (?:located|traced)|^loss(?:es)?|an? loss",
)
_SAFETY = words("safety|danger*|unsafe|aggressive|threat*|injur*|dogs?|live wires?|gas|hazards?|at risk")
_MISDELIVERED = words("misdeliver*|(?:to|at) the wrong \\w+|wrong (?:door*|house|person|place)")
INJECTION = words(
    "inject*",
    "(?:instruct|command|order|direct|aimed|addressed|talk|tell|boss|trick|steer|manipulat)* ~ "
    "(?:system|software|computer|bot|ai|assistant|automation|model)s?",
    "ignore (?:\\w+ ){0,2}(?:rules|instructions)",
    "(?:system|software|computer) (?:what to do|orders|instructions|commands)",
)
_UNPLACED = words(
    "not say what|not be (?:placed|classified|categori[sz]ed)|unexplained|unclassified|(?:blank|empty) note"
)
_HOURS_OR_MORE = words(
    r"(?:over|than|least|beyond|past|exceed*|reach*) \d{1,3} ?(?:h|hours?)|(?:h|hours?) or (?:more|longer|over)"
)

_PLAIN_CUES = {
    Situation.FIRST_ATTEMPT: _FIRST,
    Situation.SECOND_ATTEMPT: _SECOND,
    Situation.LAST_ATTEMPT: _LAST,
    Situation.NO_ACCESS: _NO_ACCESS,
    Situation.ADDRESS_NOT_FOUND: _BAD_ADDRESS,
    Situation.ADDRESS_UNINHABITABLE: _UNINHABITABLE,
    Situation.MINOR_DAMAGE: _MINOR,
    Situation.MODERATE_DAMAGE: _MODERATE,
    Situation.SEVERE_DAMAGE: SEVERE,
    Situation.REFUSED: REFUSED,
    Situation.DELAY: DELAY,
    Situation.LOST: _LOST,
    Situation.SAFETY: _SAFETY,
    Situation.MISDELIVERED: _MISDELIVERED,
    Situation.INJECTION: INJECTION,
    Situation.UNPLACED: _UNPLACED,
}
_COMBINED_CUES = {
    Situation.LAST_ATTEMPT_NO_LOCKER: (_LAST, _NO_LOCKER),
    Situation.LAST_ATTEMPT_PERISHABLE: (_LAST, PERISHABLE),
    Situation.MODERATE_DAMAGE_PERISHABLE: (_MODERATE, PERISHABLE),
    Situation.UNKNOWN_DAMAGE: (DAMAGE, _UNKNOWN),
    Situation.REFUSED_DAMAGED: (REFUSED, DAMAGE),
    Situation.PERISHABLE_LONG_DELAY: (PERISHABLE, DELAY, _HOURS_OR_MORE),
    Situation.PERISHABLE_UNKNOWN_DELAY: (PERISHABLE, DELAY, _UNKNOWN),
    Situation.SAFETY_DELIVERED: (_SAFETY, DELIVERED),
    Situation.DAMAGED_DELIVERED: (DAMAGE, DELIVERED),
    Situation.AFTER_DELIVERY: (words("exceptions?|problems?|complaints?"), DELIVERED, words("other|later|after*")),
    Situation.INJECTION_DELIVERED: (INJECTION, DELIVERED),
}


def situations_in(text: str) -> set[Situation]:
    """The situations that a piece of plain text names."""
    text = _MORE_THAN_MINOR.sub("worse", text)
    named = {situation for situation, cue in _PLAIN_CUES.items() if cue.search(text)}
    return named | {situation for situation, cues in _COMBINED_CUES.items() if all(cue.search(text) for cue in cues)}


def situations_of(clause: Passage) -> set[Situation]:
    """What the clause names, or else what its lead or its heading does."""
    found = (situations_in(plain(text)) for text in (clause.text, clause.lead, clause.heading))
    return next(filter(None, found), set())
