"""Recognises what a document is: its kind, issue date, issuer, total and number."""
