"""Score a run against its labels, and the labels against the playbook."""
