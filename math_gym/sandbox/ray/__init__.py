"""Sandboxes in Ray actors."""
