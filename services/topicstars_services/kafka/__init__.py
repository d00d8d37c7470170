"""Kafka: clients, topics and the formats of our messages."""
