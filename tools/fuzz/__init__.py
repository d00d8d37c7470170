"""Seeded fuzzing of what the stream parses."""
