"""Lessons, as intake, the inbox and the command line all handle them."""
