"""Which forms a parcel's page offers, what each would do, and the other parcels that it could cover."""

import json
from dataclasses import replace
from functools import cached_property
from hashlib import sha256

from inbox import forms
from inbox.casefile import CaseFile, request_in
from inbox.forms import Form, Typed
from rules.cases.preview import Option, Preview, Previewed, options, preview
from rules.cases.state import Shipment
from rules.commands import RefusedError, StaleError


class Acting:
    def __init__(self, file: CaseFile) -> None:
        self._file, self._state = file, file.state

    @cached_property
    def rulings(self) -> list[Form]:
        """The first is what the customer asked for, or else to agree with what was recommended or done."""
        file = self._file
        found = list(map(forms.ruling_form, options(self._state, file.context, file.ledger.policy)))
        if found and (request := request_in(file.dossier)):
            return [forms.request_form(request, self._state.blocked), *found]
        return found

    @cached_property
    def instructions(self) -> list[Form]:
        """Less those that are among the rulings, or can never be done to this parcel."""
        state = self._state
        offered = []
        if not state.tracking.progress.ended:
            offered.append(forms.DELIVER)
        if not any(form.option and form.option.disposition for form in self.rulings):
            if state.standing:
                offered.append(forms.RELEASE)
            offered += [forms.LOCKER, forms.HOLD, forms.SEND_BACK, forms.REPLACE]
        offered += [forms.COLLECT, forms.CREDIT, forms.WRITE, forms.STRIKE, forms.DELIVERED]
        return [form for form in offered if not (form.fixed.asks_for and self.preview(form).refusal)]

    def form(self, key: str) -> Form | None:
        return next((form for form in (*self.rulings, *self.instructions) if form.key == key), None)

    def chosen(self, typed: Typed) -> Form:
        if form := self.form(typed.option):
            return form
        instruction = next((form for form in forms.INSTRUCTIONS if form.key == typed.option), None)
        if instruction and (refusal := self.preview(instruction, typed).refusal):
            raise RefusedError(refusal)
        order = self._state.order
        if order and order.closed_by and not instruction:
            raise StaleError(f"{order.closed_by} has already closed this work order.")
        raise StaleError("That choice is not open now.")

    def preview(self, form: Form, typed: Typed | None = None) -> Preview:
        """For the parcel as it is now, whichever revision the form was filled in on."""
        state, file = self._state, self._file
        typed = typed or form.blank(state.shipment_id, state.revision)
        try:
            command = replace(form.command(typed, "preview"), revision=state.revision)
        except RefusedError as error:
            return Preview(refusal=str(error))
        return preview(state, file.context, file.ledger.policy, command)

    def fingerprint(self, form: Form, typed: Typed | None) -> str:
        """Of all that a preview depends on. A form quotes it to show that it has been seen as it is sent."""
        typed = typed or form.blank(self._state.shipment_id, self._state.revision)
        filled = [form.key, typed.own_words, *(getattr(typed, name) for name in form.fields)]
        return sha256(json.dumps(filled).encode()).hexdigest()[:16]

    def is_unseen(self, form: Form, typed: Typed) -> bool:
        """What was typed changes what dispatch is asked, and its preview has not been shown."""
        if typed.shown == self.fingerprint(form, typed) or not any(getattr(typed, name) for name in form.fields):
            return False
        return not self.preview(form, typed).refusal

    def backers(self, form: Form) -> list[str]:
        """The agents whose view this is."""
        key = form.option and form.option.disposition and Option.overriding(form.option.disposition).key
        return [view.agent for view, _ in self._file.views if Option.overriding(view.disposition).key == key]

    def could_cover(self, form: Form) -> dict[str, int]:
        """The order's other parcels that stand as this one does, each with its revision."""
        if not form.for_a_whole_order:
            return {}
        is_alike = self._awaits_the_same_ruling if form.option else self._takes_the_same_instruction
        return {other.shipment_id: other.revision for other in self._file.others_of_its_order if is_alike(other)}

    def commands(self, form: Form, typed: Typed, by: str) -> list[Previewed]:
        """For this parcel, and then for each other that the form covers."""
        command = form.command(typed, by)
        others = typed.other_parcels
        if moved_on := others.items() - self.could_cover(form).items():
            raise StaleError(f"{min(moved_on)[0]}, of the same order, has changed since this was shown.")
        return [
            command,
            *(replace(command, shipment_id=other, revision=revision) for other, revision in others.items()),
        ]

    def _awaits_the_same_ruling(self, other: Shipment) -> bool:
        return other.open_order is not None and _question(other) == _question(self._state)

    def _takes_the_same_instruction(self, other: Shipment) -> bool:
        """An instruction settles a blocking work order, so it never reaches one that nobody has looked at."""
        if other.blocked:
            return self._awaits_the_same_ruling(other)
        return other.tracking.progress.ended == self._state.tracking.progress.ended and not other.replacement


def _question(state: Shipment) -> object:
    """What its open work order asks of a person."""
    order, decision = state.open_order, state.case and state.case.decision
    course = decision and (decision.plan.reason, decision.plan.disposition)
    return order and (set(order.referrals), course)
