"""Who may use the inbox and the API."""
