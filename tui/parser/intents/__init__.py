"""Semantic analysis: turns clauses into requests with a verb, filters and exclusions."""
