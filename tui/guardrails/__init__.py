"""Policy for tool calls from an untrusted caller, such as a model."""
