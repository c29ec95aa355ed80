"""Finds each of a document's fields from labels, position on the page and arithmetic."""
