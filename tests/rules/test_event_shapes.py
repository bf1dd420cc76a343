"""Stored events leave their defaults out, so a changed default would rewrite history. Each shape is pinned."""

import json
from functools import cache
from pathlib import Path

import pytest

from rules.events import Event

PINNED = Path(__file__).with_name("event_shapes.json")
FOR_PEOPLE = ("title", "description")


def shape_of(schema):
    if isinstance(schema, list):
        return [shape_of(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: shape_of(value) for key, value in schema.items() if not (key in FOR_PEOPLE and isinstance(value, str))}


@cache
def shapes():
    """One for each event, and one for each model or closed set inside any."""
    found = {}
    for kind in Event.__subclasses__():
        schema = shape_of(kind.model_json_schema(by_alias=False))
        found |= schema.pop("$defs", {})
        found[kind.name] = {"version": kind.schema_version(), **schema}
    return dict(sorted(found.items()))


@pytest.mark.parametrize("name", shapes())
def test_a_stored_shape_is_the_one_that_is_pinned(name):
    """To add a field, give it a default. For any other change, add an upgrade. Then run this file to pin it."""
    assert shapes()[name] == json.loads(PINNED.read_text()).get(name)


def test_no_stored_shape_has_been_dropped():
    assert json.loads(PINNED.read_text()).keys() <= shapes().keys()


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(shape)}" for name, shape in shapes().items())
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
