"""What the alerter does: watching each project, and delivering its alerts."""
