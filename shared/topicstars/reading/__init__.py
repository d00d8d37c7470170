"""The reader: the shipped networks, and the tagging, scoring and rating that a worker does."""
