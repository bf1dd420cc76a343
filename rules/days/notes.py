"""The day that a driver's note or a carrier's scan text names for the next delivery."""

from collections.abc import Sequence
from datetime import date, timedelta

from rules.days.mentions import DAY, mark_days
from rules.languages.phrases import Phrases, languages, phrases
from rules.languages.words import Word, joined, split_words, words_in

_FURTHEST = timedelta(days=120)


def named_day(text: str, today: date) -> date | None:
    """None unless the text names exactly one such day, and that day is still to come."""
    words = split_words(text)
    notes = [_Note(mark_days(words, today, language), phrases(language, "days"), today) for language in languages()]
    notes = [note for note in notes if note.mentions]
    if any(note.is_about_something_else() for note in notes):
        return None
    days = {day for note in notes for day in note.days()}
    if len(days) != 1:
        return None
    day = days.pop()
    return day if day and today < day <= today + _FURTHEST else None


def quoted_day(quote: str, text: str, today: date) -> date | None:
    """The day that `quote` names. None unless `text` mentions that day too, and it is still to come."""
    days = _days_in(quote, today) & _days_in(text, today)
    if len(days) != 1:
        return None
    day = days.pop()
    return day if today < day <= today + _FURTHEST else None


def _days_in(text: str, today: date) -> set[date]:
    words = split_words(text)
    return {word.day for language in languages() for word in mark_days(words, today, language) if word.day}


class _Note:
    def __init__(self, words: Sequence[Word], vocabulary: Phrases, today: date) -> None:
        self._words = words
        self._text = joined(words)
        self._vocabulary = vocabulary
        self._today = today
        self.mentions = {place for place, word in enumerate(words) if word.text == DAY}

    def is_about_something_else(self) -> bool:
        """Such as a last day to collect it, or a choice of days."""
        return any(self._vocabulary.pattern(name).search(self._text) for name in ("not_a_delivery", "either_day"))

    def days(self) -> set[date | None]:
        """In "away until Sunday, deliver on Monday", the day of the delivery outranks the day that they are back."""
        not_past = {place for place in self.mentions if not self._is_past(place)}
        possible = not_past - self._mentioned_in("not_that_day")
        for places in (self._mentioned_in("delivery_on"), self._mentioned_in("open_again_on")):
            if places & possible:
                return {self._day_at(place) for place in places & possible}
        return {self._day_at(place) for place in possible if self._ends_the_note_as_tomorrow(place)}

    def _is_past(self, place: int) -> bool:
        day = self._words[place].day
        return day is not None and day <= self._today

    def _ends_the_note_as_tomorrow(self, place: int) -> bool:
        """As in "ran out of daylight, tomorrow"."""
        before = joined(self._words[:place])
        after = joined(self._words[place + 1 :])
        is_tomorrow = self._words[place].day == self._today + timedelta(days=1)
        return is_tomorrow and before.endswith((",", ".", "-")) and after in ("", ".")

    def _day_at(self, place: int) -> date | None:
        day = self._words[place].day
        if day and place in self._mentioned_in("day_after"):
            return day + timedelta(days=1)
        return day

    def _mentioned_in(self, name: str) -> set[int]:
        matches = self._vocabulary.pattern(name).finditer(self._text)
        covered = {place for found in matches for place in range(len(self._words))[words_in(found)]}
        return covered & self.mentions
