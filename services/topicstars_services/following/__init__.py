"""Keeps a project's analytics store in step with MongoDB, for the web service and the alerter."""
