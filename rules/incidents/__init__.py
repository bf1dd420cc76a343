"""An incident: one reason that stops deliveries in a scope until a last day."""
