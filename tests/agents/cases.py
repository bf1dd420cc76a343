"""Short ways to read what the agents did."""

from rules import events as e

NOBODY_HOME = ("ATTEMPTED", "Nobody home, card left")
LEAKING = ("DAMAGED", "Soaked through and leaking")
SCUFFED = ("DAMAGED", "Light scuff on one side")


def decided(depot, *scan, **fields):
    """Take one scan, and give the decision on it."""
    depot.scan(*scan, **fields)
    return depot.events(e.Decided, fields.get("shipment_id", "S1"))[-1]


def verdicts(decision, step):
    return [move.verdict for move in decision.trajectory if move.step == step]


def views(decision):
    return {view.agent: view.course.resolution for view in decision.opinion.views}


def actions(depot, shipment_id="S1"):
    return [action.kind for action in depot.events(e.ActionRequested, shipment_id)]


def message(depot, shipment_id="S1"):
    (draft,) = depot.events(e.MessageDrafted, shipment_id)
    return draft.texts[draft.channel.lower()]
