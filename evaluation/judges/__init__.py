"""Two judges of a decision, who never see a label: is it coherent, and does it follow the playbook?"""
