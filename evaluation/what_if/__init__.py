"""Decide stored history again under another policy."""
