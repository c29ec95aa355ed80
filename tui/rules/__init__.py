"""Conditions, selectors, templates and the rule engine."""
