"""Measurements. None of them is a test, and none runs in CI at full size."""
