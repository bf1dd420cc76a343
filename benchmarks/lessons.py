"""A week with a carrier whose codes and texts are all unknown. A scripted operator teaches each on first sight."""

import argparse
import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ledger.core.metadata import Mode
from ledger.core.rejections import Origin, stored_rejections
from ledger.lessons import teaching
from ledger.queries.listings import order_rows
from ledger.queries.scope import Scope
from parceldesk.jobs.worker import Worker
from parceldesk.settings import load_settings
from parceldesk.wiring import Runtime, open_runtime
from playbook.carriers import Meaning
from rules.lessons.lesson import Lesson

CARRIER = "Northlight"
MONDAY = datetime(2026, 3, 2, 14, tzinfo=UTC)
DAYS = 7
ROUNDS = 4  # times a day that the operator looks
# Each is a reason that needs no person once it is known.
REASONS = (
    "nobody_home",
    "business_closed",
    "weather",
    "delay",
    "no_access",
    "unit_missing",
    "awaiting_pickup",
    "refused",
)
_SYLLABLES = ("ka", "zu", "rol", "ving", "tep", "mox", "ulb", "dri", "fen", "qua")


class Kind(NamedTuple):
    """A code of the carrier's own, or a bare EXCEPTION with a text in its jargon."""

    code: str
    text: str
    reason: str


class Day(NamedTuple):
    scans: int
    work_orders: int
    rejected_rows: int
    lessons: int


class Week:
    def __init__(self) -> None:
        self.now = MONDAY

    def __call__(self) -> datetime:
        return self.now


def measure(scans_a_day: int = 400, kinds: int = 60) -> list[Day]:
    random, clock = Random(1), Week()
    known = list(_kinds(random, kinds))
    weights = [1 / (rank + 1) for rank in range(kinds)]  # a few are common, and most are rare
    with TemporaryDirectory(prefix="parceldesk-") as folder:
        settings = load_settings(db=str(Path(folder, "desk.db")))
        with open_runtime(settings, Mode.REHEARSAL, clock=clock) as runtime:
            days = []
            for day in range(DAYS):
                rounds = []
                for number in range(ROUNDS):
                    clock.now = MONDAY + timedelta(days=day, hours=2 * number)
                    drawn = random.choices(known, weights, k=scans_a_day // ROUNDS)
                    rounds.append(_round(runtime, drawn, f"{day}-{number}", random))
                days.append(Day(*map(sum, zip(*rounds, strict=True))))
    return days


def _kinds(random: Random, count: int) -> Iterator[Kind]:
    for number in range(count):
        words = ["".join(random.choices(_SYLLABLES, k=3)) for _ in range(3)]
        reason = random.choice(REASONS)
        yield Kind(f"N{number:02}", "", reason) if number % 3 == 0 else Kind("EXCEPTION", " ".join(words), reason)


def _round(runtime: Runtime, drawn: list[Kind], name: str, random: Random) -> Day:
    intake, ledger = runtime.intake, runtime.ledger
    kinds = {f"{name}-{number}": kind for number, kind in enumerate(drawn)}
    rows = [
        {
            "shipment_id": shipment_id,
            "timestamp": ledger.clock().isoformat(),
            "status_code": kind.code,
            "status_description": kind.text and f"{kind.text} {random.randrange(1000)}",
            "carrier": CARRIER,
        }
        for shipment_id, kind in kinds.items()
    ]
    scans = [
        (Origin("benchmark", str(row["shipment_id"])), intake.prepare(intake.read_scan(json.dumps(row))))
        for row in rows
    ]
    intake.take_scans(scans)
    Worker(ledger, [runtime.advising]).drain()
    with ledger.reading() as connection:
        blocking = order_rows(connection, Scope(), UTC, closed=False, blocking=True, after=None, limit=len(drawn))
        waiting = [row["shipment_id"] for row in blocking]
        rejected = stored_rejections(connection)

    lessons: dict[str, Lesson] = {}
    for shipment_id in waiting:
        if unread := teaching.unread_scan(ledger, shipment_id):
            lesson = unread.by_text(kinds[shipment_id].reason)
            lessons.setdefault(lesson.lesson_id, lesson)
    for row in rejected:
        if unread := teaching.unread_row(intake, row):
            lesson = unread.by_code(Meaning(reason=kinds[row.shipment_id or ""].reason))
            lessons.setdefault(lesson.lesson_id, lesson)
    for lesson_id, lesson in lessons.items():
        teaching.propose(ledger, lesson, "script")
        teaching.confirm(intake, lesson_id, "script", apply=True)
    Worker(ledger, [runtime.advising]).drain()
    return Day(len(drawn), sum(each in kinds for each in waiting), len(rejected), len(lessons))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans-a-day", type=int, default=400)
    days = measure(parser.parse_args().scans_a_day)
    for number, day in enumerate(days, 1):
        print(
            f"Day {number}: {day.work_orders} work orders and {day.rejected_rows} rejected rows; {day.lessons} lessons"
        )
    fall = 1 - days[-1].work_orders / days[0].work_orders
    print(f"With a scripted operator, work orders fall by {fall:.0%} from the first day to the last (target: 80%)")


if __name__ == "__main__":
    main()
