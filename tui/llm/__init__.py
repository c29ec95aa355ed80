"""A client for OpenAI-compatible APIs."""
