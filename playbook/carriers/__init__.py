"""What differs from one carrier to the next: its names, its codes and the actions that it takes."""

from playbook.carriers.entries import ANY_CARRIER, Carrier, Meaning, code_key
from playbook.carriers.names import built_in_name, carrier_key, parent_name

__all__ = ["ANY_CARRIER", "Carrier", "Meaning", "built_in_name", "carrier_key", "code_key", "parent_name"]
