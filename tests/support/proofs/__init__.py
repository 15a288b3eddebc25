"""What the tests and benchmarks of the proof checker share."""
