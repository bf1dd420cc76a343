"""Replies for the fake OpenAI server that play the agents: sensibly, to a given reading, or at random."""

from datetime import UTC, datetime
from functools import cache

from agents.answers import labels_of
from playbook.loader import load_policy
from playbook.vocabulary import Resolution, Situation, Status
from rules.notes import read_note
from rules.notes.labels import facts_from
from rules.policy.plan import Snapshot
from rules.policy.situations import situations_of

_policy = cache(load_policy)


def sensible(request, labels=None, hours=None):
    """Reads the note as the local readers do unless given labels, follows the policy, and accepts the rest."""
    if request.task == "probe":
        return {"ready": True}
    data = request.data
    match request.task:
        case "resolution":
            return _resolve(data, _read(data, labels, hours))
        case "uncertainty":
            return _noted(_read(data, labels, hours))
        case "critic":
            findings = data["findings"]
            return review("accept", findings["resolution"], findings["clauses"][0], gap="")
        case "arbiter":
            return {"reasoning": "The first view fits the note.", "sides_with": "first"}
        case "communication":
            return {"text": f"An update: {data['must_say']}"[-data["max_characters"] :]}
        case "communication_critic":
            return {"gap": "", "verdict": "accept"}
    return {}


def reads(*labels, hours=None):
    return lambda request: sensible(request, labels, hours)


def resolved(resolution, *facts, clauses=("R1",), **fields):
    usual = {"reasoning": "It fits the clause.", "delay_hours": None, "steps": [], "confidence": "high"}
    return usual | {"facts": list(facts), "clauses": list(clauses), "resolution": resolution} | fields


def review(verdict, resolution, clause, gap="The findings do not fit what the note says."):
    return {"gap": gap, "verdict": verdict, "clause": clause, "resolution": resolution}


def anything(schema, random, texts):
    """A random value that fits the schema."""
    if "anyOf" in schema:
        return anything(random.choice(schema["anyOf"]), random, texts)
    match schema:
        case {"enum": choices}:
            return random.choice(choices)
        case {"type": "object"}:
            return {name: anything(part, random, texts) for name, part in schema["properties"].items()}
        case {"type": "array"}:
            return [anything(schema["items"], random, texts) for _ in range(random.choice([0, 1, 1, 1, 2]))]
    return {"string": random.choice(texts), "number": random.choice([-1, 0, 1, 5, 48]), "null": None}[schema["type"]]


def _read(data, labels, hours):
    status = Status(data["status"])
    return read_note(status, data["note"]).facts if labels is None else facts_from(status, frozenset(labels), hours)


def _noted(facts):
    return {"facts": labels_of(facts), "delay_hours": facts.delay_hours}


def _resolve(data, facts):
    """Like a model, it knows only the clauses that it is shown, and guesses otherwise."""
    shown = {name: data[name] for name in ("tier", "package", "attempts", "delivered") if name in data}
    parcel = Snapshot(at=datetime.now(UTC), **shown)
    situation = situations_of(facts, parcel, _policy())[0]
    if data.get("locker_eligible") and situation.startswith("last_attempt"):
        situation = Situation.LAST_ATTEMPT
    row = _policy().situations[situation].as_it_applies(parcel.tier, parcel.package)
    if row.clause not in data["clauses"]:
        guess = Resolution.PROCEED if parcel.delivered else Resolution.RESCHEDULE
        return resolved(guess, clauses=list(data["clauses"])[:1]) | _noted(facts)
    return resolved(row.resolution, clauses=[row.clause], steps=list(row.steps)) | _noted(facts)
