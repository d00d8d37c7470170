"""Seeded fuzzing of all that we parse."""
