"""The soak and the benchmark of the stream, on real Kafka and MongoDB."""
