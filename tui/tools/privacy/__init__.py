"""Tracks what a tool reads, and redacts what a model may not see."""
