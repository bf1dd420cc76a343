"""What differs from one carrier to the next."""

from playbook.rows import Part
from playbook.vocabulary import ActionKind


class Carrier(Part):
    takes: tuple[ActionKind, ...] = tuple(ActionKind)


ANY_CARRIER = Carrier()
