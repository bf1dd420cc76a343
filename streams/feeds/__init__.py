"""Carriers' own spreadsheets and payloads, turned into our rows by feed profiles."""
