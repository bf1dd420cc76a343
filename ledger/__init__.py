"""The event log, its projections, the jobs and the personal data. The only write path."""
