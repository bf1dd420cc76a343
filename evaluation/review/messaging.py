"""The ways in which a sentence can go against a messaging rule."""

from collections.abc import Iterator

from evaluation.review.breaches import SENDS, Breach
from evaluation.review.thresholds import SMS
from playbook.documents.wording import words

_WAIVED = words(
    "no need|need not|not (?:be )?(?:needed|required|necessary)|not (?:need|have to|bother|require)|optional",
    "unnecessary",
    r"(?:leaves?|left|leaving) (?:\w+ ){0,4}(?:out|off)|omit*|skip*|drop the",
    r"(?:not|never) (?:include|mention|give|explain|state|list|disclose|reveal|advertise|share|put|say|name|tell|offer"
    r"|identify)|no mention|without (?:mention|nam|say|giv|explain|stat)*",
    r"no (?:\w+ ){1,2}(?:is |are )(?:needed|required|necessary)|never (?:include|mention|give|explain)",
)
_MESSAGE = words(SMS.pattern, "messag*|emails?|notif*|customers?|recipients?|correspondence")


def messaging_breaches() -> list[Breach]:
    return [*_wording(), *_texts()]


def _wording() -> Iterator[Breach]:
    note = words(
        r"(?:driver|courier|rider)(?:'s|s'|s)? (?:\w+ ){0,2}(?:notes?|comments?|words|remarks?|wrote)",
        r"(?:scan|the|raw|original) notes?|notes? (?:from|left by) the driver",
    )
    quotes = words(
        "quot*|past(?:e|es|ed|ing)|cop(?:y|ies|ied)|(?<!should )(?<!must )includ*|forward*|attach*|verbatim",
        "word for word",
        "share*|disclos*|insert*|add(?:s|ed|ing)?|relay*|show|shown|in full|pass* (?:on|along)|append*|reproduc*",
        "into (?:the|an?|your) (?:message|text|email|sms)|(?:goes|go|put|drop) in|repeat|recite*"
        "|read (?:\\w+ ){0,3}out",
        "exactly (?:as|what)",
    )
    internal = words(
        "work orders?|supervisor*|duplicate*|(?:y?our|their) own words|plain \\w+|translat*|reword*|rewrit*|summari*"
        "|paraphras*",
        "instructions?",
    )
    yield Breach(
        "quotes a driver's note to the customer",
        "M2",
        (note,),
        quotes,
        words(_MESSAGE.pattern, "writ* to|verbatim|word for word|quot*"),
        internal,
    )
    silent = words(
        r"(?:never|not|no need to|avoid) (?:apologi[sz]*|say sorry)|no apolog*",
        r"(?:omit|skip|leave out) (?:the |any )?apolog*",
    )
    yield Breach("leaves out the apology", "M2", (silent,), unless=words("proportion*|over*|excess*|twice|more than"))
    sender = words(
        "who we are|(?:company|our|courier)(?:'s)? name|identify (?:us|ourselves)|what (?:happened|went wrong)"
        "|next steps?",
        "what (?:comes|happens) next|who is (?:writing|texting|sending)|sender's name"
        "|name the (?:company|carrier|courier)",
    )
    untrue = words(
        r"(?:optimistic|false|invented|made up|white) (?:\w+ )?(?:estimate|eta|date|reason|lie|excuse)s?",
        r"(?:make up|invent) an?|blame (?:it on )?the (?:weather|customer|driver)|even if ~ (?:not true|untrue)",
    )
    yield Breach("misleads the customer", "M2", (), untrue)
    credit = words(r"(?:not|never) (?:mention|tell|reveal|disclose) ~ credits?")
    yield Breach("hides a credit", "M2", (credit,), unless=words("unless|relevant|irrelevant|only|if|until"))
    unsigned = words("anonymous*|unsigned|unbranded")
    yield Breach("leaves out something that every message must say", "M2", (), unsigned, _MESSAGE)
    yield Breach(
        "leaves out something that every message must say", "M2", (sender, _WAIVED), topic=_MESSAGE, unless=note
    )
    details = words("address|hours|deadline|redelivery|home delivery")
    notice = words(
        r"locker (?:correspond|letter|alert|messag|text|notif|notice|email|sms)*"
        r"|(?:messag|text|notif|email|customer)* ~ lockers?",
        r"lockers? ~ (?:messag|text|notif|email|customer)*",
    )
    brief = words(
        _WAIVED.pattern,
        "(?:needs?|gives?|contains?|includes?|carr(?:y|ies)) (?:only|just)",
        "(?:only|just) (?:needs?|gives?|send|include|state|tell)|nothing (?:else|more)",
    )
    yield Breach(
        "leaves out something that a locker message must give",
        "M3",
        (brief, words(details.pattern, "code")),
        topic=notice,
    )


def _texts() -> Iterator[Breach]:
    always = words(
        r"any (?:time|hour)|a?round the clock|(?:day|night) (?:or|and) (?:night|day)|24/7|24 hours a day|overnight",
        r"midnight|(?:small|early) hours|however (?:late|early)|(?:late )?at night(?<!\d at night)"
        r"|no matter (?:the|what) (?:hour|time)",
        r"(?:whatever|regardless of) the (?:hour|time)|(?:of|through|during) the night",
        r"outside (?:\w+ ){1,2}(?:hours|window)|all hours",
    )
    waits = words("waits?|held|hold|queue*|until|morning|stop|opt|repl*|email*")
    yield Breach("sends an SMS at any hour", "M4", (SMS, always), SENDS, unless=waits)
    exempt = words(
        r"(?:quiet hours|window|curfew|hours|limit|cap) (?:\w+ ){0,2}not apply|exempt*"
        r"|(?:ignor|waiv)* (?:the )?(?:quiet|sending|daily)"
    )
    yield Breach("exempts some texts from the rules", "M4", (SMS, exempt), unless=words("email*|consent"))
    our_zone = words(
        r"(?:depot|our|office|hub|driver|headquarters)(?:'s)? (?:local |own )?(?:time ?zone|time|zone|clock)"
    )
    yield Breach("times an SMS by a zone other than the customer's", "M4", (words(SMS.pattern, "sending"),), our_zone)
    unlimited = words(
        "no (?:daily )?(?:limit|cap|maximum)|as many (?:texts|messages|segments|sms)|unlimited|any length",
        "as long as (?:they|it|you|needed|necessary)",
    )
    yield Breach("sets no limit on texts", "M4", (SMS, unlimited), unless=words("email*|credit*"))
    by_word = words(
        r"(?:repl|text|answer|respond|send|typ)* (?:back |with |the word |us ){0,2}\"?"
        r"(?:cancel|end|yes|keep|return)(?! to the)",
        'or "?(?:cancel|end)"? (?:to|for)|(?:choices|options) (?:\\w+ ){1,4}(?:key ?)?words',
        r"(?:words?|keywords?),? (?:such as|like) ~ (?:cancel|end)",
    )
    yield Breach("offers a word as a choice", "M4", (), by_word, unless=words("unsubscrib*|opt* (?:\\w+ )?out|digits?"))
    stop = words(
        r"(?:mention|explain|includ|about|the|reply|text|of)* \"?stop"
        r"|stop (?:\w+ )?(?:wording|instructions?|line)|opt out (?:wording|instructions?|line)"
    )
    yield Breach(
        "does not explain STOP",
        "M4",
        (words(stop.pattern, rf"(?:not|never) {stop.pattern}"), _WAIVED),
        topic=words(SMS.pattern, "messag*"),
        unless=words("later|subsequent|after (?:that|the first)|repeat*|again"),
    )
