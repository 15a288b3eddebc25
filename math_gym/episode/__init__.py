"""One episode: its settings, the benchmark that it plays, the environment and the driver."""
