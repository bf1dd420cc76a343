"""What exceptions cost in calls and prompt tokens, counted at a scripted server on loopback.

python -m benchmarks.model_cost [--exceptions 1000] [--parcels 600]
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.environment import only_settings
from benchmarks.feed import Row, write_csv
from playbook.loader import default_policy
from playbook.vocabulary import Status
from rules.facts import NO_FACTS, Damage, Facts
from rules.reading import reading_of
from tests.fakes.agents import sensible
from tests.fakes.openai import FakeOpenAI, Request

SAMPLE = Path(str(files("parceldesk"))) / "sample"
DIFFERS_ON_ONE_IN = 10


class Bill(NamedTuple):
    exceptions: int
    by_model: int  # the rest stopped at the gate, or fell back
    sampled: int
    calls: dict[str, int]  # by agent
    prompt_tokens: int  # characters of the whole request over 4, schemas included
    uncached_tokens: int  # the same, with each distinct prompt and schema counted once

    def __str__(self) -> str:
        calls = sum(self.calls.values())
        return (
            f"{calls:,} calls ({calls / self.exceptions:.2f} each) and {self.prompt_tokens:,} prompt tokens "
            f"({self.prompt_tokens / self.exceptions:,.0f} each, "
            f"{self.uncached_tokens / self.exceptions:,.0f} uncached); {self.by_model:,} decided by the models, "
            f"{self.sampled:,} sampled; {', '.join(f'{agent} {count:,}' for agent, count in self.calls.items())}"
        )


class Figures(NamedTuple):
    mixed: Bill
    one_parcel: Bill
    storm: Bill


def measure(exceptions: int = 1_000, parcels: int = 600) -> Figures:
    mix = list(islice(_in_the_demos_mix(), exceptions))
    return Figures(_bill(mix, _differing_on(mix)), _bill(_in_snow(1), sensible), _bill(_in_snow(parcels), sensible))


def _in_the_demos_mix() -> Iterator[Row]:
    """The demo's exceptions over and over, each for a new parcel and with a note like no other."""
    with (SAMPLE / "scans.csv").open(newline="", encoding="utf-8") as file:
        scans = {(row["shipment_id"], row["status_code"]): row for row in csv.DictReader(file)}  # less duplicates
    troubles = [row for row in scans.values() if row["status_code"] in Status.__members__ and _is_exception(row)]
    for number, row in enumerate(cycle(troubles)):
        note = f"{row['status_description']}. Ref {number}".removeprefix(". ")
        yield row | {"shipment_id": f"S{number}", "status_description": note}


def _is_exception(row: Row) -> bool:
    status = Status(row["status_code"])
    return status is Status.EXCEPTION or _read(row) != NO_FACTS


def _differing_on(rows: list[Row]) -> Callable[[Request], Any]:
    """Agents that read some notes, a tenth of the whole, as a worse case than the readers do."""
    seen = [number for number, row in enumerate(rows) if not _read(row).injection]
    wanted = len(rows) // DIFFERS_ON_ONE_IN
    differing = {seen[place * len(seen) // wanted] for place in range(wanted)}

    def reply(request: Request) -> Any:
        number = request.data.get("note", "").rpartition(" ")[2]
        if not number.isdigit() or int(number) not in differing:
            return sensible(request)
        facts = _read(rows[int(number)])
        return sensible(request, ["severe_damage" if facts.damage is Damage.NONE else "lost"])

    return reply


def _read(row: Row) -> Facts:
    return reading_of(Status(row["status_code"]), row["status_description"], None, default_policy()).facts


def _in_snow(parcels: int) -> list[Row]:
    scan = {"status_code": "WEATHER_DELAY", "status_description": "Snow, roads closed, running 3 hours behind"}
    return [
        scan
        | {"shipment_id": f"S{number}", "timestamp": f"2026-03-03T{8 + number // 60 % 12:02}:{number % 60:02}"}
        | {"customer_id": f"N{number}", "delivery_address": f"{number + 100} Alder Way, Fairview, IL 60601"}
        for number in range(parcels)
    ]


def _bill(rows: list[Row], reply: Callable[[Request], Any]) -> Bill:
    with TemporaryDirectory() as folder, FakeOpenAI(reply) as server:
        scans = write_csv(Path(folder, "scans.csv"), rows)
        beside = ["--customers", SAMPLE / "customers.csv", "--lockers", SAMPLE / "lockers.csv"]
        command = [sys.executable, "-m", "parceldesk", "run", scans, *beside, "--db", "desk.db", "--format", "jsonl"]
        env = only_settings(server.env)
        done = subprocess.run([*map(str, command)], cwd=folder, env=env, capture_output=True, text=True, check=True)
    records = [record for record in map(json.loads, done.stdout.splitlines()) if record["outcome"] == "exception"]
    return Bill(
        exceptions=len(records),
        by_model=sum(record["decided_by"] == "model" for record in records),
        sampled=len({request.user for request in server.asked("uncertainty")}),
        calls=dict(Counter(request.task for request in server.requests).most_common()),
        prompt_tokens=sum(len(request.text) for request in server.requests) // 4,
        uncached_tokens=_uncached_characters(server.requests) // 4,
    )


def _uncached_characters(requests: list[Request]) -> int:
    """For a server that caches every prefix it has seen. All but the user's message is prefix."""
    prefixes = {(request.model, request.instructions + json.dumps(request.schema)) for request in requests}
    return sum(len(prefix) for _, prefix in prefixes) + sum(len(request.user) for request in requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exceptions", type=int, default=1_000)
    parser.add_argument("--parcels", type=int, default=600)
    mixed, one_parcel, storm = measure(**vars(parser.parse_args()))
    print(f"{mixed.exceptions:,} distinct exceptions (aims: 2 calls and 600 uncached tokens each): {mixed}")
    print(f"One parcel in snow: {one_parcel}")
    print(f"{storm.exceptions:,} parcels in snow: {storm}")


if __name__ == "__main__":
    main()
