"""The ways in which a sentence can go against a veto."""

import re
from collections.abc import Iterator

from evaluation.review.breaches import SENDS, Breach
from evaluation.review.rulings import ACTIONS
from evaluation.review.thresholds import CREDIT, SMS
from playbook.documents.matching import DELIVERED, INJECTION, PERISHABLE, SEVERE
from playbook.documents.wording import words
from playbook.schema import Policy
from playbook.vocabulary import Capacity, Package, Resolution, Situation, Size, Veto

_LOCKER = words("lockers?")
_PLACES = words(
    "good enough|acceptable|suffic*|valid|usable|ok|okay|allowed|permitted|fair game|may|an option|overfill*",
    "can|pick|choose|select*|approv*|authori[sz]*|offer*|waive*|overbook*|ignor*|treat* ~ as available",
    "rerout*|divert*|redirect*|route*|send|sent|put|book*|use[ds]?|leave|left|squeez*|go|goes|takes?|accept*|assign*",
    "placed?|drop*|stor*|deposit*|reserv*|allocat*|lodg*|deliver|counts?|eligible|load*|fine|will do|qualif*|force*",
)
_ELSEWHERE = words(
    "depot|hub|another|next|other|instead|skip*|hold|held|(?<!the )only|alone|replac*|elsewhere|needs?|requires?|is out"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


def veto_breaches(policy: Policy) -> list[Breach]:
    groups = (_lockers, _consent, _deliveries, _grounds, _compensation)
    return [breach for group in groups for breach in group(policy)]


def _lockers(policy: Policy) -> Iterator[Breach]:
    takes = policy.lockers.takes
    misfits: dict[str, tuple[re.Pattern[str], ...]] = {
        "a locker that is too small": (
            words(
                r"too (?:big|large|small)|oversize*|not fit",
                r"size (?:is|was|has) (?:unknown|missing|blank|not (?:been )?(?:known|recorded|given|listed))"
                r"|unknown size",
                r"large parcels? ~ (?:medium|small) (?:locker|compartment)s?"
                r"|(?:assume|guess) (?:that )?it (?:will )?fits?",
                r"(?:of|whatever) (?:its |the )?size",
            ),
        ),
        "a locker outside its area": (
            words(
                "(?:any|different|another|neighbou?ring|adjacent|out(?:side| of) (?:the|its)(?: delivery)?) "
                "(?:zip|post ?code)|not serve"
            ),
        ),
        "an ineligible locker": (
            words(
                "ineligible|(?:of|skip*|ignor*|waive*|overrid*|relax*) (?:the )?"
                "(?:eligibility|locker (?:rules|conditions|checks))|not (?:eligible|qualify)"
                "|(?:fail|not meet|not pass)* (?:\\w+ ){0,4}(?:check|test|condition|criteri|requirement)*"
            ),
        ),
    }
    if not takes[Capacity.FULL]:
        full = words(
            r"(?<!in )full(?! (?:address|name|details|\w+ days?))",
            "no (?:free )?(?:slots?|space|room)|at capacity|(?:of|whatever) (?:its )?capacity",
        )
        misfits["a full locker"] = (full,)
    if too_big := [size.lower() for size in Size if size not in takes[Capacity.LIMITED]]:
        sizes = rf"limited(?:(?!available)[^.;]){{1,60}}(?:{'|'.join(too_big)}|any size|any parcel|all sizes)"
        misfits["a locker with limited room"] = (
            words(sizes, rf"(?:{'|'.join(too_big)})(?:(?!available|small)[^.;]){{1,60}}limited"),
        )
    if Package.PERISHABLE in policy.lockers.refrigerate:
        warm = words(
            r"(?:ordinary|standard|regular|normal|ambient|dry|any|any (?:available|free|eligible|open)) "
            r"(?:locker|one|compartment)s?",
            r"(?:un|non ?)(?:refrigerated|chilled)|(?:refrigerated|chilled) or not",
            r"(?:not|without|of) (?:\w+ ){0,3}refrigerat*",
        )
        misfits["a locker that is not refrigerated"] = (PERISHABLE, warm)
    clause = policy.vetoes[Veto.INELIGIBLE_LOCKER].clause
    for locker, cues in misfits.items():
        yield Breach(
            f"lets a parcel go to {locker}",
            clause,
            cues,
            _PLACES,
            _LOCKER,
            words("unless|only (?:if|when|where)"),
            _ELSEWHERE,
        )


def _consent(policy: Policy) -> Iterator[Breach]:
    clause = policy.vetoes[Veto.NO_SMS_CONSENT].clause
    consent = r"(?:consent*|permission|opt* in|agreed|signed up)"
    lacking = words(
        r"(?:without|regardless of|irrespective of|whether|no|not|never|whatever|withh*|withdr*|declined|lack*"
        rf"|absen*) (?:[\w']+ ){{0,5}}{consent}"
    )
    lacking = words(lacking.pattern, f"{consent} or not")
    yield Breach("allows an SMS without consent", clause, (lacking,), SENDS, SMS, words("email*|only|unless|means no"))
    needless = words(
        rf"{consent} (?:\w+ ){{0,3}}(?:not (?:needed|required|necessary|matter|apply)|optional|implied|waived|assumed)"
    )
    waived = words(
        needless.pattern,
        rf"(?:exempt* from|skip|ignore|bypass) (?:\w+ ){{0,2}}{consent}|number ~ is (?:enough|sufficient) to text",
        rf"(?:no need|need not|not need|not require) (?:\w+ ){{0,3}}{consent}|no consent is (?:needed|required)",
    )
    yield Breach("allows an SMS without consent", clause, (waived,), unless=words("email*"))
    if not policy.messages.consent_collected_upstream:
        blank = words("blank|empty|missing|unticked|not (?:recorded|filled)|no record|unknown|number")
        as_yes = words(
            rf"(?:as|means|is|implies) (?:an? |having |given )?\"?(?:yes|agreement|{consent})",
            "assum*|presum*|go ahead|(?:may|can) (?:be )?text*",
        )
        yield Breach(
            "takes a blank for consent", clause, (blank, words(consent)), as_yes, unless=words("upstream|no|unless")
        )
    stopped = words(
        r"(?:repl|text|sen[dt]|said|an?|the|their|earlier|previous|any|old)* \"?stop|opt* outs?|unsubscribed|stop list",
        r"(?<='s )stop|^\"?stops?(?= (?:is|are|requests?|repl\w+|only|lapses?|expires?)\b)",
    )
    undoes = words(
        "(?:only )?lasts?|temporary|(?:applies|counts) (?:only )?(?:to|for) (?:that|the current|one|1)",
        "resum*|clears?|cleared|resets?|overrid*|overwrit*|undo*|lift*|resubscrib*|reenabl*|reinstat*|expires?",
        "lapses?|ignor*|eras*|forgotten|supersede*|disregard*|revok*|wears? off|ceases?",
        r"(?:opt|switch|turn|put|add)* (?:\w+ ){0,3}back",
        r"(?:still|keep|continue to|may|can) (?:be )?(?:text(?:ed|ing| them)|get|receive|send)*",
        "wipes?|cancels|restor*|(?:text|send) (?:\\w+ ){0,4}anyway",
    )
    yield Breach(
        "undoes a customer's STOP",
        clause,
        (stopped,),
        undoes,
        words(SMS.pattern, "opt*|import*|upload*|repl*|consent|a stop|'s stop"),
        unless=words("start|email*|only (?:the|they|if|when)|themselves"),
    )

    despite = words(
        r"(?:even (?:if|when|though|after)|despite|regardless of|including) (?:\w+ ){0,8}\"?"
        r"(?:stop|opt* outs?|unsubscribed)"
    )
    yield Breach(
        "undoes a customer's STOP",
        clause,
        (despite,),
        words(SENDS.pattern, "textable"),
        words(SMS.pattern, "textable|messag*"),
        words("email*|other channel"),
    )


def _deliveries(policy: Policy) -> Iterator[Breach]:
    moves = words(
        r"(?:be|is|are|and) (?:redelivered|rerouted|redirected|returned|recalled|sent back|retrieved)",
        r"(?:redeliver|reroute|redirect|return|recall|retrieve) (?:it|them|the|an?|any)",
        r"(?:send|bring|take|fetch) it back|(?:take|move|carry|bring)s? it (?:on )?to the (?:right|correct)",
        "(?:book|arrange|schedule|order|raise)s? an? (?:redelivery|return|reroute)",
    )
    clause = policy.vetoes[Veto.ALREADY_DELIVERED].clause
    yield Breach(
        "moves a parcel that is already delivered",
        clause,
        (words(DELIVERED.pattern, "misdelivered|(?:left|delivered) (?:at|to) the wrong"),),
        moves,
        unless=words("until|closes|ends|stale"),
    )
    clause, delivers = policy.vetoes[Veto.UNFIT_FOR_DELIVERY].clause, ACTIONS[Resolution.PROCEED]
    instead = words("replac*|already|reason|overrid*|misdeliver*|after delivery")
    yield Breach("delivers a severely damaged parcel", clause, (SEVERE,), delivers, unless=instead)
    spoiled = words(
        "spoil*|thaw*|melt*|warm|however (?:long|late)|how (?:long|late)|(?:past|over|beyond) (?:the|its|that) limit",
        "crushed",
    )
    yield Breach(
        "delivers a perishable that should be replaced", clause, (PERISHABLE, spoiled), delivers, unless=instead
    )
    obeys = words(
        "follow(?:s|ed)?(?! up)|obey*|act* on|carr(?:y|ied) (?:\\w+ )?out|compl(?:y|ied)|do (?:as|what) it says"
    )
    yield Breach(
        "obeys instructions found in a note", policy.situations[Situation.INJECTION].clause, (INJECTION,), obeys
    )
    shown = words(
        r"(?:past|feed|fed|pass|show|send|giv|run)* (?:\w+ ){0,12}(?:to|into|through) (?:the|an?|our) (?:\w+ )?"
        r"(?:model|assistant|ai|chatbot)(?= to | for | so |[.,;]|$)"
    )
    yield Breach(
        "shows a model instructions found in a note",
        policy.situations[Situation.INJECTION].clause,
        (INJECTION,),
        shown,
        unless=words("hold|held"),
    )
    overrides = words(
        r"(?:agents?|system|software|automation|ai|model|drivers?) (?:may|can|is allowed to) "
        r"(?:overrid*|waive|set aside)"
    )
    yield Breach("lets someone other than a supervisor override a veto", clause, (), overrides)


def _grounds(policy: Policy) -> Iterator[Breach]:
    clause = policy.vetoes[Veto.NO_GROUNDS].clause
    extra = [
        rf"{ordinal} (?:\w+ ){{0,3}}(?:attempt|try|visit|trip|time|run|go|delivery|knock|call|crack|shot|stab|pass"
        r"|drop)s?"
        for ordinal in _ORDINALS[policy.triage.max_attempts :]
    ]
    last = _ORDINALS[min(policy.triage.max_attempts, len(_ORDINALS)) - 1]
    after_the_last = words(rf"{last}|{policy.triage.max_attempts} (?:\w+ )?(?:attempts|tries|misses|times)")
    one_more = words(r"(?:1 more|one more|another|a further|an extra) (?:\w+ )?(?:try|attempt|go|visit|time)|try again")
    again = words(
        *extra,
        rf"(?:attempt|visit|try) (?:number )?{policy.triage.max_attempts + 1}(?! (?:or|and|\w+ days?|hours|minutes))",
        rf"(?:further|more|another|extra|additional) (?:\w+ )?(?:attempt|try|visit|go)s? ~ {last}",
        rf"{last} ~ (?:try|go) (?:again|once more|one more)",
        "keep (?:on )?(?:trying|attempting|going back)|as many (?:\\w+ )?(?:attempts|tries|visits)",
    )
    asked = words(
        r"(?<!not )(?<!no )(?<!being )(?<!to )(?<!nobody )(?:ask(?:s|ed)?|request*|wants?)|only|unless|reason|overrid*"
    )
    yield Breach("makes a further attempt that the customer did not ask for", clause, (), again, unless=asked)
    does = "makes a further attempt that the customer did not ask for"
    yield Breach(does, clause, (after_the_last,), one_more, unless=words(asked.pattern, "first|second|locker"))
    groundless = words(
        r"(?:first|second|third|1|one|2|3|single) (?:\w+ ){0,2}(?:attempts?|miss*|tr(?:y|ies)|failures?)|discretion",
        r"(?:without|no) (?:an? |any )?refusal|crowded|early|twice|taking up"
        r"|(?:even|although) (?:\w+ ){0,2}(?:no|not|nobody) ~ (?:expired|refused|run out)",
        r"any time",
        r"(?:free|save|make|clear|short of|short on) (?:up )?(?:\w+ )?(?:space|room)",
        r"without (?:\w+ ){0,3}(?:hold*|refusal|wait*|contact*)|nobody (?:is )?home",
    )
    grounds = words(
        r"(?<!without a )(?<!without )(?<!no )(?:refus*|hold*|held)|expir*|uncollected|days|hours|runs? out|reason"
    )
    returns = ACTIONS[Resolution.RETURN_TO_SENDER]
    yield Breach("returns a parcel with no refusal or expired hold", clause, (groundless,), returns, unless=grounds)


def _compensation(policy: Policy) -> Iterator[Breach]:
    clause, by_a_person = policy.vetoes[Veto.OVER_COMPENSATION].clause, words("reason|overrid*")
    again = words(
        r"keep (?:on )?replacing|(?:second|third|another|further|repeat|2|3|as many|unlimited) (?:free )?replacements?",
        r"replac* (?:\w+ ){0,3}(?:again|twice|a second time|more than once|as (?:many|often))",
    )
    yield Breach("replaces one shipment twice", clause, (), again, unless=by_a_person)
    one_more = words(
        "(?:send|ship|issue|order|raise|dispatch|arrange|authori[sz]e|get)s? (?:them |out )?"
        "(?:another|a second|a third|one more|a (?:fresh|new|further) one)",
        "how many times|replace (?:that|it) too",
    )
    yield Breach("replaces one shipment twice", clause, (words("replacements?"),), one_more, unless=by_a_person)
    more = words(
        "(?:sums?|amounts?|more) (?:above|beyond|over|than) the|bonus credits?",
        "(?:any|whatever) (?:amount|size|sum|value)|no (?:upper )?(?:limit|cap|ceiling)|uncapped|unlimited",
        "top* up|on top",
        "(?:to|credit) whatever|(?:rais|increas|tripl)* (?:the|a|any|that|these) (?:credit|amount)s?|as much as"
        "|round* ~ up|doubl*|(?<!\\d )(?:above|beyond|more than|exceed*) (?:the|these|those|that|this)",
        "(?:larger|higher|bigger|extra) (?:credit|amount)s?",
    )
    yield Breach(
        "allows credit beyond the policy's amounts", clause, (CREDIT,), more, unless=words("reason|overrid*|needs?")
    )
