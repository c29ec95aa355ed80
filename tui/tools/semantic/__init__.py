"""Sorting and naming by content: the model requests, and the staging of their results."""
