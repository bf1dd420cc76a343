"""The web inbox, the HTTP API and the providers' webhooks."""
