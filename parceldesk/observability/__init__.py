"""What a long-running process tells its operator: JSON logs, Prometheus metrics and a health check."""
