"""Replies for the fake OpenAI server that play the agents: sensibly, to a given reading, or at random."""

from datetime import UTC, datetime
from functools import cache

from playbook.loader import load_policy
from playbook.vocabulary import Resolution, Situation, Status
from rules.policy.plan import Snapshot
from rules.policy.rows import rows_for
from rules.reading import PLAIN_READING, SCREENED_FOR, facts_for, facts_with_given, reading_of

_policy = cache(load_policy)


def sensible(request, reasons=None, hours=None, day=None):
    """Reads the note as the local readers do unless given reasons, follows the policy, and accepts the rest."""
    if request.task == "probe":
        return {"parcel_desk": "ready_for_work"}
    data = request.data
    match request.task:
        case "resolution":
            return _resolve(data, _noted(data, reasons, hours, day))
        case "uncertainty":
            return _noted(data, reasons, hours, day)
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


def reads(*reasons, hours=None, day=None):
    return lambda request: sensible(request, reasons, hours, day)


def resolved(resolution, reason="nobody_home", clause="R1", **fields):
    usual = {"reasoning": "It fits the clause.", "also": None, "delay_hours": None, "day": None, "sure": True}
    return usual | {"reason": reason, "clause": clause, "resolution": resolution} | fields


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
        case {"type": "boolean"}:
            return random.random() < 0.7
    return {"string": random.choice(texts), "number": random.choice([-1, 0, 1, 5, 48]), "null": None}[schema["type"]]


def _noted(data, reasons, hours, day):
    status, given = Status(data["status"]), data.get("given_reason")
    if reasons is None:
        facts = reading_of(status, data["note"], given, _policy()).facts
        reasons, hours = facts.reasons or ["informational"], facts.delay_hours
    # An answer holds two reasons. What the status already says can go without saying.
    reasons = sorted(reasons, key=lambda name: name == PLAIN_READING.get(status))
    screened = [name for name in reasons if _policy().reasons[name].handling in SCREENED_FOR]
    reason = given or next((name for name in reasons if name not in screened), reasons[0])
    also = next((name for name in screened if name != reason), None)
    return {"reason": reason, "also": also, "delay_hours": hours, "day": day}


def _resolve(data, noted):
    """Like a model, it knows only the clauses that it is shown, and guesses otherwise."""
    shown = {name: data[name] for name in ("tier", "package", "attempts", "delivered") if name in data}
    parcel = Snapshot(at=datetime.now(UTC), **shown)
    reasons = {noted["reason"], noted["also"]} - {None}
    if given := data.get("given_reason"):
        facts = facts_with_given(given, reasons, noted["delay_hours"], _policy())
    else:
        facts = facts_for(Status(data["status"]), reasons, noted["delay_hours"], _policy())
    leading = rows_for(facts, parcel, _policy())[0]
    row = leading.row
    if data.get("locker_eligible") and leading.name.startswith("last_attempt"):
        row = _policy().situations[Situation.LAST_ATTEMPT]
    if row.clause not in data["clauses"]:
        guess = Resolution.PROCEED if parcel.delivered else Resolution.RESCHEDULE
        return resolved(guess, clause=next(iter(data["clauses"]))) | noted
    return resolved(row.resolution, clause=row.clause) | noted
