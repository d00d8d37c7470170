"""Writes rated reviews to files."""
