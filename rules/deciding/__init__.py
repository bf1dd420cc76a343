"""How each command becomes events."""
