"""Review an operator's playbook against itself and against the active policy."""
