"""The worker, and a handler for each kind of job. A handler turns what it learns into commands."""
