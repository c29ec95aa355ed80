"""Converts requests to tool calls."""
