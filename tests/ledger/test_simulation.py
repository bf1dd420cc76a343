"""`make chaos` runs this for longer, through SIMULATED_DESKS."""

import os

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.simulation import Desk

DESKS = int(os.environ.get("SIMULATED_DESKS", "12"))


@pytest.mark.timeout(60 + 25 * DESKS)
def test_what_must_hold_does_after_any_scans_replies_rulings_and_restarts():
    # Shrinking replays whole desks, and takes many minutes.
    chosen = settings(max_examples=DESKS, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Desk, settings=chosen)
