"""Tell the desk, in Slack or by email, that work orders need someone."""
