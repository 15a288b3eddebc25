"""The benchmarks: a package each, with its generators and validators."""
