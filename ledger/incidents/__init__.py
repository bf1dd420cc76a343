"""Incidents, as the inbox, the API, the command line and the workers all handle them."""
