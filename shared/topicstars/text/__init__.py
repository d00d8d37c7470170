"""Cleaning: from a review as typed to passages of plain words."""
