"""Converts text to tagged tokens, without reading the directory."""
