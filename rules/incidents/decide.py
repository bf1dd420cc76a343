"""An incident and a command in, events out."""

from datetime import date, datetime, timedelta

from playbook.calendar import local_day
from playbook.reasons import Handling
from playbook.schema import Policy
from playbook.vocabulary import Oversight
from rules import commands as c
from rules import events as e
from rules.incidents.commands import DeclareIncident, EndIncident, IncidentCommand, ProposeIncident, SetLastDay
from rules.incidents.scope import Scope
from rules.incidents.state import Incident
from rules.notices import decide as notices
from rules.notices.decide import NoticeCommand
from rules.policy.plan import Referral
from rules.terms import Stage, Verdict
from rules.work_orders.working import order_as_shown

PROPOSED = Referral(trigger="incident_proposed", person=Oversight.DECIDES, clause="N1")
PERISHABLES_WAIT = Referral(trigger="incident_perishables", person=Oversight.DECIDES, clause="N1")
LONGEST = timedelta(days=90)


def decide(
    incident: Incident, command: IncidentCommand | NoticeCommand, now: datetime, policy: Policy
) -> list[e.Event]:
    """Raises RefusedError for a command that is not allowed. One that changes nothing gives no events."""
    if isinstance(command, ProposeIncident):
        return _propose(incident, command, now, policy)
    if isinstance(command, DeclareIncident):
        return _declare(incident, command, now, policy)
    if incident.latest is None:
        raise c.RefusedError("There is no such incident.")
    if isinstance(command, SetLastDay):
        return _set_last_day(incident, command.until, command.by, now, policy)
    if isinstance(command, EndIncident):
        return _end(incident, command.by, now)
    if isinstance(command, c.RuleOnWorkOrder) and incident.stage is Stage.PROPOSED:
        return _rule_on_proposal(incident, command, now, policy)
    if isinstance(command, IncidentCommand):
        raise TypeError(f"An incident takes no {type(command).__name__}.")
    return notices.decide(incident.notice, command, now, policy)


def delay_reasons(policy: Policy) -> list[str]:
    return [name for name, reason in policy.reasons.items() if reason.handling is Handling.DELAY]


def check_incident(reason: str, scope: Scope, until: date, now: datetime, policy: Policy) -> None:
    today = local_day(policy.calendar, now)
    if reason not in delay_reasons(policy):
        raise c.RefusedError(f"An incident's reason is a kind of delay: {', '.join(delay_reasons(policy))}.")
    if scope == Scope():
        raise c.RefusedError("An incident needs zips, a depot or a carrier.")
    if until < today:
        raise c.RefusedError(f"The last day, {until:%a %d %b %Y}, is in the past.")
    if until > today + LONGEST:
        raise c.RefusedError(f"The last day can be {LONGEST.days} days ahead at most.")


def _propose(incident: Incident, command: ProposeIncident, now: datetime, policy: Policy) -> list[e.Event]:
    if incident.latest:
        return []
    proposed = e.IncidentChanged(
        at=now, stage=Stage.PROPOSED, reason=command.reason, scope=command.scope, until=command.until
    )
    note = f"{command.delays} delays for the reason {command.reason} in {command.scope}."
    return [proposed, *notices.referred(incident.notice, PROPOSED, note, now, policy)]


def _declare(incident: Incident, command: DeclareIncident, now: datetime, policy: Policy) -> list[e.Event]:
    check_incident(command.reason, command.scope, command.until, now, policy)
    if incident.latest:
        return _set_last_day(incident, command.until, command.by, now, policy)
    reason, scope, until, by = command.reason, command.scope, command.until, command.by
    return [e.IncidentChanged(at=now, stage=Stage.DECLARED, reason=reason, scope=scope, until=until, by=by)]


def _set_last_day(incident: Incident, until: date, by: str, now: datetime, policy: Policy) -> list[e.Event]:
    latest = incident.latest
    assert latest
    if latest.stage is Stage.ENDED:
        raise c.StaleError("This incident has ended. Declare a new one.")
    check_incident(latest.reason, latest.scope, until, now, policy)
    if latest.stage is Stage.DECLARED and latest.until == until:
        return []
    changed = latest.but(at=now, stage=Stage.DECLARED, until=until, by=by)
    if latest.stage is Stage.PROPOSED:
        return [changed, *notices.closed(incident.notice, now, Verdict.APPROVED, by)]
    return [changed]


def _end(incident: Incident, by: str, now: datetime) -> list[e.Event]:
    latest = incident.latest
    assert latest
    if latest.stage is Stage.ENDED:
        return []
    ended = latest.but(at=now, stage=Stage.ENDED, by=by)
    if latest.stage is Stage.PROPOSED:
        return [ended, *notices.closed(incident.notice, now, Verdict.DISMISSED, by)]
    return [ended]  # any perishables still wait for their decision


def _rule_on_proposal(incident: Incident, ruling: c.RuleOnWorkOrder, now: datetime, policy: Policy) -> list[e.Event]:
    assert incident.latest
    order_as_shown(incident.notice, ruling.revision)
    if ruling.verdict is Verdict.DISMISSED:
        return _end(incident, ruling.by, now)
    if ruling.verdict is not Verdict.APPROVED:
        raise c.RefusedError("A proposed incident needs a decision: approve it, or dismiss it.")
    until = max(incident.latest.until, local_day(policy.calendar, now))
    return _set_last_day(incident, until, ruling.by, now, policy)
