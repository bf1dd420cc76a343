"""Read the days that people name, such as "fri", "the 14th" and "pasado mañana"."""

from rules.days.notes import named_day, quoted_day

__all__ = ["named_day", "quoted_day"]
