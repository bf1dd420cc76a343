"""One spelling for the many ways that a playbook says the same thing."""

import re
import unicodedata

from playbook.documents.synonyms import in_policy_words

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_BELOW_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?: (?:{'|'.join(_SMALL.split()[1:10])}))?|{_SMALL.replace(' ', '|')})\b"
)
_NUMBER = re.compile(rf"\b(?:(?:a|{_BELOW_100}) hundred(?:(?: and)? {_BELOW_100})?|{_BELOW_100})")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
_COUNTED = (
    r"(?:business |working |calendar |failed )?(?:minute|hour|day|week|month|segment|dollar|pound|attempt|text)\b"
)

_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        (r"[’‘]", "'"),
        (r"[“”]", '"'),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(re|e|mis|un|pre)-(?=[a-z])", r"\1"),
        (r"(?<=[a-z0-9])[-_‐‑](?=[a-z])", " "),
        (r"\bno one\b", "nobody"),
        (r" ?(?:-+>|=>|→|⇒) ?", ", then "),
        (r"(?<=\d) ?[bw]d\b", " business days"),
        (r"\b(?:three quarters of an hour)\b", "45 minutes"),
        (r"\b(?:an|one) hour and a half\b", "90 minutes"),
        (r"\b(0\d)([03]0)(?: ?[-–] ?| to | and )([12]\d)([03]0)\b", r"\1:\2 to \3:\4"),
        (r"\bhalf a day\b", "12 hours"),
        (r"\ba (?:full|whole|single) day\b", "24 hours"),
        (r"\bhalf a dozen\b", "6"),
        (r"\ba dozen\b", "12"),
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"\b(?:a )?quarter (?:of an )?hour\b", "15 minutes"),
        (r"\bhalf (?:an )?hour\b", "30 minutes"),
        (r"\b(?:12 )?(?:noon|midday)\b", "12 pm"),
        (r"\ba fortnight\b", "14 days"),
        (r"\b(?:an|a full|a whole) hour\b", "1 hour"),
        (
            r"\b(for|within|after|than|over|under|to|in|have|has|gets?|waits?) a (?:full |whole )?(week|month)\b",
            r"\1 1 \2",
        ),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"^\([a-z]{1,4}\) ", ""),
    ]
]


def plain(text: str) -> str:
    """Lower case, contractions and hyphens undone, numbers in digits, synonyms in the policy's words."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    text = re.sub(r"\b(?:1st|2nd|3rd|[45]th)\b", lambda ordinal: _ORDINALS[ordinal[0]], in_policy_words(text))
    return re.sub(r"\b(\d{1,9}) \(\1\)", r"\1", _NUMBER.sub(_in_digits, text))


def words(*choices: str) -> re.Pattern[str]:
    """Any of these, as whole words of plain text. `~` is a few words of the same statement; `*` any word ending."""
    pattern = "|".join(choices).replace(" ~ ", r"\b[^.;]{1,50}?\b").replace("*", r"\w{0,9}")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


def _in_digits(number: re.Match[str]) -> str:
    # "One" is a pronoun as often as it is a number.
    if number[0] == "one" and not re.match(
        rf" (?:{_COUNTED}|or more)", number.string[number.end() : number.end() + 30]
    ):
        return "one"
    total = 0
    for word in number[0].split():
        total = max(total, 1) * 100 if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)
