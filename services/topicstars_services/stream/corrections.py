"""The `corrections` topic: each corrected review's latest note, which holds none of its text.

It is in Kafka too, so that a rater keeps corrections while MongoDB is down.
"""
