"""Couriers' many words for one thing, each put into the word that the policy uses."""

import re

_THING = r"(?:parcel|item|order|goods|one|it|them)"
_SENDER = r"(?:consignor|shop|store|vendor|supplier|originator|brand)"

_SYNONYMS = {
    "parcel": r"package|shipment|consignment|(?<!consent )(?<!tick )(?<!sms )(?<!check )box|carton",
    "parcels": r"packages|shipments|consignments|boxes|cartons",
    "customer": r"consignee|addressee|shopper",
    "customers": r"consignees|addressees|shoppers",
    "to the sender": rf"to (?:the |its |their )?{_SENDER}|to (?:source|origin)|where it came from",
    "back": r"home(?= to the sender)",
    "goes back": r"reverts?",
    "replace": rf"substitutes?|remake|refulfill?|swap(?: {_THING})? out"
    r"|(?:send|ship|suggest|get|dispatch)s? (?:a )?fresh(?! \w)",
    "replaced": r"substituted|remade|resupplied|reissued|reordered|swapped",
    "replacement": r"substitution|resupply|reissue",
    "hold": r"retain|retention|impound|detain",
    "held": r"retained|impounded|detained|benched",
    "credit": r"allowance|rebate|ex gratia (?:payment|sum)",
    "credits": r"allowances|rebates",
    "danger": r"peril|jeopardy|menace|risk to (?:life|a person|anyone|people)",
    "refused": r"rejected(?= (?:parcel|goods|item|order|deliver|for damage|at the door))",
    "refusal": r"rejection",
    "locker": r"parcel (?:station|machine|terminal)|(?:smart|pickup|collection) (?:parcel|cabinet)|cubby",
    "refrigerated locker": r"(?:fridge|cold|cooled|cool) locker",
    "ineligible locker": r"(?:invalid|unsuitable|unqualified|non qualifying) locker",
    "nobody home": r"(?:recipient|customer) (?:is |was )?(?:absent|unavailable|not (?:present|available))|no show",
    "delay": r"overrun|slippage|lateness",
    "delayed": r"running behind|overdue(?= parcel)",
    "leaking": r"dripping|seeping|oozing",
    "odour": r"stink(?:s|ing)?|stench|smell(?:s|y|ing)?",
    "driver's note": r"what the (?:driver|courier|rider) (?:wrote|typed|said|noted|put)",
    "soaked": r"drenched|sodden|saturated|soggy|waterlogged",
    "import": r"(?:customer|data|list|file|crm) (?:upload|sync|refresh|reload)",
}
_SUBSTITUTIONS = [(re.compile(rf"\b(?:{others})\b"), word) for word, others in _SYNONYMS.items()]


def in_policy_words(text: str) -> str:
    for pattern, word in _SUBSTITUTIONS:
        text = pattern.sub(word, text)
    return text
