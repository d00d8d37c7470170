"""What every worker shows of itself: logs, metrics and health checks."""
