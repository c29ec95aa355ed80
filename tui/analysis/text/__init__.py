"""Tokens, titles, fields and vectors of documents."""
