"""Tables that are filled from the log."""
