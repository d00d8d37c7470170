"""Cleaning in any language: from a review as typed or scraped to natural sentences."""
