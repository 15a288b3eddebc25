"""The client for OpenAI-compatible endpoints, which the runner and the judge share."""

from math_gym.llm._checks import check, checked_key, checked_url
from math_gym.llm._client import Client
from math_gym.llm._endpoints import Cause, Failure
from math_gym.llm._replies import text_of, token_counts

__all__ = ["Cause", "Client", "Failure", "check", "checked_key", "checked_url", "text_of", "token_counts"]
