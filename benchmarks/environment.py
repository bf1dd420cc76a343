"""A developer's own keys and models must never be spent by a benchmark or a test."""

import os
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[1]
OUR_SETTINGS = ("PARCELDESK_", "TWILIO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")


def only_settings(chosen: Mapping[str, str]) -> dict[str, str]:
    """This process's environment, with no setting of ours but those chosen."""
    return {name: value for name, value in os.environ.items() if not name.startswith(OUR_SETTINGS)} | dict(chosen)
