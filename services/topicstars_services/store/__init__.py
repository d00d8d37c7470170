"""Everything that is kept in MongoDB: reviews, model versions and the trainer's records."""
