import pytest

from streams.kafka.backlog import Position
from streams.kafka.stalls import LOOKS_TO_BE_SURE, Stalls

OURS = ("scans", 0)


@pytest.fixture
def stalls():
    stalls = Stalls()
    stalls.hold([OURS])
    return stalls


def looks(stalls, commits, end, partition=OURS):
    return [stalls.is_stalled(Position({partition: commit}, {partition: end})) for commit in commits]


def test_an_idle_consumer_with_unread_messages_is_stalled(stalls):
    assert looks(stalls, [5] * LOOKS_TO_BE_SURE, end=6).index(True) == LOOKS_TO_BE_SURE - 1


def test_a_busy_consumer_that_has_stored_past_a_commit_that_stays_is_stalled(stalls):
    stalls.end_batch({OURS: 9})
    stalls.begin_batch()
    assert looks(stalls, [5] * LOOKS_TO_BE_SURE, end=9)[-1]


def test_a_partition_that_waits_for_a_slow_batch_is_not_stalled(stalls):
    stalls.begin_batch()
    assert not any(looks(stalls, [5] * 100, end=9))


def test_a_partition_that_moves_or_is_finished_or_is_anothers_is_not_stalled(stalls):
    assert not any(looks(stalls, range(100), end=1_000))
    assert not any(looks(stalls, [9] * 100, end=9))
    assert not any(looks(stalls, [5] * 100, end=9, partition=("scans", 1)))
