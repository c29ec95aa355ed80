"""Parses tokens into tool calls for tasks, notes, arithmetic and the weather."""
