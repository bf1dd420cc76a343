"""A shipment's case: its state, and what each command does to it."""
