"""Sandboxes on this machine, as the host sees them. Each Ray actor holds the same."""
