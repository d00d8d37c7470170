"""Alerts: finding the complaints that rise, and gathering each rise into one incident."""
