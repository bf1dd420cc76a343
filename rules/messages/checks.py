"""What code can tell about a model's wording before a critic reads it."""

import re

from playbook.vocabulary import Channel
from rules.messages.script import Script, Wording
from rules.messages.sms import is_gsm, to_gsm
from rules.messages.templates import template_for

MAX_WORDING = {Channel.SMS: 180, Channel.EMAIL: 700}

PLACEHOLDER = re.compile(r"\{(\w{1,30})\}")
_INVENTIONS = {
    "a number": r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|fifty|hundred)\b",
    "an amount": r"[$€£%]|\b(?:dollars?|euros?|pounds?|refund\w*|credit\w*|discount\w*|vouchers?|coupons?|gift)\b",
    "a link or contact": r"://|www\.|@|\w\.[a-z]{2,}",
    "a date": r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tonight|tomorrow|noon|weekend"
    r"|(?:next|this|an?|one) (?:business )?(?:hour|day|week|month|morning|afternoon|evening)"
    r"|january|february|march|april|june|july|august|september|october|november|december|(?:in|by|of) may)\b",
    "a word that would unsubscribe the customer": r"\b(?:reply|text|send|answer) \W?(?:cancel|end|quit|stop|yes)\b",
    "markup or a stray brace": r"[{}<>\[\]]",
}
_PATTERNS = {what: re.compile(pattern, re.IGNORECASE) for what, pattern in _INVENTIONS.items()}


def placeholders_for(script: Script) -> frozenset[str]:
    """Wording must use each of these, and no other."""
    return frozenset(PLACEHOLDER.findall(template_for(script)))


def wording_faults(wording: Wording) -> list[str]:
    script, text = wording
    if len(text) > MAX_WORDING[script.channel]:
        return [f"is longer than {MAX_WORDING[script.channel]} characters"]
    used, needed = set(PLACEHOLDER.findall(text)), placeholders_for(script)
    own_words = PLACEHOLDER.sub(" ", text)
    return [
        *(f"lacks {{{name}}}" for name in sorted(needed - used)),
        *(["uses a placeholder that was not offered"] if used - needed else []),
        *(f"invents {what}" for what, pattern in _PATTERNS.items() if pattern.search(own_words)),
        *(
            ["has characters that an SMS cannot carry"]
            if script.channel is Channel.SMS and not is_gsm(to_gsm(text))
            else []
        ),
        *(["says too little"] if len(own_words.split()) < 8 else []),
    ]
