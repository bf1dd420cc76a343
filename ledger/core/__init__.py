"""The log and the one write path."""
