"""The life of a model version: when it is trained, whether it serves, and what it re-rates."""
