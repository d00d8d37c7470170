"""The benchmarks of the library: quality, speed and the stability of topics."""
