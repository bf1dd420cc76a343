"""What a customer is told: the script, the reviewed templates, the checks on a model's wording, and the filling."""
