"""Converts a conversation into tool calls, which edit the plan and never apply it."""
