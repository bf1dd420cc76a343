"""A report, and its two faces: a terminal table and one HTML page."""
