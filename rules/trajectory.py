"""The words of a trajectory: which step the agents took, and how it ended."""

from enum import StrEnum


class AgentStep(StrEnum):
    GATE = "gate"
    RESOLUTION = "resolution"
    REPAIR = "repair"
    CHECKPOINT = "checkpoint"
    CRITIC = "critic"
    UNCERTAINTY = "uncertainty"
    DRY_RUN = "dry_run"
    ARBITER = "arbiter"
    COMMUNICATION = "communication"
    COMMUNICATION_CRITIC = "communication_critic"
    BUDGET = "budget"
    SHADOW = "shadow"


class AgentVerdict(StrEnum):
    PASSED = "passed"  # the gate, the checkpoint, the uncertainty gate or the dry run found nothing wrong
    # The gate.
    INJECTION = "injection"
    NO_CLAUSE = "no_clause"
    NO_DATA = "no_data"
    NO_ACTION = "no_action"
    NOT_DOUBTED = "not_doubted"
    # An agent's answer.
    PROPOSED = "proposed"
    REPAIRED = "repaired"
    SAMPLED = "sampled"
    RECOMMENDED = "recommended"
    DRAFTED = "drafted"
    # The checkpoint drops an answer.
    MISSING_CLAUSE = "missing_clause"
    UNSEEN_CLAUSE = "unseen_clause"
    CONTRADICTION = "contradiction"
    REPEATED = "repeated"
    # A critic.
    ACCEPT = "accept"
    REVISE = "revise"
    ESCALATE = "escalate"
    UNGROUNDED = "ungrounded"  # asked for a revision without naming a clause and a gap
    # The uncertainty gate and the dry run.
    DOUBTED = "doubted"
    DISAGREED = "disagreed"
    VETOED = "vetoed"
    # Wording.
    FAULTY = "faulty"  # refused by the checks in code
    REUSED = "reused"
    TEMPLATE = "template"
    # The budget.
    CHEAP_MODEL = "cheap_model"
    SPENT = "spent"
    DAILY_CAP = "daily_cap"
    # A model in shadow: this is what it would have done.
    RECORDED = "recorded"
    # A call that gave no answer.
    INVALID = "invalid"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    TIMEOUT = "timeout"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    NO_QUOTA = "no_quota"
    DENIED = "denied"  # the key, or the model's name
    BAD_REQUEST = "bad_request"
    BREAKER_OPEN = "breaker_open"


OBJECTIONS = frozenset({AgentVerdict.REVISE, AgentVerdict.ESCALATE})
ANSWERS = OBJECTIONS | {
    *(AgentVerdict.PROPOSED, AgentVerdict.REPAIRED, AgentVerdict.SAMPLED, AgentVerdict.RECOMMENDED),
    *(AgentVerdict.DRAFTED, AgentVerdict.FAULTY, AgentVerdict.ACCEPT, AgentVerdict.UNGROUNDED),
}
