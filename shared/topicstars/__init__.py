"""Star ratings per topic for online reviews."""
