"""Find each day that a text mentions, and work out its date."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from typing import assert_never

from dateutil.relativedelta import relativedelta

from rules.languages.phrases import Phrases, phrases
from rules.languages.words import Word, joined, words_in

DAY = "<day>"

# "The 2nd", said on the 4th, is more likely two days ago than four weeks ahead.
_DAYS_JUST_PAST = 7


class Form(StrEnum):
    """Each is a list in a language's days.toml."""

    DATE = "dates"
    TODAY = "today"
    TOMORROW = "tomorrow"
    DAY_AFTER_TOMORROW = "day_after_tomorrow"
    DAYS_AHEAD = "days_ahead"
    COMING_WEEKDAY = "coming_weekday"
    NEXT_WEEKDAY = "next_weekday"
    WEEKDAY_OF_NEXT_WEEK = "weekday_of_next_week"
    NEXT_WEEK = "start_of_next_week"
    UNCLEAR = "unclear_day"


def mark_days(words: Sequence[Word], today: date, language: str) -> list[Word]:
    """Each mention becomes the one word `<day>`. It has no date where two readers could take it differently."""
    text = joined(words)
    mentions = list(_mentions_in(text, language))
    mentions.sort(key=lambda mention: (mention[0].start(), -mention[0].end()))
    marked: list[Word] = []
    position = 0
    for found, form in mentions:
        covered = words_in(found)
        if covered.start < position:
            continue
        day = _Mention(found, phrases(language, "days"), today).date_as(form)
        if form is Form.TOMORROW and day is None:
            continue  # "not tomorrow, Friday" names two days
        marked += words[position : covered.start]
        marked.append(Word(DAY, words[covered.start].start, words[covered.stop - 1].end, day))
        position = covered.stop
    return [*marked, *words[position:]]


@lru_cache(maxsize=4_096)  # a note is read for its day, and then again for its fingerprint
def _mentions_in(text: str, language: str) -> tuple[tuple[re.Match[str], Form], ...]:
    if not _any_form(language).search(text):
        return ()  # most notes name no day, and one search is quicker than one for each form
    return tuple((found, form) for form, pattern in _forms(language) for found in pattern.finditer(text))


@cache
def _forms(language: str) -> list[tuple[Form, re.Pattern[str]]]:
    vocabulary = phrases(language, "days")
    return [(form, vocabulary.compile(phrase)) for form in Form for phrase in vocabulary.listed(form)]


@cache
def _any_form(language: str) -> re.Pattern[str]:
    return phrases(language, "days").any_in(Form)


class _Mention:
    def __init__(self, found: re.Match[str], vocabulary: Phrases, today: date) -> None:
        self._parts = {name: text for name, text in found.groupdict().items() if text}
        self._vocabulary = vocabulary
        self._today = today
        self._weekday = self._place_in("weekdays", "weekday")

    def date_as(self, form: Form) -> date | None:
        day = self._date_as(form)
        if day and self._weekday not in (None, day.weekday()):
            return None  # "Friday the 14th", when the 14th is a Saturday
        return day

    def _date_as(self, form: Form) -> date | None:
        match form:
            case Form.DATE:
                return self._on_the_calendar()
            case Form.TODAY:
                return self._today
            case Form.TOMORROW:
                return self._in_days(1)
            case Form.DAY_AFTER_TOMORROW:
                return self._in_days(2)
            case Form.DAYS_AHEAD:
                return self._in_days(self._count())
            case Form.COMING_WEEKDAY:
                return self._coming()
            case Form.NEXT_WEEKDAY:
                # "Next Friday", said on a Tuesday, is this week's to some and next week's to others.
                return self._coming() if self._coming() == self._next_week() else None
            case Form.WEEKDAY_OF_NEXT_WEEK:
                return self._next_week()
            case Form.NEXT_WEEK:
                return self._next_week()
            case Form.UNCLEAR:
                return None
            case _:
                assert_never(form)

    def _in_days(self, days: int) -> date:
        return self._today + timedelta(days=days)

    def _coming(self) -> date:
        return self._today + relativedelta(days=1, weekday=self._weekday)

    def _next_week(self) -> date:
        monday = self._in_days(7 - self._today.weekday())
        return monday + relativedelta(weekday=self._weekday)

    def _count(self) -> int:
        place = self._place_in("counts", "count")
        return int(self._parts["count"]) if place is None else place + 1

    def _on_the_calendar(self) -> date | None:
        if "figures" not in self._parts and "month" not in self._parts:
            return self._next_with_number(int(self._parts["number"]))
        # Whether 03/06 is in March or in June, the one that is meant is the nearer.
        return min(self._readings(), key=lambda day: abs(day - self._today), default=None)

    def _next_with_number(self, number: int) -> date | None:
        days = (self._in_days(offset) for offset in range(-_DAYS_JUST_PAST, 32))
        return next((day for day in days if day.day == number), None)

    def _readings(self) -> Iterator[date]:
        for year, month, number in self._orders():
            years = [year] if year else range(self._today.year - 1, self._today.year + 2)
            for each in years:
                with suppress(ValueError):
                    yield date(each, month, number)

    def _orders(self) -> Iterator[tuple[int | None, int, int]]:
        """Each year, month and day of the month that the mention could stand for."""
        month = self._place_in("months", "month")
        if month is not None:
            year = int(self._parts["year"]) if "year" in self._parts else None
            yield year, month + 1, int(self._parts["number"])
            return
        first, second, *rest = map(int, re.findall(r"\d+", self._parts["figures"]))
        if first > 1000:
            yield first, second, rest[0]
            return
        year = 2000 + rest[0] % 100 if rest else None
        yield year, second, first
        if self._vocabulary.data["month_may_come_first"]:
            yield year, first, second

    def _place_in(self, names: str, part: str) -> int | None:
        if part not in self._parts:
            return None
        return _place(self._vocabulary, names, self._parts[part])


@cache
def _place(vocabulary: Phrases, names: str, word: str) -> int | None:
    for place, spellings in enumerate(vocabulary.listed(names)):
        # What must stand beside a short name was checked when it was found.
        alone = re.sub(r"\(\?<=[^)]*\)", "", spellings)
        if vocabulary.compile(alone).fullmatch(word):
            return place
    return None
