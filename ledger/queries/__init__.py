"""Reads for pages, reports and the API."""
