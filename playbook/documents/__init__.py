"""An operator's own playbook, read into clauses, and the policy written out as one."""
