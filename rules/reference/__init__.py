"""Customers, lockers, depots and switches: what a case reads and never changes."""
