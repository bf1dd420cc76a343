"""Cross-validate the readers on the training notes: `python -m training.measure`.

The classifier never sees the note it is asked about. The lexicon was written with these notes in view,
so the figures flatter it: they show regressions, and do not stand in for a frozen test set.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from playbook.loader import load_policy
from playbook.schema import Policy
from playbook.vocabulary import DELIVERED_STATUSES, EXCEPTION_STATUSES, Package
from rules.facts import Facts, Reading
from rules.notes.classifier import Classifier
from rules.notes.labels import facts_from, questions
from rules.notes.reader import read_with
from rules.policy.plan import Snapshot
from rules.policy.table import doubt_in, plan_for
from training.corpus import Example, examples
from training.train import train

FOLDS = 5
DOUBT_LIMIT = 0.2


def held_out_readings(notes: list[Example]) -> Iterator[tuple[Example, Reading]]:
    for fold in range(FOLDS):
        classifier = Classifier(train([note for n, note in enumerate(notes) if n % FOLDS != fold]))
        yield from ((note, read_with(classifier, note.status, note.note)) for note in notes[fold::FOLDS])


def labelled_facts(note: Example) -> Facts:
    asked = {label for question in questions(note.status) for label in question}
    return facts_from(note.status, note.labels & asked, note.hours)


def grade(note: Example, reading: Reading, policy: Policy) -> str:
    """Right; deferred (not as labelled, but a person decides); or silent (wrong, and nobody is asked)."""
    # The length of a delay matters only to a perishable.
    package = Package.PERISHABLE if labelled_facts(note).delayed else Package.STANDARD
    tuesday = datetime(2026, 3, 3, 16, tzinfo=UTC)
    parcel = Snapshot(at=tuesday, package=package, attempts=1, delivered=note.status in DELIVERED_STATUSES)

    def outcome(facts: Facts, doubted: bool) -> tuple[str, bool, bool]:
        if note.status not in EXCEPTION_STATUSES and not facts.spoils_a_routine_scan:
            return "routine", False, False
        plan = plan_for(facts, parcel, policy)
        return plan.resolution, plan.escalated or doubted, plan.blocking or doubted

    got = outcome(reading.facts, doubt_in(reading, parcel, policy) > DOUBT_LIMIT)
    return "right" if got == outcome(labelled_facts(note), False) else "deferred" if got[-1] else "silent"


def main() -> None:
    policy = load_policy()
    grades: Counter[str] = Counter()
    for note, reading in held_out_readings(examples()):
        grades[verdict := grade(note, reading, policy)] += 1
        if verdict != "right":
            print(verdict, note.status, " ".join(sorted(note.labels)) or "-", note.note, sep="\t")
    print(", ".join(f"{count / grades.total():.1%} {verdict}" for verdict, count in grades.most_common()))


if __name__ == "__main__":
    main()
