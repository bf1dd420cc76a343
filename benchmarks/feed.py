"""A seeded, synthetic feed.

About five scans a shipment, hours apart, with about 10,000 shipments on their way at any moment. Ids are random.
One shipment in ten has an exception, whose note is like no other. Three rows in a hundred are duplicates.
Nine routine notes in ten are boilerplate or empty.
"""

import csv
import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count as counting
from itertools import islice
from pathlib import Path
from random import Random

Row = dict[str, str]

START = datetime(2026, 3, 2, 6, tzinfo=UTC)
ZIPS = [str(60601 + number) for number in range(200)]
SCANS_PER_CUSTOMER = 10

_JOURNEY = timedelta(seconds=70_000)  # about what one takes
_STREETS = ("Alder Way", "Canal Street", "Mill Road", "Harbor Drive", "Linden Avenue", "Foundry Lane", "Park Row")
_PLACES = ("Joliet", "Aurora", "Elgin", "Gary", "Rockford", "Kenosha", "Peoria", "Naperville")
_ROUTINE = {
    "PICKED_UP": (["", "Picked up", "Received from shipper"], "Collected from dock {a} at {place}, manifest {n}"),
    "SCANNED": (["", "Arrived at facility", "Inbound sort"], "Sorted to lane {a} at {place} hub, cage {n}"),
    "IN_TRANSIT": (["", "Departed facility", "In transit"], "Left {place} on trailer {n}, bay {a}"),
    "OUT_FOR_DELIVERY": (["", "Out for delivery", "On vehicle"], "Loaded on van {a} for the {place} round, stop {n}"),
    "DELIVERED": (["", "Left at front door", "Handed to resident"], "Signed for at reception, desk {a}, ref {n}"),
}
_EXCEPTIONS = [
    (40, "ATTEMPTED", ["Nobody home, card left", "knocked twice no answer", "Business closed, no one to sign"]),
    (8, "ATTEMPTED", ["Gate locked and no code given", "buzzer dead, could not get into the lobby"]),
    (12, "ADDRESS_ISSUE", ["No such number on this street", "Apartment number is missing from the label"]),
    (12, "DAMAGED", ["Small scuff on the box", "One corner crushed, contents shifting", "Carton soaked and leaking"]),
    (6, "REFUSED", ["Customer no longer wants it", "Says they never ordered it", "Refused, the box is crushed"]),
    (12, "WEATHER_DELAY", ["Snow on the interstate, 3 hours behind", "Flooded road, running 5 hours late"]),
    (8, "DELAYED", ["Van broke down, about 2 hours", "Missed the trailer, going out tomorrow"]),
    (2, "LOST", ["Not on the van and not in the depot"]),
]


def scans(count: int, seed: int = 1, on_their_way: int = 10_000) -> Iterator[Row]:
    """In time order."""
    return islice(_interleaved(Random(seed), max(1, count // SCANS_PER_CUSTOMER), _JOURNEY / on_their_way), count)


def customers(count: int) -> Iterator[Row]:
    """The customers of a feed of this many scans."""
    random = Random(count)
    for number in range(max(1, count // SCANS_PER_CUSTOMER)):
        yield {
            "customer_id": f"C{number:07}",
            "name": f"{random.choice(['Ada', 'Ben', 'Cleo', 'Dev'])} {random.choice(['Moss', 'Ng', 'Ortiz'])}",
            "tier": random.choices(["STANDARD", "PREMIUM", "VIP"], [80, 15, 5])[0],
            "exceptions_last_90d": str(random.choices(range(5), [60, 20, 10, 6, 4])[0]),
            "phone": f"+1{201 + number // 100 % 700}55501{number % 100:02}",
            "email": f"customer{number}@example.com",
            "sms_consent": "yes",
        }


def lockers() -> Iterator[Row]:
    for number, zip_code in enumerate(ZIPS):
        yield {
            "locker_id": f"L{number:03}",
            "address": f"{number + 1} Market Square",
            "zip_code": zip_code,
            "capacity_status": ("AVAILABLE", "AVAILABLE", "LIMITED", "FULL")[number % 4],
            "operating_hours": "6AM-10PM",
            "max_package_size": "LARGE",
            "free_slots": "3" if number % 2 else "",
        }


def write_csv(path: Path, rows: Iterable[Row]) -> Path:
    rows = iter(rows)
    first = next(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(first))
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def _interleaved(random: Random, customer_count: int, gap: timedelta) -> Iterator[Row]:
    upcoming: list[tuple[datetime, int, Row]] = []
    serial = counting()
    for number in counting():
        begins = START + number * gap
        while upcoming and upcoming[0][0] <= begins:
            yield heapq.heappop(upcoming)[2]
        for at, row in _journey(random, begins, number, customer_count):
            heapq.heappush(upcoming, (at, next(serial), row | {"timestamp": at.isoformat()}))


def _journey(random: Random, at: datetime, number: int, customer_count: int) -> Iterator[tuple[datetime, Row]]:
    parcel = {
        "shipment_id": f"{random.getrandbits(64):016X}",
        "timestamp": "",
        "customer_id": f"C{random.randrange(customer_count):07}",
        "delivery_address": f"{random.randint(1, 999)} {random.choice(_STREETS)}, Fairview, IL {random.choice(ZIPS)}",
        "package_type": random.choices(["STANDARD", "FRAGILE", "PERISHABLE"], [85, 10, 5])[0],
        "package_size": random.choice(["SMALL", "MEDIUM", "LARGE"]),
        "carrier": random.choice(["Northline", "Prairie Post", "Lakeshore"]),
    }
    steps = [_routine(random, status) for status in _ROUTINE]
    if random.random() < 0.1:
        steps[-1:] = [_exception(random, number), *steps[-1:][: random.random() < 0.7]]
    for step in steps:
        yield at, parcel | step
        if random.random() < 0.031:
            yield at + timedelta(seconds=random.choice([0, 40])), parcel | step
        at += timedelta(seconds=random.randint(3600, 8 * 3600))


def _routine(random: Random, status: str) -> Row:
    boilerplate, written = _ROUTINE[status]
    if random.random() < 0.9:
        note = random.choice(boilerplate)
    else:
        note = written.format(a=random.randint(1, 99), n=random.getrandbits(24), place=random.choice(_PLACES))
    return {"status_code": status, "status_description": note, "attempt_number": ""}


def _exception(random: Random, number: int) -> Row:
    ((_, status, notes),) = random.choices(_EXCEPTIONS, [weight for weight, _, _ in _EXCEPTIONS])
    attempt = random.choices("123", [70, 20, 10])[0] if status == "ATTEMPTED" else ""
    note = f"{random.choice(notes)}. {random.choice(_PLACES)} round, ref {number}"
    return {"status_code": status, "status_description": note, "attempt_number": attempt}
