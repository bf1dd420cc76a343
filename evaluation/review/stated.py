"""Say which of the policy's numbers each of a playbook's numbers is, if any."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from evaluation.review.quantities import COUNTED, Quantity
from evaluation.review.sentences import Sentence
from evaluation.review.thresholds import Threshold
from playbook.documents.wording import words

_BESIDE, _SAME_SENTENCE = 0, 1
_REFERS_BACK = words("she|he|they|it|this|these|do so|deadline|limit")


@dataclass(frozen=True)
class Stated:
    """A number in the playbook, and the policy's number that it stands for."""

    quantity: Quantity
    threshold: Threshold
    distances: tuple[int | None, ...]
    """From the number to each of the threshold's cues; None for one that is nowhere near."""

    @property
    def size(self) -> float:
        """In whole things, "more than 3" and "fewer than 4" both put the line at 4."""
        quantity, threshold = self.quantity, self.threshold
        steps_up = threshold.is_inclusive and threshold.unit in COUNTED and quantity.side in ("over", "up to")
        return quantity.size + steps_up

    @property
    def agrees(self) -> bool:
        return self.size == self.threshold.size

    @property
    def allows_too_much(self) -> bool:
        threshold = self.threshold
        return self.size > threshold.size if threshold.is_ceiling else threshold.is_floor and self.size < threshold.size

    @property
    def found(self) -> list[int]:
        return [distance for distance in self.distances if distance is not None]

    @property
    def fits(self) -> bool:
        return None not in self.distances and self.found[0] <= _SAME_SENTENCE

    @property
    def could_be(self) -> bool:
        """Weaker than `fits`: its cues may lie further off, so its unit and scale must be right."""
        is_like = (
            self.quantity.unit in (self.threshold.unit, "") and self.size <= 4 * self.threshold.size <= 16 * self.size
        )
        return is_like and None not in self.distances


def identify(quantities: Sequence[Quantity], thresholds: Sequence[Threshold]) -> Iterator[Stated]:
    readings = [list(_readings(quantity, thresholds)) for quantity in quantities]
    times = Counter((quantity.sentence, quantity.size) for quantity in quantities)
    likeliest = [(best, others) for others in readings if (best := _likeliest(others, times))]
    confirmed = {best.threshold for best, _ in likeliest if best.agrees}
    given = {(best.quantity.sentence, best.threshold) for best, _ in likeliest if best.agrees}
    for best, others in likeliest:
        unconfirmed = [other for other in others if other.threshold not in confirmed and other.found]
        settled = best if best.agrees else _second_look(best, unconfirmed)
        # Beside the right value, a second one in the same sentence is for some other case.
        is_new = (best.quantity.sentence, best.threshold) not in given
        if settled and (settled.agrees or (is_new and not _is_misread(settled, thresholds))):
            yield settled
    spoken_for = {best.threshold for best, _ in likeliest}
    for others in readings:
        if not any(other.fits for other in others) and (stated := _by_elimination(others, spoken_for)):
            spoken_for.add(stated.threshold)
            yield stated


def _is_misread(stated: Stated, thresholds: Sequence[Threshold]) -> bool:
    """ "48 hours" is far likelier one of the policy's waits than a wrong number of days."""
    quantity = stated.quantity
    is_known = any((one.value, one.unit) == (quantity.value, quantity.unit) for one in thresholds)
    return is_known and quantity.unit != stated.threshold.unit and any(stated.found[1:])


def _by_elimination(readings: Sequence[Stated], spoken_for: set[Threshold]) -> Stated | None:
    """As in "She has 45 minutes to do so": the sentence before names a threshold that is given nowhere else."""
    if any(reading.agrees for reading in readings):
        return None
    free = (one for one in readings if one.threshold not in spoken_for)
    near = (one for one in free if one.could_be and one.found[0] <= _SAME_SENTENCE + 2)
    return min((one for one in near if _REFERS_BACK.search(one.quantity.sentence.plain)), key=_remoteness, default=None)


def _second_look(best: Stated, unconfirmed: Sequence[Stated]) -> Stated | None:
    """Before a number is called wrong, see whether it is a threshold that the playbook gives nowhere else."""
    contradicts = best not in unconfirmed
    is_doubtful = contradicts or best.threshold.unit != best.quantity.unit or any(best.found)
    for other in unconfirmed:
        if other.agrees and is_doubtful and None not in other.distances:
            return other
    if not contradicts:
        return best
    # A playbook seldom contradicts itself, so that takes more evidence.
    rivals = [other for other in unconfirmed if other.could_be]
    return min(rivals, key=_remoteness, default=best if max(best.found) <= _SAME_SENTENCE else None)


def _readings(quantity: Quantity, thresholds: Sequence[Threshold]) -> Iterator[Stated]:
    segment = quantity.segment
    for threshold in thresholds:
        if _is_comparable(quantity, threshold) and not threshold.is_ruled_out_by(quantity.sentence.plain):
            around = (quantity.sentence.distance_to(cue) for cue in threshold.cues)
            distances = tuple(
                _BESIDE if cue.search(segment) else None if far is None else far + _SAME_SENTENCE
                for cue, far in zip(threshold.cues, around, strict=True)
            )
            yield Stated(quantity, threshold, distances)


def _likeliest(readings: Sequence[Stated], times: Counter[tuple[Sentence, float]]) -> Stated | None:
    """The threshold whose cues lie nearest. One that agrees gets the benefit of the doubt."""
    fitting = sorted((reading for reading in readings if reading.fits), key=_remoteness)
    if not fitting:
        return None
    nearest = fitting[0]
    # A sentence that gives one value twice means two thresholds, so only the nearest words can tell them apart.
    is_repeated = times[nearest.quantity.sentence, nearest.quantity.size] > 1
    reach = max(nearest.found) if is_repeated else max(_SAME_SENTENCE, *nearest.found) + 1
    near = (one for one in fitting if max(one.found) <= reach and one.threshold.unit == nearest.threshold.unit)
    return next((reading for reading in near if reading.agrees), nearest)


def _remoteness(reading: Stated) -> tuple[float, bool, int]:
    """The more particular threshold wins a tie only if what makes it so stands beside the number."""
    particular = len(reading.found) * (-1 if reading.found[0] == _BESIDE else 1)
    return mean(reading.found), reading.threshold.unit != reading.quantity.unit, particular


def _is_comparable(quantity: Quantity, threshold: Threshold) -> bool:
    if quantity.unit == "clock":
        return threshold.unit == "clock" and (quantity.value < 13 * 60) == threshold.is_floor
    if not quantity.unit:
        return threshold.may_be_bare(quantity) and quantity.value.is_integer()
    limit = 20 if quantity.unit == threshold.unit else 4
    in_scale = quantity.dimension != "time" or 1 / limit <= quantity.size / (threshold.size or 1) <= limit
    return threshold.may_be_given_in(quantity.unit) and in_scale
