"""The operator's wording for a script."""

from playbook.schema import Policy
from playbook.wording.phrasebook import phrasebook_for
from rules.messages.script import Promise, Script


def template_for(script: Script, policy: Policy) -> str:
    """What happened and what comes next, with placeholders."""
    book = phrasebook_for(policy, script.language)
    happened = book.template(f"happened.{script.cause}", script.tone)
    if script.promise is Promise.NOTHING_MORE:
        return happened
    promised = book.template(f"promised.{script.promise}", script.tone)
    return f"{happened} {promised}"
