"""The client for OpenAI-compatible endpoints, which the runner and the judge share."""
