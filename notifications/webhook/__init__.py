"""Signed posts to the operator's own systems."""
