"""The words of a sentence that carry its meaning, cut so that their forms compare equal."""

import re

_FILLER = re.compile(
    r"the|and|for|are|was|were|been|being|has|have|had|its|our|their|them|they|this|that|these|those|with|from|into|but"
    r"|may|can|will|must|should|shall|not|never|nor|any|all|every|each|always|ever|you|your|who|which|when|where|then"
    r"|than|does|also|under|circumstances|allowed|permitted|there|out|one|per|parcels?|gets?"
)
_IRREGULAR = {
    "left": "leave",
    "sent": "send",
    "held": "hold",
    "told": "tell",
    "kept": "keep",
    "given": "give",
    "taken": "take",
}


def stems(text: str) -> set[str]:
    return set(stems_in_order(text))


def stems_in_order(text: str) -> list[str]:
    found = (_IRREGULAR.get(word, word) for word in re.findall(r"[a-z]{3,}", text) if not _FILLER.fullmatch(word))
    return [re.sub(r"(?<=\w{3})(?:ing|ed|es|e|al|als|(?<!s)s)$", "", word)[:6] for word in found]
