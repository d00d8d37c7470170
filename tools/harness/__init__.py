"""Real servers, workers and clients, for the tests, the soak and the benchmarks."""
