"""Short ways to read what the agents did."""

import json
from dataclasses import replace

from rules import events as e
from rules.facts import Facts, Reading, Rival
from tests.depot import ORIGIN

NOBODY_HOME = ("ATTEMPTED", "Nobody home, card left")
LEAKING = ("DAMAGED", "Soaked through and leaking")
SCUFFED = ("DAMAGED", "Light scuff on one side")


def decided(depot, *scan, **fields):
    """Take one scan, and give the decision on it."""
    depot.scan(*scan, **fields)
    return depot.events(e.Decided, fields.get("shipment_id", "S1"))[-1]


def decided_on(depot, scan, rival):
    """The same, where the readers give 0.4 to another reading. No real note would stay doubtful as they improve."""
    command = depot.runtime.intake.prepare(depot.runtime.intake.read_scan(json.dumps(depot.row(*scan, "DOUBTED"))))
    facts = command.reading.facts
    reading = Reading(facts=facts, rivals=[Rival(facts=Facts(**dict(facts) | rival), chance=0.4)])
    depot.runtime.intake.take_scans([(ORIGIN, replace(command, reading=reading))])
    depot.advise()
    return depot.events(e.Decided, "DOUBTED")[-1]


def verdicts(decision, step):
    return [move.verdict for move in decision.trajectory if move.step == step]


def views(decision):
    return {view.agent: view.disposition.resolution for view in decision.opinion.views}


def actions(depot, shipment_id="S1"):
    return [action.kind for action in depot.events(e.ActionRequested, shipment_id)]


def message(depot, shipment_id="S1"):
    (draft,) = depot.events(e.MessageDrafted, shipment_id)
    return draft.texts[draft.channel.lower()]
